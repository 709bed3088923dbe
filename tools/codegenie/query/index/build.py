"""Makes the index. Only this step needs the models, so a later question loads no pydantic."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path

from codegenie.query.answer import to_data
from codegenie.query.index import delivery, documents, graphs, overview, symbols
from codegenie.query.index.gathered import Gathered, probe_of
from codegenie_schemas.base import Facts
from codegenie_schemas.slices.build_system import BuildFacts
from codegenie_schemas.slices.certificate import CertificateFacts
from codegenie_schemas.slices.conventions import ConventionsFacts
from codegenie_schemas.slices.cve import CveFacts
from codegenie_schemas.slices.deployment import DeploymentFacts
from codegenie_schemas.slices.dockerfile import DockerfileFacts
from codegenie_schemas.slices.entrypoint import EntrypointFacts
from codegenie_schemas.slices.exceptions import ExceptionsFacts
from codegenie_schemas.slices.manifests import ManifestFacts
from codegenie_schemas.slices.ownership import OwnershipFacts
from codegenie_schemas.slices.policy import PolicyFacts
from codegenie_schemas.slices.repo_config import RepoConfigFacts
from codegenie_schemas.slices.runtime_trace import RuntimeTraceFacts
from codegenie_schemas.slices.security_index import SecurityFacts
from codegenie_schemas.slices.shell_usage import ShellUsageFacts
from codegenie_schemas.slices.skills_index import SkillsFacts

_SCHEMA = """
CREATE TABLE notes (name PRIMARY KEY, json);
CREATE TABLE facts (probe PRIMARY KEY, json);
CREATE TABLE files (path PRIMARY KEY, digest, outside, folder, language, imports_read) WITHOUT ROWID;
CREATE TABLE imports (target, importer, kind, line, PRIMARY KEY (target, importer)) WITHOUT ROWID;
CREATE TABLE outside_imports (package, importer, line, PRIMARY KEY (package, importer)) WITHOUT ROWID;
CREATE TABLE import_gaps (importer, line, specifier, reason, prefix);
CREATE TABLE packages (path PRIMARY KEY, name, ecosystem, manifest);
CREATE TABLE package_names (name, ecosystem, path);
CREATE TABLE package_inputs (file, package, PRIMARY KEY (file, package)) WITHOUT ROWID;
CREATE TABLE dependencies (consumer, producer, scope);
CREATE TABLE third_party (name, ecosystem, consumer, scope, PRIMARY KEY (name, consumer, scope)) WITHOUT ROWID;
CREATE TABLE locked (name, lockfile, PRIMARY KEY (name, lockfile)) WITHOUT ROWID;
CREATE TABLE dependency_gaps (consumer, name, file);
CREATE TABLE tests (path PRIMARY KEY, framework, project, command) WITHOUT ROWID;
CREATE TABLE test_inputs (file, project, framework, PRIMARY KEY (file, project, framework)) WITHOUT ROWID;
CREATE TABLE coverage (file, test, lines, PRIMARY KEY (file, test)) WITHOUT ROWID;
CREATE TABLE owners (file, position, owner, source, line, PRIMARY KEY (file, position)) WITHOUT ROWID;
CREATE TABLE definitions (name, qualified, kind, file, line, col, end_line);
CREATE TABLE symbols (id INTEGER PRIMARY KEY, symbol, name, qualified, kind, file, line, end_line);
CREATE TABLE documents (id INTEGER PRIMARY KEY, path);
CREATE TABLE occurrences (symbol, document, line, col, is_import, enclosing, PRIMARY KEY (symbol, document, line, col)) WITHOUT ROWID;
CREATE TABLE implementations (symbol, target, PRIMARY KEY (symbol, target)) WITHOUT ROWID;
CREATE TABLE unindexed (path PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE foreign_uses (symbol, name, defined_in, repository, file, line, uses);
"""
_LOOKUPS = """
CREATE INDEX files_by_folder ON files (folder);
CREATE INDEX consumers ON dependencies (producer);
CREATE INDEX producers ON dependencies (consumer);
CREATE INDEX definitions_by_name ON definitions (name);
CREATE INDEX definitions_by_file ON definitions (file);
CREATE INDEX symbols_by_name ON symbols (name);
CREATE INDEX callees ON occurrences (enclosing);
"""
# The questions that need these are rare enough to load them as models. The named lists are large, and unused.
_KEPT_WHOLE: dict[type[Facts], tuple[str, ...]] = {
    BuildFacts: ("bazel_targets",),
    CertificateFacts: (),
    ConventionsFacts: (),
    CveFacts: (),
    DeploymentFacts: (),
    DockerfileFacts: (),
    EntrypointFacts: (),
    ExceptionsFacts: (),
    ManifestFacts: ("manifests", "lockfiles"),
    OwnershipFacts: ("files",),
    PolicyFacts: (),
    RepoConfigFacts: (),
    RuntimeTraceFacts: (),
    SecurityFacts: (),
    ShellUsageFacts: (),
    SkillsFacts: (),
}


def _whole_facts(gathered: Gathered) -> Iterable[Sequence[object]]:
    for model, emptied in _KEPT_WHOLE.items():
        if facts := gathered.facts(model):
            yield probe_of(model), facts.model_copy(update={name: [] for name in emptied}).model_dump_json()


def _notes(gathered: Gathered) -> Iterable[Sequence[object]]:
    notes = {
        "envelope": gathered.envelope_data(),
        "delivery": delivery.trace_delivery(gathered),
        "documents": documents.list_documents(gathered),
        "overview": overview.describe(gathered),
        "expiries": overview.expiries(gathered),
    }
    return [(name, json.dumps(to_data(value))) for name, value in notes.items()]


def build_database(folder: Path, raw: dict[str, bytes]) -> sqlite3.Connection:
    gathered = Gathered(folder, raw)
    database = sqlite3.connect(":memory:", check_same_thread=False)
    database.executescript(_SCHEMA)
    tables = {"notes": _notes(gathered), "facts": _whole_facts(gathered)}
    for table, rows in {**tables, **graphs.tables(gathered), **symbols.tables(gathered)}.items():
        columns = len(database.execute(f"PRAGMA table_info({table})").fetchall())
        database.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * columns)})", rows)
    database.executescript(_LOOKUPS)
    return database
