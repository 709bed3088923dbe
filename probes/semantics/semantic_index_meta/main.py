"""Reports how much of the repository its SCIP indexes describe."""

from collections import Counter

from codegenie import sdk
from codegenie.indexes.scip_symbol import parse_symbol
from codegenie_schemas.slices.scip_index import ScipIndexFacts, language_of
from codegenie_schemas.slices.semantic_index_meta import FileCoverage, SemanticIndexMetaFacts


def _external_packages(scip: ScipIndexFacts) -> dict[int, str]:
    """The package of each symbol, unless the repository defines something of that package."""
    packages = [parse_symbol(symbol.symbol).package for symbol in scip.symbols]
    own = {packages[row[0]] for document in scip.documents for row in document.definitions}
    return {number: package for number, package in enumerate(packages) if package and package not in own}


def gather(probe: sdk.Probe) -> SemanticIndexMetaFacts | sdk.Skip:
    scip = probe.facts_of("scip_index", ScipIndexFacts)
    if scip is None or not scip.documents:
        lacks_tool = probe.outcome_of("scip_index").get("reason") == "tool_missing"
        return sdk.Skip("tool_missing" if lacks_tool else "no_inputs")
    indexers = {index.id: f"{index.tool or 'unknown'} {index.tool_version or ''}".strip() for index in scip.sources}
    external = _external_packages(scip)
    files = [
        FileCoverage(
            path=document.path,
            language=language_of(document.path) or "other",
            indexer=indexers[document.index],
            external_references=Counter(sorted(external[row[0]] for row in document.references if row[0] in external)),
        )
        for document in scip.documents
    ]
    files += [
        FileCoverage(path=file.path, language=file.language, indexer=None, external_references={})
        for file in scip.unindexed
    ]
    return SemanticIndexMetaFacts(files=sorted(files, key=lambda file: file.path))


if __name__ == "__main__":
    sdk.run(gather)
