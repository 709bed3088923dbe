"""Reads the repository's SCIP indexes."""

from codegenie import sdk
from codegenie_schemas.slices.scip_index import Index, ScipIndexFacts
from probes.formats import scip
from probes.semantics.scip_index.merge import Merger
from probes.semantics.scip_index.placement import find_root


def _add_prebuilt(probe: sdk.Probe, file: sdk.SourceFile, merger: Merger) -> None:
    try:
        index = scip.read_index(file.read(scip.INDEX_BYTES))
        root = find_root(index, file.path, probe.names)
    except sdk.InputError as error:
        probe.warn(error.code, error.message, file.path)
        merger.add_failure(Index(id=file.path, prebuilt=True, error=f"{file.path}: {error.message}"))
        return
    tool, version = index.tool or None, index.tool_version or None
    merger.add(Index(id=file.path, prebuilt=True, tool=tool, tool_version=version, root=root), index)


def gather(probe: sdk.Probe) -> ScipIndexFacts | sdk.Skip:
    merger = Merger(probe.names)
    for file in probe.files:
        _add_prebuilt(probe, file, merger)
    facts = merger.facts()
    if not facts.documents:
        probe.lower_confidence("low")
    return facts


if __name__ == "__main__":
    sdk.run(gather)
