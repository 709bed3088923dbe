"""raw/deployment.json, and the slice `deployment`.

A part of a value that only a run could tell is written as `${…}`.
"""

from collections import Counter, defaultdict
from collections.abc import Container as PathSet
from typing import Literal, Self

from pydantic import Field

from codegenie_schemas.base import Facts, Model, NamedText, RepoPath, Summary, Verbatim

Source = Literal["kubernetes", "helm", "kustomize", "compose", "ecs", "nomad", "terraform", "pulumi", "cdk"]
Origin = Literal["literal", "secret", "config_map", "file", "platform", "caller"]
LinkKind = Literal["ingress", "gateway_api", "istio", "linkerd", "consul"]

_MOST_PER_WORKLOAD = 4


class Place(Model):
    path: RepoPath
    line: int | None = None


class Variable(Model):
    name: Verbatim
    value: str | None = None
    origin: Origin = Field(default="literal", description="`caller`: whoever deploys it passes it on.")
    reference: Verbatim | None = Field(default=None, description="Where it is read from, such as SECRET/KEY.")
    set_at: Place | None = None


class HealthCheck(Model):
    kind: Literal["liveness", "readiness", "startup", "health"]
    action: Literal["http", "tcp", "grpc", "exec"]
    target: str | None = Field(default=None, description="The URL path or the command.")
    port: int | None = None


class Execution(Model):
    """A command that the platform runs in a container. `arguments` follow the image's entrypoint, if it has one."""

    kind: Literal["entrypoint", "arguments", "healthcheck", "hook"]
    command: list[str] = Field(description="With the shell in front, where the platform puts one there.")
    set_at: Place | None = None


class Container(Model):
    name: Verbatim
    image: Verbatim | None = Field(description="As it would be rendered. Null if none is named.")
    image_set_at: Place | None = None
    dockerfile: RepoPath | None = Field(default=None, description="Where the definition itself builds the image.")
    context: RepoPath | None = None
    init: bool = False
    command: list[str] = Field(default_factory=list)
    ports: list[int] = Field(default_factory=list, description="The container's side.")
    env: list[Verbatim] = Field(default_factory=list, description="The names of `variables`.")
    variables: list[Variable] = Field(default_factory=list)
    env_from: list[Verbatim] = Field(default_factory=list, description="config_map:NAME, secret:NAME or file:PATH.")
    health_checks: list[HealthCheck] = Field(default_factory=list)
    executions: list[Execution] = Field(default_factory=list)
    resources: dict[str, str] = Field(default_factory=dict, description="By keys such as `limits.cpu`.")
    security: NamedText = Field(default_factory=dict, description="In the platform's words, the pod's included.")
    mounts: list[RepoPath] = Field(default_factory=list, description="Paths in the container.")


class Volume(Model):
    name: Verbatim
    kind: str
    source: Verbatim | None = None


class Override(Model):
    """A Helm workload as a further values file changes it."""

    environment: str
    path: RepoPath
    replicas: int | None
    containers: list[Container]


class Workload(Model):
    path: RepoPath = Field(description="The manifest, Chart.yaml or kustomization file.")
    source: Source
    kind: str
    name: Verbatim
    defined_at: Place = Field(description="The manifest or template.")
    inputs: list[RepoPath] = Field(default_factory=list, description="Values files, bases and patches that shape it.")
    namespace: str | None = None
    environment: str | None = Field(default=None, description="What its overlay, folder or file is named after.")
    replicas: int | None = None
    schedule: str | None = None
    service_account: str | None = None
    labels: NamedText = Field(default_factory=dict, description="Those of its pods.")
    aliases: list[Verbatim] = Field(default_factory=list, description="Other host names by which it is reached.")
    depends_on: list[Verbatim] = Field(default_factory=list)
    containers: list[Container]
    volumes: list[Volume] = Field(default_factory=list)
    overrides: list[Override] = Field(default_factory=list)
    uses: list[Verbatim] = Field(default_factory=list, description="The objects that its pods name, as KIND/NAME.")

    @property
    def plain_name(self) -> str:
        """Without the stand-in for a Helm release's name. Answers and summaries know it by this."""
        return self.name.removeprefix("release-name-")


