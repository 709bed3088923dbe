"""Joins Dockerfiles, builds, workloads and services: what goes into each image, and what runs it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from codegenie import sdk
from codegenie.query.blast.route import Caller, Image, Input, Route, Runs, Workload
from codegenie.query.index.gathered import Gathered
from codegenie.query.index.jobs import VARIABLE, describe_jobs
from codegenie_schemas.slices import deployment
from codegenie_schemas.slices.ci import CiFacts
from codegenie_schemas.slices.deployment import DeploymentFacts, image_name
from codegenie_schemas.slices.dockerfile import Dockerfile, DockerfileFacts
from codegenie_schemas.slices.service_topology import ServiceTopologyFacts

_NOT_A_PATH = re.compile(r"<<|\w+://|git@")
# In a usual output folder, an archive, or with no extension, as a compiled program has none.
_BUILD_OUTPUT = re.compile(
    r"(?:^|/)(?:dist|build|target|out|bin|lib|publish|\.next|\.output)(?:/|$)|\.(?:[jwe]ar|whl|tgz|dll)$|(?:^|/)[a-z][\w-]*/?$"
)
# Folders that hold a project's Dockerfile or sources, and say nothing of its name.
_GENERIC_FOLDERS = {"src", "docker", ".docker", "build", "deploy", "container", "containers", "image", "images"}


class _Build(NamedTuple):
    """What some file says of how an image is built."""

    dockerfile: str | None
    context: str | None
    names: list[str]
    said_in: str


def _builds(gathered: Gathered) -> Iterator[_Build]:
    if deployed := gathered.facts(DeploymentFacts):
        yield from (_Build(b.dockerfile, b.context, b.images, b.path) for b in deployed.image_builds)
        for workload in deployed.workloads:
            yield from (_Build(c.dockerfile, c.context, [], workload.path) for c in workload.containers if c.dockerfile)
    if ci := gathered.facts(CiFacts):
        for job in (job for pipeline in ci.pipelines for job in pipeline.jobs):
            yield from (_Build(b.dockerfile, b.context, b.tags, job.defined_in) for b in job.image_builds)


def _sources(dockerfile: Dockerfile) -> Iterator[tuple[str, int]]:
    """What it takes from the build context, with each unknown variable as a wildcard."""
    for stage in dockerfile.stages:
        written = [(source, copy.line) for copy in stage.copy_ if copy.from_ is None for source in copy.sources]
        for step in stage.run_steps:
            for mount in step.mounts:
                options = {key: value for key, _, value in (option.partition("=") for option in mount.split(","))}
                if options.get("type", "bind") == "bind" and "from" not in options:
                    written.append((options.get("source") or options.get("src") or ".", step.line))
        yield from (
            (VARIABLE.sub("*", text).lstrip("/"), line) for text, line in written if not _NOT_A_PATH.match(text)
        )


def _likely_context(gathered: Gathered, dockerfile: Dockerfile) -> str:
    """The nearest folder, from the Dockerfile's upward, in which most of its sources are found."""
    sources = {source for source, _ in _sources(dockerfile)}
    folders = list(sdk.ancestors(dockerfile.path))
    if sdk.name_of(folders[0]) in _GENERIC_FOLDERS - {"src"} and folders[0] not in gathered.packages:
        folders[:2] = reversed(folders[:2])  # `COPY . .` in docker/Dockerfile means the project.
    return max(folders, key=lambda folder: sum(bool(gathered.existing(sdk.join(folder, s) or "")) for s in sources))


def _inputs(gathered: Gathered, dockerfile: Dockerfile, context: str) -> Iterator[Input]:
    for source, line in _sources(dockerfile):
        if pattern := sdk.join(context, source):
            yield Input(pattern, line)
            is_output = _BUILD_OUTPUT.search(source) and not gathered.existing(pattern)
            if is_output and (package := sdk.nearest(pattern, gathered.packages)):
                yield Input(pattern, line, built_by=package)


def _own_names(gathered: Gathered, dockerfile: str) -> set[str]:
    """What an image would be called: after the `api` of `Dockerfile.api`, or else its folder or its package."""
    if variant := re.sub(r"(?i)[._-]?(docker|container)file[._-]?", "", sdk.name_of(dockerfile)):
        return {variant.lower()}
    folder = next(each for each in sdk.ancestors(dockerfile) if sdk.name_of(each) not in _GENERIC_FOLDERS)
    package = gathered.packages.get(folder)
    names = [gathered.envelope.repo_id if folder == sdk.ROOT else folder, *([package.name] if package else [])]
    return {re.split("[/:]", name)[-1].lower() for name in names}


def _without_registry(name: str) -> str:
    host, _, rest = name.partition("/")
    return rest if "/" in rest and ("." in host or ":" in host) else name


def _likeness(used: str, built: str) -> int:
    """A tool may put a registry in front of a name, an image may be copied to another, and one may be a variable."""
    if used == built:
        return 2
    is_prefixed = used.endswith(f"/{built}") or built.endswith(f"/{used}")
    return int(is_prefixed or _without_registry(used) == _without_registry(built) or "*" in used or "*" in built)


def _plain_name(reference: str) -> str:
    return image_name(VARIABLE.sub("*", reference))


