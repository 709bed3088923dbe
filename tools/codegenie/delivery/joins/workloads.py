"""What each workload is made from, and who calls it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from codegenie.delivery.joins.attachments import Attachments
from codegenie.delivery.joins.builds import build_of
from codegenie.delivery.joins.known import Known
from codegenie.delivery.joins.names import ImageNames, plain_name, tag_of
from codegenie.sdk.paths import folder_of, join, name_of
from codegenie_schemas.conditions import NEVER
from codegenie_schemas.route import Caller, ImageUse, RouteWorkload
from codegenie_schemas.slices.deployment import Container, Place, Workload
from codegenie_schemas.slices.service_topology import ServiceTopologyFacts


def _mounts(known: Known, workload: Workload) -> list[str]:
    folder = folder_of(workload.defined_at.path)
    bound = [join(folder, volume.name) for volume in workload.volumes if volume.kind == "bind"]
    sources = (source for container in workload.containers for source in container.env_from)
    settings = [source.removeprefix("file:") for source in sources if source.startswith("file:")]
    # With `dockerfile_inline` there is no image to tell what is taken from the context.
    contexts = [container.context for container in workload.containers if not container.dockerfile]
    return sorted({path for path in (*bound, *settings, *contexts) if path and known.existing(path)})


def _is_base(workload: Workload, same_origin: list[Workload]) -> bool:
    return any(
        other.source == "kustomize"
        and other is not workload
        and (workload.source == "kubernetes" or workload.path in other.inputs)
        and workload.environment in (None, other.environment)
        for other in same_origin
    )


class _Joiner:
    def __init__(self, known: Known, names: ImageNames) -> None:
        self._known, self._names, self._attachments = known, names, Attachments(known.deployment)
        self._variants = {
            (found.path, found.name): build_of(known, found, found.path).variant
            for found in known.deployment.image_builds
        }
        self._targets = {(found.path, found.name): found.target for found in known.deployment.image_builds}
        self._targets_of_images: dict[tuple[str | None, str], set[str | None]] = defaultdict(set)
        for found in (*known.deployment.image_builds, *known.deployment.ci_image_builds):
            for image in found.images:
                for name in (image, plain_name(image)):
                    self._targets_of_images[found.dockerfile, name].add(found.target)
        self._by_origin: dict[Place, list[Workload]] = defaultdict(list)
        for workload in known.deployment.workloads:
            self._by_origin[workload.defined_at].append(workload)
        jobs = (
            job for pipeline in known.pipelines for job in pipeline.jobs if not job.starts or job.starts.push != NEVER
        )
        self._published = {
            (built.dockerfile, tag_of(tag)) for job in jobs for built in job.image_builds for tag in built.tags
        }
        # These tools put the tag that they have just built into what they deploy.
        self._retagged = {found.dockerfile for found in known.deployment.image_builds if found.source == "skaffold"}

    def _with_pin(self, use: ImageUse, reference: str) -> ImageUse:
        tag = tag_of(reference)
        if tag == "latest" or "*" in tag or (use.image, tag) in self._published or use.image in self._retagged:
            return use
        return replace(
            use, evidence=f"{use.evidence}, but it is pinned, and no job of this commit is known to publish that tag"
        )

    def _target(self, dockerfile: str, reference: str) -> str | None:
        """The one stage that is built under this name."""
        known = self._targets_of_images
        targets = known.get((dockerfile, reference)) or known.get((dockerfile, plain_name(reference)), set())
        return next(iter(targets)) if len(targets) == 1 else None

    def _uses(self, workload: Workload, container: Container) -> list[ImageUse]:
        if container.dockerfile:
            context, key = self._known.known_folder(container.context), (workload.path, workload.name)
            evidence, variant = f"the image of {container.dockerfile}", self._variants.get(key)
            return [ImageUse(container.dockerfile, context, evidence, variant=variant, target=self._targets.get(key))]
        if not (reference := container.image):
            return []
        uses = (self._with_pin(use, reference) for use in self._names.meant(reference, workload.path))
        return [replace(use, target=self._target(use.image, reference)) for use in uses]

    def workload(self, workload: Workload) -> RouteWorkload:
        runs, untied, is_unknown = [], set(), False
        overridden = (container for override in workload.overrides for container in override.containers)
        for container in (*workload.containers, *overridden):
            uses = self._uses(workload, container)
            runs += [replace(use, container=container.name) for use in uses]
            if container.image and not container.dockerfile:
                is_tied = any(not use.if_repository_is for use in uses) or self._names.is_third_party(container.image)
                is_unknown |= "*" in name_of(plain_name(container.image))
                is_unknown |= not uses and not is_tied and self._names.is_beside_our_own(container.image)
                untied |= set() if is_tied else {plain_name(container.image)}
        files = {workload.path, workload.defined_at.path, *workload.inputs}
        files |= {override.path for override in workload.overrides}
        return RouteWorkload(
            name=workload.plain_name,
            path=workload.path,
            definitions=sorted(files),
            mounts=_mounts(self._known, workload),
            runs=list(dict.fromkeys(runs)),
            has_unknown_image=is_unknown,
            environment=workload.environment,
            project=folder_of(workload.path) if workload.source == "compose" else None,
            is_base=_is_base(workload, self._by_origin[workload.defined_at]),
            attached=[path for path in self._attachments.files_of(workload) if path not in files],
            untied=sorted(untied),
        )


def join_workloads(known: Known, names: ImageNames) -> list[RouteWorkload]:
    """One for each of the deployment's, in their order."""
    return list(map(_Joiner(known, names).workload, known.deployment.workloads))


def join_callers(topology: ServiceTopologyFacts) -> Iterator[Caller]:
    services = {(service.scope, service.name): service for service in topology.services}
    for edge in topology.edges:
        callee, caller = services.get((edge.scope, edge.to)), services.get((edge.scope, edge.from_))
        if callee and caller and edge.from_ != edge.to:
            evidence = edge.evidence[0]
            said_in = f"{evidence.path}:{evidence.line}" if evidence.line else evidence.path
            for workload in callee.workloads:
                yield Caller(
                    caller.name, caller.path, workload.name.removeprefix("release-name-"), workload.path, said_in
                )
