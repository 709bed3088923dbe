"""Reports which service calls which, and what says so."""

from codegenie import sdk
from codegenie_schemas.slices.deployment import DeploymentFacts
from codegenie_schemas.slices.service_topology import ServiceTopologyFacts
from probes.operations.service_topology import backstage, consul
from probes.operations.service_topology.graph import Graph
from probes.operations.service_topology.workloads import Directory


def gather(probe: sdk.Probe) -> ServiceTopologyFacts | sdk.Skip:
    graph = Graph()
    directory = Directory(graph, probe.facts_of("deployment", DeploymentFacts) or DeploymentFacts(workloads=[]))
    backstage.add_catalog(probe, graph)
    directory.add_calls()
    for link in consul.links(probe):
        directory.add_link(link)
    return graph.facts() or sdk.Skip()


if __name__ == "__main__":
    sdk.run(gather)