class _Names:
    """Tells which of the repository's images a reference means."""

    def __init__(self, gathered: Gathered, builds: list[_Build], dockerfiles: list[Dockerfile]) -> None:
        self._pulled = {image_name(stage.base_image) for file in dockerfiles for stage in file.stages}
        self._declared: dict[str, list[tuple[str, _Build]]] = defaultdict(list)
        for build in builds:
            for name in map(_plain_name, build.names):
                if "*" not in sdk.name_of(name) and (build.dockerfile or build.context):
                    self._declared[sdk.name_of(name)].append((name, build))
        named = {build.dockerfile for claims in self._declared.values() for _, build in claims}
        self._guessed: dict[str, list[str]] = defaultdict(list)
        for file in (file for file in dockerfiles if file.path not in named):
            for name in _own_names(gathered, file.path) - set(map(sdk.name_of, self._pulled)):
                self._guessed[name].append(file.path)

    def declared(self, reference: str, used_in: str) -> list[Runs]:
        name = _plain_name(reference)
        ranked = [(_likeness(name, built), built, build) for built, build in self._declared.get(sdk.name_of(name), ())]
        # `nginx` is not the repository's example.com/nginx, if some Dockerfile pulls it.
        needed = max(2 if name in self._pulled else 1, *(rank for rank, _, _ in ranked), 0)
        best = [(built, build) for rank, built, build in ranked if rank == needed]
        # Two projects may each build an image of one name. Then the one that is beside the user is meant.
        near = [(built, build) for built, build in best if sdk.folder_of(build.said_in) == sdk.folder_of(used_in)]
        return [
            Runs(build.dockerfile or built, build.context, f"{reference}, which {build.said_in} builds from it")
            for built, build in near or best
        ]

    def meant(self, reference: str, used_in: str) -> list[Runs]:
        guessed = self._guessed.get(sdk.name_of(image_name(reference)).lower(), [])
        by_name = [Runs(path, None, f"{reference}, which is matched by its name alone") for path in guessed]
        return self.declared(reference, used_in) or by_name


def _images(gathered: Gathered, builds: list[_Build], dockerfiles: list[Dockerfile], names: _Names) -> Iterator[Image]:
    for file in dockerfiles:
        contexts = sorted({build.context for build in builds if build.dockerfile == file.path and build.context})
        pulled = {s.base_image for s in file.stages} | {c.from_ for s in file.stages for c in s.copy_ if c.from_}
        pulled -= {stage.name for stage in file.stages}
        bases = {runs.image for each in pulled for runs in names.declared(each, file.path)} - {file.path}
        for context in contexts or [_likely_context(gathered, file)]:
            yield Image(file.path, file.path, context, list(_inputs(gathered, file, context)), sorted(bases))
    for build in builds:  # Jib, ko and buildpacks use no Dockerfile.
        if not build.dockerfile and build.context:
            for name in map(_plain_name, build.names):
                yield Image(name, build.said_in, build.context, [Input(build.context)], [])


def _mounts(gathered: Gathered, workload: deployment.Workload) -> list[str]:
    folder = sdk.folder_of(workload.defined_at.path)
    bound = [sdk.join(folder, volume.name) for volume in workload.volumes if volume.kind == "bind"]
    settings = [
        each.removeprefix("file:") for c in workload.containers for each in c.env_from if each.startswith("file:")
    ]
    return sorted({path for path in (*bound, *settings) if path and gathered.existing(path)})


def _workload(gathered: Gathered, workload: deployment.Workload, names: _Names) -> Workload:
    runs, is_unknown = [], False
    for container in (*workload.containers, *(c for override in workload.overrides for c in override.containers)):
        if container.dockerfile:
            context = gathered.known_folder(container.context)
            runs.append(Runs(container.dockerfile, context, f"the image of {container.dockerfile}", container.name))
        elif container.image:
            runs += [each._replace(container=container.name) for each in names.meant(container.image, workload.path)]
            is_unknown |= "*" in sdk.name_of(_plain_name(container.image))
    files = {workload.path, workload.defined_at.path, *workload.inputs, *(each.path for each in workload.overrides)}
    return Workload(workload.name, workload.path, sorted(files), _mounts(gathered, workload), runs, is_unknown)


def _callers(topology: ServiceTopologyFacts) -> Iterator[Caller]:
    services = {(service.scope, service.name): service for service in topology.services}
    for edge in topology.edges:
        callee, caller = services.get((edge.scope, edge.to)), services.get((edge.scope, edge.from_))
        if callee and caller and edge.from_ != edge.to:
            evidence = edge.evidence[0]
            for workload in callee.workloads:
                said_in = f"{evidence.path}:{evidence.line}" if evidence.line else evidence.path
                yield Caller(caller.name, caller.path, workload.name, workload.path, said_in)


def trace_delivery(gathered: Gathered) -> Route:
    containers, deployed = gathered.facts(DockerfileFacts), gathered.facts(DeploymentFacts)
    topology = gathered.facts(ServiceTopologyFacts)
    dockerfiles = containers.dockerfiles if containers else []
    builds = [build._replace(context=gathered.known_folder(build.context)) for build in _builds(gathered)]
    names = _Names(gathered, builds, dockerfiles)
    return Route(
        images=list(_images(gathered, builds, dockerfiles, names)),
        workloads=[_workload(gathered, workload, names) for workload in deployed.workloads] if deployed else [],
        callers=list(_callers(topology)) if topology else [],
        jobs=list(describe_jobs(gathered)),
    )
