"""Reports where other repositories use this one's packages, from their SCIP indexes."""

from collections import defaultdict
from collections.abc import Iterator

from codegenie import sdk
from codegenie.indexes import scip
from codegenie.indexes.scip_symbol import parse_symbol
from codegenie_schemas.slices.cross_repo import CrossRepoFacts, Sample, SymbolUse
from codegenie_schemas.slices.dep_graph import DepGraphFacts
from codegenie_schemas.slices.symbol_graph import SymbolGraphFacts
from probes.semantics.cross_repo.own_code import OwnCode, qualified

_MOST_SAMPLES = 5
_NOT_AN_INTERFACE = ("namespace", "parameter", "type_parameter")


def _repository_of(file: sdk.SourceFile) -> str:
    """Its folder in the group, or else its own name."""
    folder, _, name = file.path.removeprefix("@consumers/").rpartition("/")
    return folder or name.removesuffix(".scip")


def _references(index: scip.Index) -> dict[int, set[tuple[str, int, int]]]:
    """The places of each symbol that the index uses and does not define."""
    places, defined = defaultdict(set), set()
    for document in index.documents:
        for symbol, line, column, roles in document.occurrences:
            if roles & scip.DEFINITION_ROLE:
                defined.add(symbol)
            else:
                places[symbol].add((str(document.path), line, column))
    return {symbol: own for symbol, own in places.items() if symbol not in defined}


def _uses(probe: sdk.Probe, file: sdk.SourceFile, own: OwnCode) -> Iterator[SymbolUse]:
    index = scip.read_index(file.read(scip.INDEX_BYTES))
    for number, places in _references(index).items():
        symbol = parse_symbol(index.symbols[number])
        packages = [] if symbol.kind in _NOT_AN_INTERFACE else own.packages_of(symbol)
        if len(packages) > 1:
            message = f"{packages[0].path} and {packages[1].path} have one name, so its uses were not counted"
            probe.warn("ambiguous_package", message, file.path)
        elif packages:
            name = qualified(symbol.container, symbol.name)
            yield SymbolUse(
                repository=_repository_of(file),
                package=packages[0].name,
                path=packages[0].path,
                version=symbol.version,
                name=name,
                symbol=str(index.symbols[number]),
                defined_at=own.definition(packages[0], name),
                references=len(places),
                files=len({place[0] for place in places}),
                samples=[Sample(file=path, line=line, col=col) for path, line, col in sorted(places)[:_MOST_SAMPLES]],
            )


def gather(probe: sdk.Probe) -> CrossRepoFacts | sdk.Skip:
    graph, symbols = probe.facts_of("dep_graph", DepGraphFacts), probe.facts_of("symbol_graph", SymbolGraphFacts)
    if graph is None or not graph.packages:
        return sdk.Skip(message="No manifest names a package of this repository")
    own = OwnCode(graph.packages, symbols.files if symbols else [])
    repositories, uses = set(), []
    for file in probe.files:
        with probe.reading(file):
            uses += list(_uses(probe, file, own))
            repositories.add(_repository_of(file))
    uses.sort(key=lambda use: (use.package, use.name, use.repository, use.symbol))
    return CrossRepoFacts(repositories=sorted(repositories), uses=uses) if repositories else sdk.Skip()


if __name__ == "__main__":
    sdk.run(gather)
