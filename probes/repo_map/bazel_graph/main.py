"""Reports Bazel's targets, and the files and other targets that each needs."""

from codegenie import sdk
from codegenie.ecosystems.bazel.graph import Graph
from codegenie.ecosystems.bazel.modules import find_modules
from codegenie.indexes.bazel_query import QueriedRule, read_rules
from codegenie.sdk.paths import ROOT
from codegenie_schemas.slices.bazel_graph import BazelGraph, QueryIndex
from probes.repo_map.bazel_graph.overruling import overruled

_MOST_BYTES = 1_000_000_000


def gather(probe: sdk.Probe) -> BazelGraph | sdk.Skip:
    modules = find_modules(probe)
    if not modules:
        return sdk.Skip()
    graph, indexes = Graph(modules), []
    queried: list[QueriedRule] = []
    for file in (file for file in probe.files if file.group):
        error: str | None = "It could not be read"
        with probe.reading(file):
            queried += file.parse(lambda text: list(read_rules(text)), _MOST_BYTES)
            error = None
        if file.group == "bazel":  # What the aspect wrote is made by this very build, and cannot be stale.
            indexes.append(QueryIndex(path=file.path, error=error))
    outermost = min(modules.values(), key=lambda module: (module.root != ROOT, module.root.count("/")))
    return BazelGraph(
        modules=list(map(graph.module, modules.values())),
        build_files=list(graph.build_files()),
        targets=overruled(list(graph.targets()), queried, outermost, is_whole=bool(indexes)),
        query_indexes=indexes,
    )


if __name__ == "__main__":
    sdk.run(gather)
