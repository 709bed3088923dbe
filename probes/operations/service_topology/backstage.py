"""The relations in Backstage's catalog files."""

from collections import defaultdict

from codegenie import sdk
from codegenie.delivery.kubernetes_objects import objects_in
from codegenie_schemas.slices.service_topology import Evidence
from probes.operations.service_topology.graph import Graph, Key


def _key(reference: sdk.Node) -> Key:
    """A reference is `[kind:][namespace/]name`."""
    return Key((reference.text or "").rpartition(":")[2].rpartition("/")[2])


def add_catalog(probe: sdk.Probe, graph: Graph) -> None:
    """A consumer of an API calls whatever provides it."""
    entities = [
        (file.path, node["spec"], graph.service(_key(node["metadata"]["name"]), "catalog", file.path, node.line))
        for file, node in objects_in(probe, probe.matching("**/*.{yaml,yml}"), r"backstage\.io/v")
        if node["kind"].text in ("Component", "Resource") and node["metadata"]["name"].text
    ]
    providers = defaultdict(list)
    for _, spec, key in entities:
        for api in spec["providesApis"].elements():
            providers[_key(api)].append(key)
    for path, spec, key in entities:
        for field in ("dependsOn", "dependencyOf", "consumesApis"):
            for reference in (entry for entry in spec[field].elements() if entry.text):
                evidence = Evidence(kind="backstage", path=path, line=reference.line, detail=field)
                for other in (field == "consumesApis" and providers[_key(reference)]) or [_key(reference)]:
                    caller, callee = (other, key) if field == "dependencyOf" else (key, other)
                    graph.edge(caller, callee, evidence)
