"""All that the index holds. Only making it needs the models, so a later question loads no pydantic."""

from codegenie.query.store import migration
from codegenie.query.store.part import Note, Part, PiecedPart
from codegenie.query.store.parts import (
    code,
    documents,
    entry_points,
    files,
    installs,
    notes,
    packages,
    summary,
    supply,
    symbols,
    targets,
    tests,
)

PARTS: list[Part | PiecedPart] = [
    files.DIGESTS,
    files.FILES,
    files.IMPORTS,
    files.OWNERS,
    packages.PACKAGES,
    packages.PACKAGE_INPUTS,
    targets.TARGETS,
    tests.TESTS,
    tests.REFERENCES,
    tests.COVERAGE,
    symbols.SCIP,
    symbols.MIGRATED_DEFINITIONS,
    code.CODE,
    symbols.FOREIGN_USES,
]

NOTES: dict[str, Note] = {
    "envelope": notes.envelope,
    "inputs": notes.inputs,
    "is_from_first_release": migration.is_from_first_release,
    "lacks_records": migration.lacks_records,
    "route": notes.route,
    "generated_from": notes.generated_from,
    "supply": supply.supply,
    "constraints": supply.constraints,
    "installed_by_name": installs.installed_by_name,
    "wanted": supply.wanted,
    "facts of sbom": supply.scanned_packages,
    "entry_points": entry_points.entry_points,
    "package_descriptions": packages.descriptions,
    "runner_inputs": targets.runner_inputs,
    "bazel_unread": migration.lacks_bazel_graph,
    "documents": documents.list_documents,
    "summary": summary.describe,
    "expiries": summary.expiries,
    **notes.WHOLE_FACTS,
}
