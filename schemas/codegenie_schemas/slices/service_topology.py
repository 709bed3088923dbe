"""raw/service-topology.json, and the slice `service_topology`."""

from collections import defaultdict
from collections.abc import Container
from typing import Literal, Self

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim

ServiceKind = Literal["workload", "catalog", "gateway", "external"]
EvidenceKind = Literal[
    "variable", "argument", "depends_on", "backstage", "ingress", "gateway_api", "istio", "linkerd", "consul"
]


class WorkloadReference(Model):
    """The `path` and `name` of a workload in deployment.json."""

    path: RepoPath
    name: Verbatim


class Service(Model):
    name: Verbatim
    scope: RepoPath | None = Field(
        default=None, description="The folder of its compose project, whose names mean nothing outside it."
    )
    kind: ServiceKind = Field(description="`external`: it is named here, but defined elsewhere.")
    path: RepoPath = Field(description="Where it is first defined or named.")
    line: int | None = None
    workloads: list[WorkloadReference] = Field(default_factory=list)


class Evidence(Model):
    kind: EvidenceKind = Field(
        description="A Kubernetes Service leads to the workloads that it selects. For `ingress` and `gateway_api`, the "
        "caller is `ingress/NAME` or `gateway/NAME`."
    )
    path: RepoPath
    line: int | None = None
    detail: Verbatim | None = Field(default=None, description="The variable, field or object that says so.")


class Edge(Model):
    """`from` calls, or depends on, `to`. Both are names of services in `scope`."""

    from_: Verbatim = Field(alias="from")
    to: Verbatim
    scope: RepoPath | None = None
    evidence: list[Evidence] = Field(min_length=1)


class Neighbours(Model):
    name: Verbatim
    scope: RepoPath | None
    kind: ServiceKind
    calls: list[Verbatim] = Field(description="Downstream: what it needs.")
    called_by: list[Verbatim] = Field(description="Upstream: what needs it.")


class ServiceTopology(Summary):
    service_count: int
    edge_count: int
    services: list[Neighbours] = Field(description="Those with an edge, the best connected first.")


class ServiceTopologyFacts(Facts):
    services: list[Service]
    edges: list[Edge]

    def summary(self) -> ServiceTopology:
        calls, called_by = defaultdict(list), defaultdict(list)
        for edge in self.edges:
            calls[edge.scope, edge.from_].append(edge.to)
            called_by[edge.scope, edge.to].append(edge.from_)
        connected = [
            Neighbours(
                name=service.name, scope=service.scope, kind=service.kind, calls=calls[key], called_by=called_by[key]
            )
            for service in self.services
            if calls[key := (service.scope, service.name)] or called_by[key]
        ]
        connected.sort(
            key=lambda service: (-len(service.calls) - len(service.called_by), service.scope or "", service.name)
        )
        return ServiceTopology(service_count=len(self.services), edge_count=len(self.edges), services=connected)

    def within(self, paths: Container[str]) -> Self:
        """The services defined in these paths, their edges, and the services at the other ends."""
        own = {
            (service.scope, service.name)
            for service in self.services
            if service.path in paths or any(workload.path in paths for workload in service.workloads)
        }
        edges = [edge for edge in self.edges if (edge.scope, edge.from_) in own or (edge.scope, edge.to) in own]
        kept = own | {(edge.scope, name) for edge in edges for name in (edge.from_, edge.to)}
        services = [service for service in self.services if (service.scope, service.name) in kept]
        return self.model_copy(update={"services": services, "edges": edges})


FACTS = ServiceTopologyFacts
