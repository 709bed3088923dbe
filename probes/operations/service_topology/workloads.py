"""The calls that the deployment's facts show: hosts in variables and arguments, `depends_on`, routes and policies."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TypeVar

from codegenie.sdk.paths import folder_of
from codegenie_schemas.slices.deployment import ConfigMap, Container, DeploymentFacts, Link, Service, Variable, Workload
from codegenie_schemas.slices.service_topology import Evidence, WorkloadReference
from probes.operations.service_topology.addresses import addresses_in
from probes.operations.service_topology.graph import Graph, Key

T = TypeVar("T", Workload, Service, ConfigMap)

# [POD.]SERVICE.NAMESPACE.svc[.DOMAIN], or SERVICE[.NAMESPACE].
_CLUSTER_HOST = re.compile(r"(?:[\w-]+\.)?([\w-]+)\.([\w-]+)\.svc(?:\..+)?|([\w-]+)(?:\.([\w-]+))?")
_TOP_LEVEL_DOMAINS = ("com", "org", "net", "io", "dev", "app", "ai", "co")


def _key(workload: Workload) -> Key:
    scope = folder_of(workload.path) if workload.source == "compose" else ""
    return Key(workload.plain_name, scope)


def _closest(candidates: list[T], path: str) -> list[T]:
    """Names repeat across charts and overlays: the same rendering wins, then the same folder."""
    same_folder = [candidate for candidate in candidates if folder_of(candidate.path) == folder_of(path)]
    return [candidate for candidate in same_folder if candidate.path == path] or same_folder or candidates


def _may_share(namespace: str | None, other: str | None) -> bool:
    return not namespace or not other or namespace == other or "default" in (namespace, other)


class Directory:
    """Knows each workload by the names that reach it."""

    def __init__(self, graph: Graph, deployment: DeploymentFacts) -> None:
        self._graph, self._deployment = graph, deployment
        self._by_host: dict[Key, list[Workload]] = defaultdict(list)
        self._by_identity: dict[str, list[Workload]] = defaultdict(list)
        self._by_label: dict[tuple[str, str], list[Workload]] = defaultdict(list)
        self._services: dict[str, list[Service]] = defaultdict(list)
        self._config_maps: dict[str, list[ConfigMap]] = defaultdict(list)
        for workload in sorted(deployment.workloads, key=lambda candidate: candidate.source in ("helm", "kustomize")):
            self._add(workload)
        for service in deployment.services:
            self._services[service.name].append(service)
        for config_map in deployment.config_maps:
            self._config_maps[config_map.name].append(config_map)

    def _add(self, workload: Workload) -> None:
        key = self._graph.service(_key(workload), "workload", workload.defined_at.path, workload.defined_at.line)
        self._graph.runs_as(key, WorkloadReference(path=workload.path, name=workload.name))
        for host in (workload.name, *workload.aliases):
            self._by_host[Key(host.lower(), key.scope)].append(workload)
        for identity in {
            workload.service_account,
            workload.labels.get("app"),
            workload.labels.get("app.kubernetes.io/name"),
        }:
            self._by_identity[identity or ""].append(workload)
        for label in workload.labels.items():
            self._by_label[label].append(workload)

    def _behind(self, service: Service) -> list[Key]:
        fewest = min((self._by_label[label] for label in service.selector.items()), key=len, default=[])
        selected = [
            candidate
            for candidate in fewest
            if service.selector.items() <= candidate.labels.items()
            and _may_share(service.namespace, candidate.namespace)
        ]
        return [_key(backend) for backend in _closest(selected, service.path)] or [
            Key(service.external_name or service.name)
        ]

    def _resolve(self, host: str, scope: str, path: str, namespace: str | None = None) -> list[Key]:
        found = _CLUSTER_HOST.fullmatch(host.removesuffix(".service.consul"))
        if scope or not found or found[4] in _TOP_LEVEL_DOMAINS:
            return [_key(candidate) for candidate in self._by_host[Key(host, scope)]]
        name, named_namespace = found[1] or found[3], found[2] or found[4]
        services = [
            namesake
            for namesake in self._services[name]
            if _may_share(named_namespace or namespace, namesake.namespace)
        ]
        if services:
            return [key for service in _closest(services, path) for key in self._behind(service)]
        return [
            _key(candidate)
            for candidate in self._by_host[Key(name)]
            if _may_share(named_namespace or namespace, candidate.namespace)
        ]

    def _variables(self, workload: Workload, container: Container) -> Iterator[Variable]:
        def entries(name: str) -> list[Variable]:
            return [
                variable
                for config_map in _closest(self._config_maps[name], workload.path)
                for variable in config_map.variables
            ]

        for source in container.env_from:
            if source.startswith("config_map:"):
                yield from (
                    setting for setting in entries(source.partition(":")[2]) if setting.name not in container.env
                )
        for variable in container.variables:
            if variable.origin != "config_map":
                yield variable
                continue
            name, _, key = (variable.reference or "").partition("/")
            yield from (
                setting.model_copy(update={"name": variable.name}) for setting in entries(name) if setting.name == key
            )

    def _mentions(self, workload: Workload, container: Container) -> Iterator[tuple[str, str, Evidence]]:
        here = workload.defined_at
        for variable in self._variables(workload, container):
            place = variable.set_at or here
            yield (
                variable.name,
                variable.value or "",
                Evidence(kind="variable", path=place.path, line=place.line, detail=variable.name),
            )
        words = [word for argument in container.command for word in argument.split()]
        for previous, word in zip(["", *words], words, strict=False):
            flag, _, value = (
                word.partition("=")
                if word.startswith("-")
                else (previous if previous.startswith("-") else "", "", word)
            )
            yield flag, value, Evidence(kind="argument", path=here.path, line=here.line, detail=flag or None)

    def _add_calls_of(self, workload: Workload) -> None:
        caller, here = _key(workload), workload.defined_at
        for name in workload.depends_on:
            self._graph.edge(
                caller, Key(name, caller.scope), Evidence(kind="depends_on", path=here.path, line=here.line)
            )
        for container in [
            *workload.containers,
            *(container for override in workload.overrides for container in override.containers),
        ]:
            for name, value, evidence in self._mentions(workload, container):
                for host, is_certain in addresses_in(name, value):
                    callees = self._resolve(host, caller.scope, workload.path, workload.namespace)
                    for callee in callees or ([Key(host, caller.scope)] if is_certain else []):
                        self._graph.edge(caller, callee, evidence)

    def _identified(self, name: str, path: str) -> list[Key]:
        """A mesh names a workload by its host, its `app` label or its service account."""
        return (
            self._resolve(name, "", path)
            or [_key(holder) for holder in _closest(self._by_identity[name], path)]
            or [Key(name)]
        )

    def add_link(self, link: Link) -> None:
        evidence = Evidence(kind=link.kind, path=link.path, line=link.line, detail=link.declared_by)
        if link.caller is None:
            self._graph.service(Key(link.callee), "external", link.path, link.line)
            return
        if link.caller_is_gateway:
            self._graph.service(Key(link.caller), "gateway", link.path, link.line)
        for caller in self._identified(link.caller, link.path):
            for callee in self._identified(link.callee, link.path):
                self._graph.edge(caller, callee, evidence)

    def add_calls(self) -> None:
        for workload in self._deployment.workloads:
            self._add_calls_of(workload)
        for link in self._deployment.links:
            self.add_link(link)
