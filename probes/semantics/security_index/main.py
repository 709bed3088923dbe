"""Reports data flows, from semgrep's taint rules and from supplied SARIF logs."""

from codegenie import sdk
from codegenie.indexes.sarif import read_log
from codegenie.indexes.sarif_locations import Files
from codegenie.sdk.limits import LOCKFILE_BYTES
from codegenie_schemas.slices.security_index import Analysis, Flow, SecurityFacts

Found = tuple[list[Analysis], list[Flow]]


def _from_semgrep(probe: sdk.Probe) -> Found:
    if probe.may_use_tools and "semgrep" not in probe.tools:
        probe.warn("tool_missing", "semgrep is missing, so only the supplied logs were read")
    try:
        shards = sdk.shard_results(probe, "flows")
    except sdk.ProbeFailure as failure:
        if not probe.files:
            raise
        probe.warn("dependency_failed", f"semgrep failed ({failure.reason}), so only the supplied logs were read")
        return [], []
    if not (scanned := sum(shard["files_scanned"] for shard in shards)):
        return [], []
    analysis = Analysis(tool="semgrep", tool_version=shards[0]["tool_version"], log=None, files_scanned=scanned)
    return [analysis], [Flow.model_validate(flow) for shard in shards for flow in shard["flows"]]


def _from_log(probe: sdk.Probe, file: sdk.SourceFile, files: Files) -> Found:
    try:
        analyses, flows, warnings = read_log(file.path, file.json(LOCKFILE_BYTES), files)
    except sdk.InputError as error:
        probe.warn(error.code, error.message, file.path, error.line)
        return [Analysis(tool="unknown", tool_version=None, log=file.path, files_scanned=None, error=error.message)], []
    for warning in warnings:
        probe.report(file.path, warning)
    return analyses, flows


def _order(flow: Flow) -> tuple[object, ...]:
    return flow.sink.path, flow.sink.line, flow.rule, [(place.path, place.line) for place in flow.places()], flow.tool


def gather(probe: sdk.Probe) -> SecurityFacts | sdk.Skip:
    files = Files(probe.names if probe.files else [])
    found = [_from_semgrep(probe), *(_from_log(probe, file, files) for file in probe.files)]
    analyses = [analysis for analyses, _ in found for analysis in analyses]
    flows = {repr(_order(flow)): flow for _, flows in found for flow in flows}
    if not analyses:
        return sdk.Skip()
    if all(analysis.error for analysis in analyses):
        probe.lower_confidence("low")
    return SecurityFacts(analyses=analyses, flows=sorted(flows.values(), key=_order))


if __name__ == "__main__":
    sdk.run(gather)
