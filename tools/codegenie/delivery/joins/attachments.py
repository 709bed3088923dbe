"""The Kubernetes objects that bear on each workload, and the files that one tool checks together."""

from collections import defaultdict
from collections.abc import Iterator

from codegenie.sdk.paths import folder_of
from codegenie_schemas.route import Bundle
from codegenie_schemas.slices.deployment import Attachment, DeploymentFacts, Workload

_CLUSTER_SOURCES = ("kubernetes", "helm", "kustomize")


class Attachments:
    def __init__(self, deployment: DeploymentFacts) -> None:
        self._by_rendering: dict[str, list[Attachment]] = defaultdict(list)
        self._plain: dict[str, list[Attachment]] = defaultdict(list)  # By what could lead to them.
        for found in deployment.attachments:
            if found.source != "kubernetes":
                self._by_rendering[found.path].append(found)
                continue
            for key in {f"{found.kind}/{found.name}", *found.targets, *map("=".join, found.selector.items())}:
                self._plain[key].append(found)

    def _near(self, workload: Workload, keys: set[str]) -> list[Attachment]:
        """Of plain objects of one kind and name, those in the workload's own folder are the ones meant."""
        plain = [
            found
            for key in sorted(keys)
            for found in self._plain.get(key, ())
            if None in (found.namespace, workload.namespace) or found.namespace == workload.namespace
        ]
        own = self._by_rendering.get(workload.path, [])
        beside = [found for found in plain if folder_of(found.path) == folder_of(workload.path)]
        taken = {(found.kind, found.name) for found in (*own, *beside)}
        return [*own, *beside, *(found for found in plain if (found.kind, found.name) not in taken)]

    def files_of(self, workload: Workload) -> list[str]:
        if workload.source not in _CLUSTER_SOURCES:
            return []
        name, labels = f"{workload.kind}/{workload.name}", workload.labels.items()
        attached = [
            found
            for found in self._near(workload, {name, *workload.uses, *map("=".join, labels)})
            if f"{found.kind}/{found.name}" in workload.uses
            or name in found.targets
            or (found.selector and found.selector.items() <= labels)
        ]
        services = {f"Service/{found.name}" for found in attached if found.kind == "Service"}
        attached += [found for found in self._near(workload, services) if not services.isdisjoint(found.targets)]
        return sorted({path for found in attached for path in found.files})


def bundles(deployment: DeploymentFacts) -> Iterator[Bundle]:
    yield from (Bundle("chart", chart.path, [folder_of(chart.path)]) for chart in deployment.charts)
    files: dict[tuple[str, str], set[str]] = defaultdict(set)
    for workload in deployment.workloads:
        files[workload.source, workload.path].update([workload.defined_at.path, *workload.inputs])
    for found in deployment.attachments:
        files[found.source, found.path].update(found.files)
    for (source, path), members in sorted(files.items()):
        if source == "kustomize":
            yield Bundle("kustomization", path, sorted({path, *members}))
        elif source in ("compose", "kubernetes"):
            yield Bundle("compose" if source == "compose" else "manifest", path, sorted({path, *members}))