class Attachment(Model):
    """A Kubernetes object that is no workload, but may bear on one."""

    path: RepoPath
    source: Source
    kind: str
    name: Verbatim
    namespace: str | None = None
    files: list[RepoPath] = Field(description="Those that it is made from.")
    selector: NamedText = Field(default_factory=dict, description="The labels of the pods that it is for.")
    targets: list[Verbatim] = Field(default_factory=list, description="What it scales or routes to, as KIND/NAME.")


class Service(Model):
    """A Kubernetes Service."""

    path: RepoPath
    name: Verbatim
    defined_at: Place
    namespace: str | None = None
    type: str
    ports: list[int]
    selector: NamedText
    external_name: Verbatim | None = None


class ConfigMap(Model):
    path: RepoPath
    name: Verbatim
    defined_at: Place
    environment: str | None = None
    variables: list[Variable] = Field(description="An entry of several lines is a file, and has no value here.")


class Link(Model):
    """A route or a permission between two services, which an ingress or a service mesh declares."""

    path: RepoPath
    line: int | None
    kind: LinkKind
    declared_by: Verbatim = Field(description="KIND/NAME of the object.")
    caller: Verbatim | None = Field(description="Null if it only says that the callee exists outside.")
    callee: Verbatim
    caller_is_gateway: bool = False


class ImageBuild(Model):
    """Which Dockerfile makes which image names."""

    path: RepoPath
    line: int | None
    source: Literal["compose", "skaffold", "bake", "ci"]
    name: Verbatim = Field(description="The service, artifact, target or job.")
    images: list[Verbatim]
    dockerfile: RepoPath | None = Field(description="Null if it is not known, or if the builder uses none.")
    context: RepoPath | None
    target: str | None = None
    contexts: dict[Verbatim, RepoPath] = Field(default_factory=dict, description="The named build contexts.")
    arguments: dict[str, str] = Field(default_factory=dict, description="Those that may choose what is copied.")


class Chart(Model):
    path: RepoPath
    name: Verbatim
    version: str | None
    app_version: str | None
    values_files: list[RepoPath]
    dependencies: list[Verbatim]


class Stack(Model):
    """A Terraform module, Pulumi project or CDK app."""

    path: RepoPath = Field(description="The module's folder, or Pulumi.yaml or cdk.json.")
    source: Literal["terraform", "pulumi", "cdk"]
    name: str | None = None
    runtime: str | None = Field(default=None, description="Pulumi's runtime, or the command of the CDK app.")
    providers: list[str] = Field(default_factory=list)
    backend: str | None = None
    modules: list[Verbatim] = Field(default_factory=list)
    environments: list[str] = Field(default_factory=list)
    resource_counts: dict[str, int] = Field(default_factory=dict)


class RequiredInput(Model):
    """A value without a default, which whoever deploys must give."""

    path: RepoPath
    line: int | None
    source: Source
    name: Verbatim


class WorkloadBrief(Model):
    """All the definitions of one name."""

    name: Verbatim
    scope: RepoPath | None = Field(description="The folder of its compose project, whose names are its own.")
    kinds: list[str]
    sources: list[Source]
    definition_count: int
    paths: list[RepoPath] = Field(description="The first few, as for `images` and `dockerfiles`.")
    images: list[Verbatim]
    dockerfiles: list[RepoPath]
    ports: list[int]
    has_health_check: bool


class StackBrief(Model):
    path: RepoPath
    source: Source
    providers: list[str]
    resource_count: int


class Deployment(Summary):
    workload_counts: dict[Source, int]
    environments: list[str]
    workloads: list[WorkloadBrief]
    charts: list[RepoPath]
    stacks: list[StackBrief]


def image_name(image: str) -> str:
    """An image reference without its tag and digest."""
    folder, slash, last = image.partition("@")[0].rpartition("/")
    return folder + slash + last.partition(":")[0]


