"""The rows for files, imports, packages, tests and owners."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from codegenie import sdk
from codegenie.query.index.gathered import Gathered
from codegenie_schemas.slices.build_system import BuildFacts
from codegenie_schemas.slices.dep_graph import DepGraphFacts
from codegenie_schemas.slices.import_graph import ImportGraph
from codegenie_schemas.slices.manifests import LockMissing, LockNotApplicable, ManifestFacts
from codegenie_schemas.slices.ownership import OwnershipFacts
from codegenie_schemas.slices.test_coverage_mapping import CoverageFacts
from codegenie_schemas.slices.test_inventory import InventoryFacts

Row = Sequence[object]
Tables = dict[str, Iterable[Row]]

_COMPILER_SETTINGS = re.compile(r"[jt]sconfig(\..+)?\.json")


def _files(gathered: Gathered, graph: ImportGraph) -> Iterator[Row]:
    languages = {path: (language.name, language.covered) for language in graph.languages for path in language.files}
    # `@GROUP/` marks a file from elsewhere, but a folder of the repository may start with @ too, as @types does.
    own = {path.partition("/")[0] for path, digest in gathered.digests.items() if not digest or path in languages}
    for path, digest in sorted(gathered.digests.items()):
        outside = path.startswith("@") and "/" in path and path.partition("/")[0] not in own
        yield path, digest, outside, sdk.folder_of(path), *languages.get(path, (None, None))


def _import_gaps(gathered: Gathered, graph: ImportGraph) -> Iterator[Row]:
    for each in graph.unresolved:
        for prefix in [each.prefix, *each.candidates]:
            yield each.from_, each.line, each.specifier, each.reason, prefix
    for path in graph.unread:
        folder = sdk.nearest(path, gathered.packages) or sdk.ROOT
        yield path, None, None, "unread", f"{folder}/".removeprefix("./")


def _package_inputs(gathered: Gathered) -> Iterator[tuple[str, str | None]]:
    """The files whose change bears on all of a package."""
    for package in gathered.packages.values():
        yield from ((manifest, package.path) for manifest in package.manifests)
    if manifests := gathered.facts(ManifestFacts):
        for manifest in manifests.manifests:
            yield manifest.path, manifest.folder
            yield from ((each.declared_in, manifest.folder) for each in manifest.dependencies if each.declared_in)
            if not isinstance(manifest.lock, LockMissing | LockNotApplicable):
                yield manifest.lock.path, manifest.folder
        yield from ((lockfile.path, sdk.folder_of(lockfile.path)) for lockfile in manifests.lockfiles)
        yield from ((workspace.path, member) for workspace in manifests.workspaces for member in workspace.members)
    if builds := gathered.facts(BuildFacts):
        yield from ((project.file, project.path) for project in builds.projects)
    settings = (path for path in gathered.digests if _COMPILER_SETTINGS.fullmatch(sdk.name_of(path)))
    yield from ((path, sdk.nearest(path, gathered.packages)) for path in settings)


def _package_tables(gathered: Gathered, graph: DepGraphFacts) -> Tables:
    manifests = gathered.facts(ManifestFacts)
    lockfiles = manifests.lockfiles if manifests else []
    return {
        "packages": ((p.path, p.name, p.ecosystem, next(iter(p.manifests), None)) for p in graph.packages),
        "package_names": [
            *((package.name, package.ecosystem, package.path) for package in graph.packages),
            *((each.name, each.ecosystem, package.path) for package in graph.packages for each in package.other_names),
        ],
        "package_inputs": (row for row in _package_inputs(gathered) if row[1] in gathered.packages),
        "dependencies": ((edge.from_path, edge.to_path, edge.scope) for edge in graph.edges),
        "third_party": ((each.package, each.ecosystem, each.from_path, each.scope) for each in graph.external),
        "locked": ((package.name, lockfile.path) for lockfile in lockfiles for package in lockfile.packages),
        "dependency_gaps": ((each.from_path, each.package, each.file) for each in graph.unresolved),
    }


def _test_tables(inventory: InventoryFacts) -> Tables:
    commands = {(suite.path, suite.framework): suite.command for suite in inventory.suites}
    return {
        "tests": (
            (t.path, t.framework, t.project, commands.get((t.project, t.framework))) for t in inventory.test_files
        ),
        "test_inputs": (
            (file, suite.path, suite.framework)
            for suite in inventory.suites
            for file in (*suite.setup_files, *suite.configs)
        ),
    }


def tables(gathered: Gathered) -> Tables:
    graph = gathered.facts(ImportGraph) or ImportGraph(edges=[], external=[], unresolved=[])
    found: Tables = {
        "files": _files(gathered, graph),
        "imports": ((edge.to, edge.from_, edge.kind, edge.line) for edge in graph.edges),
        "outside_imports": ((each.package, each.from_, each.line) for each in graph.external),
        "import_gaps": _import_gaps(gathered, graph),
    }
    if packages := gathered.facts(DepGraphFacts):
        found |= _package_tables(gathered, packages)
    if inventory := gathered.facts(InventoryFacts):
        found |= _test_tables(inventory)
    if coverage := gathered.facts(CoverageFacts):
        found["coverage"] = ((f.path, test.file, json.dumps(test.lines)) for f in coverage.files for test in f.tests)
    if ownership := gathered.facts(OwnershipFacts):
        found["owners"] = (
            (path, position, claim.owner, claim.source, claim.line)
            for group in ownership.files
            for path in (group.files if group.owners else ())
            for position, claim in enumerate(ownership.owners_of(path))
        )
    return found
