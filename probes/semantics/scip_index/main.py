"""Joins the prebuilt SCIP indexes and those that the indexers made."""

from typing import Any

from codegenie import sdk
from codegenie.indexes import scip
from codegenie_schemas.slices.scip_index import Index, ScipIndexFacts, language_of
from probes.semantics.scip_index.indexers import switches
from probes.semantics.scip_index.merge import Merger
from probes.semantics.scip_index.placement import find_root

# rust-analyzer is used where the machine has it, and is not missed elsewhere: `tools install` cannot get it.
_LANGUAGES = {"scip-python": {"python"}, "scip-typescript": {"javascript", "typescript"}}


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


def _add_built(probe: sdk.Probe, result: dict[str, Any], merger: Merger) -> None:
    tool, root, error = result["tool"], result["root"], result.get("error")
    source = Index(id=f"{tool}:{root}", prebuilt=False, tool=tool, root=root, error=error)
    if error:
        probe.warn("indexer_failed", error, root)
        merger.add_failure(source)
        return
    documents = [scip.Document(**document) for document in result["index"]["documents"]]
    index = scip.Index(**result["index"])._replace(documents=documents)
    merger.add(source.model_copy(update={"tool_version": index.tool_version}), index)


def _missing_indexers(probe: sdk.Probe, merger: Merger) -> list[str]:
    """Those that the full profile needs, for a language that no prebuilt index has."""
    present, covered = set(map(language_of, probe.names)), set(map(language_of, merger.paths))
    needless = {*probe.tools, *switches.turned_off(probe.files)}
    return [
        tool
        for tool, languages in _LANGUAGES.items()
        if probe.may_use_tools and tool not in needless and languages & present and not languages & covered
    ]


def _how_to_get(tools: list[str]) -> str:
    return f"It needs {' and '.join(tools)}: run `codegenie tools install {' '.join(tools)}`"


def gather(probe: sdk.Probe) -> ScipIndexFacts | sdk.Skip:
    merger = Merger(probe.names)
    prebuilt = [file for file in probe.files if file.group != switches.GROUP]
    for file in prebuilt:
        _add_prebuilt(probe, file, merger)
    results = [result for batch in sdk.shard_results(probe, "indexes") for result in batch]
    for result in sorted(results, key=lambda result: (result["tool"], result["root"])):
        _add_built(probe, result, merger)
    missing = _missing_indexers(probe, merger)
    if not prebuilt and not results:
        return sdk.Skip("tool_missing", _how_to_get(missing)) if missing else sdk.Skip("not_configured")
    for tool in missing:
        probe.warn("tool_missing", _how_to_get([tool]))
        merger.add_failure(Index(id=tool, prebuilt=False, tool=tool, error=_how_to_get([tool])))
    if not merger.paths:
        probe.lower_confidence("low")
    return merger.facts()


if __name__ == "__main__":
    sdk.run(gather)
