"""The rows for definitions, SCIP occurrences, and other repositories' uses."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from codegenie.query.index.gathered import Gathered
from codegenie.query.index.graphs import Row, Tables
from codegenie.query.languages import family_of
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
    for number, each in enumerate(scip.symbols):
        place = places.get(number, (None, None, None))
        yield number, each.symbol, each.name, _qualified(each.container, each.name), each.kind, *place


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


def _scip_tables(scip: ScipIndexFacts, graph: ImportGraph | None) -> Tables:
    import_starts = defaultdict(set)
    for edge in graph.edges if graph else ():
        if edge.kind != "dynamic" and family_of(edge.from_) in ("ecmascript", "python"):
            import_starts[edge.from_].add(edge.line)
    documents = sorted(scip.documents, key=lambda document: document.path)
    return {
        "symbols": _symbols(scip),
        "documents": enumerate(document.path for document in documents),
        "occurrences": (
            row
            for number, document in enumerate(documents)
            for row in _occurrences(scip, number, document, import_starts[document.path])
        ),
        "implementations": ((each.symbol, each.target) for each in scip.relationships if each.kind == "implementation"),
        "unindexed": ((file.path,) for file in scip.unindexed),
    }


def tables(gathered: Gathered) -> Tables:
    found: Tables = {}
    if scip := gathered.facts(ScipIndexFacts):
        found |= _scip_tables(scip, gathered.facts(ImportGraph))
    if syntax := gathered.facts(SymbolGraphFacts):
        found["definitions"] = (
            (each.name, _qualified(each.container, each.name), each.kind, file.path, each.line, each.col, each.end_line)
            for file in syntax.files
            for each in file.definitions
        )
    if others := gathered.facts(CrossRepoFacts):
        found["foreign_uses"] = (
            (
                use.symbol,
                use.name,
                use.defined_at and use.defined_at.file,
                use.repository,
                at.file,
                at.line,
                use.references,
            )
            for use in others.uses
            for at in use.samples
        )
    return found
