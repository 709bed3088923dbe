"""The one place that tells which of the repository's images a name means."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from codegenie.delivery.docker.build_context import GENERIC_FOLDERS
from codegenie.delivery.joins.known import VARIABLE, Known
from codegenie.sdk.paths import ROOT, ancestors, folder_of, name_of
from codegenie_schemas.route import ImageUse
from codegenie_schemas.slices.deployment import image_name


class Build(NamedTuple):
    """What some file says of how an image is built."""

    dockerfile: str | None  # Or the id of a Bazel target.
    context: str | None
    names: list[str]
    said_in: str


def declared_builds(known: Known) -> Iterator[Build]:
    for build in known.deployment.image_builds:
        yield Build(build.dockerfile, known.known_folder(build.context), build.images, build.path)
    for workload in known.deployment.workloads:
        for container in workload.containers:
            if container.dockerfile:
                yield Build(container.dockerfile, known.known_folder(container.context), [], workload.path)
    for job in (job for pipeline in known.pipelines for job in pipeline.jobs):
        for built in job.image_builds:
            yield Build(built.dockerfile, known.known_folder(built.context), built.tags, job.defined_in)
    for pusher in (target for target in known.targets.values() if target.image_names):
        # An index of images, or a rule that changes an image's platform, may stand between the two.
        needed = [known.targets[name] for name in pusher.needs]
        images = [target for target in needed if target.is_image] or [
            known.targets[name] for between in needed for name in between.needs if known.targets[name].is_image
        ]
        yield from (Build(image.id, None, pusher.image_names, pusher.path) for image in images)


def plain_name(reference: str) -> str:
    """Without its tag, and with `*` for each variable."""
    return image_name(VARIABLE.sub("*", reference))


def _likely_names(known: Known, dockerfile: str) -> set[str]:
    """What an image would be called: after the `api` of `Dockerfile.api`, or else its folder or its package."""
    if variant := re.sub(r"(?i)[._-]?(docker|container)file[._-]?", "", name_of(dockerfile)):
        return {variant.lower()}
    folder = next(folder for folder in ancestors(dockerfile) if name_of(folder) not in GENERIC_FOLDERS)
    package = known.packages.get(folder)
    return {re.split("[/:]", name)[-1].lower() for name in (folder, package.name if package else folder)}


def _without_registry(name: str) -> str:
    host, _, rest = name.partition("/")
    return rest if "/" in rest and ("." in host or ":" in host) else name


def _likeness(used: str, built: str) -> int:
    """A tool may put a registry in front of a name, an image may be copied to another, and one may be a variable."""
    if used == built:
        return 2
    is_prefixed = used.endswith(f"/{built}") or built.endswith(f"/{used}")
    return int(is_prefixed or _without_registry(used) == _without_registry(built) or "*" in used or "*" in built)


class ImageNames:
    def __init__(self, known: Known, builds: list[Build]) -> None:
        self._pulled = {image_name(stage.base_image) for file in known.dockerfiles for stage in file.stages}
        self._declared: dict[str, list[tuple[str, Build]]] = defaultdict(list)
        for build in builds:
            for name in map(plain_name, build.names):
                if "*" not in name_of(name) and (build.dockerfile or build.context):
                    self._declared[name_of(name)].append((name, build))
        named = {build.dockerfile for claims in self._declared.values() for _, build in claims}
        self._guessed: dict[str, list[str]] = defaultdict(list)
        for file in (file for file in known.dockerfiles if file.path not in named):
            for name in _likely_names(known, file.path) - set(map(name_of, self._pulled)):
                self._guessed[name].append(file.path)

    def declared(self, reference: str, used_in: str) -> list[ImageUse]:
        name = plain_name(reference)
        ranked = [(_likeness(name, built), built, build) for built, build in self._declared.get(name_of(name), ())]
        # `nginx` is not the repository's example.com/nginx, if some Dockerfile pulls it.
        needed = max(2 if name in self._pulled else 1, *(rank for rank, _, _ in ranked), 0)
        best = [(built, build) for rank, built, build in ranked if rank == needed]
        # Two projects may each build an image of one name. Then the one that is beside the user is meant.
        near = [(built, build) for built, build in best if folder_of(build.said_in) == folder_of(used_in)]
        return [
            ImageUse(build.dockerfile or built, build.context, f"{reference}, which {build.said_in} builds from it")
            for built, build in near or best
        ]

    def meant(self, reference: str, used_in: str) -> list[ImageUse]:
        name, evidence = name_of(image_name(reference)).lower(), f"{reference}, which is matched by its name alone"
        at_root = self._guessed.get(ROOT, []) if image_name(reference) not in self._pulled else []
        return (
            self.declared(reference, used_in)
            or [ImageUse(path, None, evidence) for path in self._guessed.get(name, [])]
            or [ImageUse(path, None, evidence, if_repository_is=name) for path in at_root]
        )
