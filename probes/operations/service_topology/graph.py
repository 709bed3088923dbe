"""The services and edges found so far."""

from collections import defaultdict
from typing import NamedTuple

from codegenie_schemas.slices.service_topology import (
    Edge,
    Evidence,
    Service,
    ServiceKind,
    ServiceTopologyFacts,
    WorkloadReference,
)


class Key(NamedTuple):
    name: str
    scope: str = ""  # The folder of a compose project.


class Graph:
    def __init__(self) -> None:
        self._services: dict[Key, Service] = {}
        self._workloads: dict[Key, dict[WorkloadReference, None]] = defaultdict(dict)
        self._edges: dict[tuple[Key, Key], dict[Evidence, None]] = defaultdict(dict)

    def service(self, key: Key, kind: ServiceKind, path: str, line: int | None) -> Key:
        """The first to name a service says what it is, so definitions are added before mentions."""
        if key not in self._services:
            self._services[key] = Service(name=key.name, scope=key.scope or None, kind=kind, path=path, line=line)
        return key

    def runs_as(self, key: Key, workload: WorkloadReference) -> None:
        self._workloads[key][workload] = None

    def edge(self, caller: Key, callee: Key, evidence: Evidence) -> None:
        if caller != callee:
            for key in (caller, callee):
                self.service(key, "external", evidence.path, evidence.line)
            self._edges[caller, callee][evidence] = None

    def facts(self) -> ServiceTopologyFacts | None:
        services = [
            self._services[key].model_copy(update={"workloads": list(self._workloads[key])})
            for key in sorted(self._services, key=lambda key: key[::-1])
        ]
        edges = [
            Edge(
                from_=caller.name,
                to=callee.name,
                scope=caller.scope or None,
                evidence=list(self._edges[caller, callee]),
            )
            for caller, callee in sorted(self._edges, key=lambda pair: (pair[0].scope, pair))
        ]
        return ServiceTopologyFacts(services=services, edges=edges) if services else None