def _brief(scope: str, name: str, workloads: list[Workload], dockerfiles: dict[str, set[str]]) -> WorkloadBrief:
    containers = [container for workload in workloads for container in workload.containers if not container.init]
    images = sorted({container.image for container in containers if container.image})
    built = {container.dockerfile for container in containers if container.dockerfile}
    built.update(path for image in images for path in dockerfiles.get(image_name(image), ()))
    paths = sorted({workload.path for workload in workloads}, key=lambda path: (path.count("/"), path))
    return WorkloadBrief(
        name=name,
        scope=scope or None,
        kinds=sorted({workload.kind for workload in workloads}),
        sources=sorted({workload.source for workload in workloads}),
        definition_count=len(workloads),
        paths=paths[:_MOST_PER_WORKLOAD],
        images=images[:_MOST_PER_WORKLOAD],
        dockerfiles=sorted(built)[:_MOST_PER_WORKLOAD],
        ports=sorted({port for container in containers for port in container.ports})[:20],
        has_health_check=any(container.health_checks for container in containers),
    )


class DeploymentFacts(Facts):
    workloads: list[Workload]
    services: list[Service] = Field(default_factory=list)
    config_maps: list[ConfigMap] = Field(default_factory=list)
    attachments: list[Attachment] = Field(default_factory=list)
    links: list[Link] = Field(default_factory=list)
    image_builds: list[ImageBuild] = Field(default_factory=list)
    ci_image_builds: list[ImageBuild] = Field(
        default_factory=list, description="The CI jobs that build an image that is run."
    )
    charts: list[Chart] = Field(default_factory=list)
    stacks: list[Stack] = Field(default_factory=list)
    required_inputs: list[RequiredInput] = Field(default_factory=list)

    def names(self) -> set[str]:
        """What is deployed, by each name under which a setting may refer to it."""
        names = {thing.name for things in (self.services, self.config_maps, self.charts) for thing in things}
        for workload in self.workloads:
            names.update([workload.name, *workload.aliases, *(container.name for container in workload.containers)])
            names.update(filter(None, [workload.namespace, workload.service_account, workload.environment]))
        return names | {name.removeprefix("release-name-") for name in names}

    def _dockerfiles_by_image(self) -> dict[str, set[str]]:
        dockerfiles = defaultdict(set)
        for build in self.image_builds + self.ci_image_builds:
            for image in build.images if build.dockerfile else []:
                dockerfiles[image_name(image)].add(build.dockerfile or "")
        return dockerfiles

    def summary(self) -> Deployment:
        by_name = defaultdict(list)
        for workload in self.workloads:
            scope = (workload.path.rpartition("/")[0] or ".") if workload.source == "compose" else ""
            by_name[scope, workload.plain_name].append(workload)
        environments = {workload.environment for workload in self.workloads if workload.environment}
        environments.update(override.environment for workload in self.workloads for override in workload.overrides)
        environments.update(name for stack in self.stacks for name in stack.environments)
        dockerfiles = self._dockerfiles_by_image()
        return Deployment(
            workload_counts=dict(sorted(Counter(workload.source for workload in self.workloads).items())),
            environments=sorted(environments),
            workloads=[_brief(*key, by_name[key], dockerfiles) for key in sorted(by_name)],
            charts=[chart.path for chart in self.charts],
            stacks=[
                StackBrief(
                    path=stack.path,
                    source=stack.source,
                    providers=stack.providers,
                    resource_count=sum(stack.resource_counts.values()),
                )
                for stack in self.stacks
            ],
        )

    def targets_of(self, dockerfile: str) -> list[str]:
        """The stages that builds of it stop at."""
        builds = (*self.image_builds, *self.ci_image_builds)
        return sorted({build.target.lower() for build in builds if build.dockerfile == dockerfile and build.target})

    def with_workloads(self, whole: Self, wanted: PathSet[tuple[str, str]]) -> Self:
        """A target's share, with those of the `whole` repository's workloads whose name and path are wanted."""
        workloads = [workload for workload in whole.workloads if (workload.name, workload.path) in wanted]
        return self.model_copy(update={"workloads": workloads})

    def within(self, paths: PathSet[str]) -> Self:
        builds = [build for build in self.image_builds if build.path in paths or (build.dockerfile or "") in paths]
        in_ci = [build for build in self.ci_image_builds if (build.dockerfile or "") in paths]
        return super().within(paths).model_copy(update={"image_builds": builds, "ci_image_builds": in_ci})


FACTS = DeploymentFacts
