"""The tables of files, their imports and their owners."""

import json
from collections.abc import Iterator

from codegenie.query.store.part import Part, Row, Tables
from codegenie.query.store.raw import RawFiles
from codegenie.sdk.paths import folder_of
from codegenie_schemas.slices.import_graph import ImportGraph
from codegenie_schemas.slices.ownership import OwnershipFacts


def _graph(raw: RawFiles) -> ImportGraph:
    return raw.facts(ImportGraph) or ImportGraph(edges=[], external=[], unresolved=[])


def _files(raw: RawFiles) -> Iterator[Row]:
    paths = raw.paths()
    languages = {path: (found.name, found.covered) for found in _graph(raw).languages for path in found.files}
    # `@GROUP/` marks a file from elsewhere, but a folder of the repository may start with @ too, as @types does.
    own = {path.partition("/")[0] for path, was_read in paths.items() if not was_read or path in languages}
    for path in sorted(paths):
        outside = path.startswith("@") and "/" in path and path.partition("/")[0] not in own
        yield path, outside, folder_of(path), *languages.get(path, (None, None))


def _import_gaps(graph: ImportGraph) -> Iterator[Row]:
    for lost in graph.unresolved:
        for prefix in [lost.prefix, *lost.candidates]:
            yield lost.from_, lost.line, lost.specifier, lost.reason, prefix
    yield from ((path, None, None, "unread", "") for path in graph.unread)


def _imports(raw: RawFiles) -> Tables:
    graph = _graph(raw)
    return {
        "imports": ((edge.to, edge.from_, edge.kind, edge.line) for edge in graph.edges),
        "outside_imports": ((use.package, use.from_, use.line) for use in graph.external),
        "import_gaps": _import_gaps(graph),
        "headers": ((found.path, found.header) for found in graph.implementations),
        "modules": ((named.path, json.dumps(named.specifiers)) for named in graph.modules),
    }


def _owners(raw: RawFiles) -> Iterator[Row]:
    if ownership := raw.facts(OwnershipFacts):
        for path in (path for group in ownership.files if group.owners for path in group.files):
            for position, claim in enumerate(ownership.owners_of(path)):
                yield path, position, claim.owner, claim.source, claim.line


DIGESTS = Part(
    {"digests": "(path PRIMARY KEY, digest) WITHOUT ROWID"},
    lambda raw: {"digests": (row for row in raw.digests().items() if row[1])},
)
FILES = Part(
    {"files": "(path PRIMARY KEY, outside, folder, language, imports_read) WITHOUT ROWID"},
    lambda raw: {"files": _files(raw)},
    ["files (folder)"],
)
IMPORTS = Part(
    {
        "imports": "(target, importer, kind, line, PRIMARY KEY (target, importer)) WITHOUT ROWID",
        "outside_imports": "(package, importer, line, PRIMARY KEY (package, importer)) WITHOUT ROWID",
        "import_gaps": "(importer, line, specifier, reason, prefix)",
        "headers": "(implementation, header, PRIMARY KEY (implementation, header)) WITHOUT ROWID",
        "modules": "(file PRIMARY KEY, specifiers)",
    },
    _imports,
    ["imports (importer)"],
)
OWNERS = Part(
    {"owners": "(file, position, owner, source, line, PRIMARY KEY (file, position)) WITHOUT ROWID"},
    lambda raw: {"owners": _owners(raw)},
)
