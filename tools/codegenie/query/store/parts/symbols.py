"""The rows for SCIP's symbols and occurrences, and other repositories' uses."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from codegenie.query.store.migration import is_from_first_release
from codegenie.query.store.part import Part, Row, Tables
from codegenie.query.store.raw import RawFiles
from codegenie.syntax.languages import family_of
from codegenie_schemas.slices.cross_repo import CrossRepoFacts
from codegenie_schemas.slices.import_graph import ImportGraph
from codegenie_schemas.slices.scip_index import Body, Document, ScipIndexFacts
from codegenie_schemas.slices.symbol_graph import SymbolGraphFacts

_IMPORT_ROLE = 2


def _qualified(container: str | None, name: str) -> str:
    return f"{container}.{name}" if container else name


def _symbols(scip: ScipIndexFacts) -> Iterator[Row]:
    places: dict[int, tuple[str, int, int | None]] = {}
    for document in scip.documents:
        ends = {body[0]: body[3] for body in document.bodies}
        for number, line, _ in document.definitions:
            places.setdefault(number, (document.path, line, ends.get(number)))
    for number, symbol in enumerate(scip.symbols):
        place = places.get(number, (None, None, None))
        yield number, symbol.symbol, symbol.name, _qualified(symbol.container, symbol.name), symbol.kind, *place


def _import_lines(scip: ScipIndexFacts, document: Document, starts: set[int]) -> set[int]:
    """Few indexers mark imports. In ECMAScript one runs from its first line to its module's name."""
    if family_of(document.path) != "ecmascript":
        return starts
    modules = sorted(row[1] for row in document.references if scip.symbols[row[0]].kind == "namespace")
    spans = ((start, modules[at]) for start in starts if (at := bisect_left(modules, start)) < len(modules))
    return {*starts, *modules, *(line for start, end in spans for line in range(start, end))}


def _occurrences(scip: ScipIndexFacts, number: int, document: Document, import_starts: set[int]) -> Iterator[Row]:
    """Each use, with the innermost function or other definition around it."""
    imports = _import_lines(scip, document, import_starts)
    bodies = (body for body in document.bodies if scip.symbols[body[0]].kind != "namespace")
    waiting = sorted(bodies, key=lambda body: (-body[1], -body[2], body[3], body[4]))
    around: list[Body] = []
    for symbol, line, col, roles in sorted(document.references, key=lambda row: row[1:3]):
        while waiting and waiting[-1][1:3] <= (line, col):
            around.append(waiting.pop())
        while around and around[-1][3:] <= (line, col):
            around.pop()
        is_import = bool(roles & _IMPORT_ROLE) or (not around and line in imports)
        yield symbol, number, line, col, is_import, around[-1][0] if around else None


def _scip_tables(raw: RawFiles) -> Tables:
    if (scip := raw.facts(ScipIndexFacts)) is None:
        return {}
    graph = raw.facts(ImportGraph)
    import_starts = defaultdict(set)
    for edge in graph.edges if graph else ():
        if edge.kind != "dynamic" and family_of(edge.from_) in ("ecmascript", "python"):
            import_starts[edge.from_].add(edge.line)
    documents = sorted(scip.documents, key=lambda document: document.path)
    projects = {source.id: source.root for source in scip.sources if not source.prebuilt}
    return {
        "symbols": _symbols(scip),
        "documents": ((number, file.path, projects.get(file.index)) for number, file in enumerate(documents)),
        "occurrences": (
            row
            for number, document in enumerate(documents)
            for row in _occurrences(scip, number, document, import_starts[document.path])
        ),
        "implementations": (
            (relationship.symbol, relationship.target)
            for relationship in scip.relationships
            if relationship.kind == "implementation"
        ),
        "unindexed": ((file.path,) for file in scip.unindexed),
    }


def _definitions(raw: RawFiles) -> Iterator[Row]:
    """All that a context without records has of them."""
    syntax = raw.facts(SymbolGraphFacts) if is_from_first_release(raw) else None
    for file in syntax.files if syntax else ():
        for found in file.definitions:
            qualified = _qualified(found.container, found.name)
            yield found.name, qualified, found.kind, file.path, found.line, found.col, found.end_line


def _foreign_uses(raw: RawFiles) -> Iterator[Row]:
    others = raw.facts(CrossRepoFacts)
    for use in others.uses if others else ():
        defined_in = use.defined_at and use.defined_at.file
        for at in use.samples:
            yield use.symbol, use.name, defined_in, use.repository, at.file, at.line, use.references


SCIP = Part(
    {
        "symbols": "(id INTEGER PRIMARY KEY, symbol, name, qualified, kind, file, line, end_line)",
        "documents": "(id INTEGER PRIMARY KEY, path, project)",  # No project: it is from a prebuilt index.
        "occurrences": "(symbol, document, line, col, is_import, enclosing, PRIMARY KEY (symbol, document, line, col)) WITHOUT ROWID",
        "implementations": "(symbol, target, PRIMARY KEY (symbol, target)) WITHOUT ROWID",
        "unindexed": "(path PRIMARY KEY) WITHOUT ROWID",
    },
    _scip_tables,
    ["symbols (name)", "occurrences (enclosing)", "occurrences (document, line)"],
)
MIGRATED_DEFINITIONS = Part(
    {"migrated_definitions": "(name, qualified, kind, file, line, col, end_line)"},
    lambda raw: {"migrated_definitions": _definitions(raw)},
    ["migrated_definitions (name)"],
)
FOREIGN_USES = Part(
    {"foreign_uses": "(symbol, name, defined_in, repository, file, line, uses)"},
    lambda raw: {"foreign_uses": _foreign_uses(raw)},
)
