"""raw/build-system.json, and the slice `build_system`."""

from collections import Counter
from collections.abc import Container
from typing import Literal, Self

from pydantic import Field

from codegenie_schemas.base import Facts, Model, NamedText, RepoPath, Summary, Verbatim
from codegenie_schemas.slices.manifests import Manager

Tool = Manager | Literal["bazel", "pants", "sbt", "cmake", "make", "meson", "ninja", "rake", "msbuild"]

_MOST_LISTED = 25


class Pin(Model):
    """A version of a tool or runtime, and where it is asked for."""

    name: str
    version: Verbatim
    file: RepoPath
    line: int | None = None


class Project(Model):
    """One tool's build in one folder. Of several in a folder, the main one comes first."""

    path: RepoPath = Field(description="Its folder, where the commands are run.")
    tool: Tool
    file: RepoPath
    pin: Pin | None = Field(default=None, description="The tool's version.")
    commands: NamedText = Field(description="By purpose: install, build, test, lint, typecheck, start.")
    tasks: list[Verbatim] = Field(default_factory=list, description="The scripts or targets that it defines.")
    artifacts: list[RepoPath] = Field(default_factory=list, description="From its folder; `*` stands for any text.")
    runtimes: list[Pin] = Field(default_factory=list)
    workspace: RepoPath | None = Field(default=None, description="The root of the build that it is part of.")


class BazelDependency(Model):
    name: Verbatim
    version: Verbatim | None
    dev: bool
    line: int


class BazelModule(Model):
    path: RepoPath
    name: Verbatim | None
    version: Verbatim | None
    dependencies: list[BazelDependency]


class BazelTarget(Model):
    """raw/bazel-graph.json has more of each."""

    label: Verbatim
    kind: Verbatim
    path: RepoPath
    line: int
    module: RepoPath = Field(description="The folder that its label starts from.")
    srcs: list[Verbatim] = Field(description="The files that it names, from its package.")
    deps: list[Verbatim] = Field(description="Absolute labels.")


class RunnerProject(Model):
    """A project as Nx or Turborepo knows it."""

    tool: Literal["nx", "turborepo"]
    root: RepoPath = Field(description="The folder in which the tool is run.")
    launcher: str
    path: RepoPath
    name: Verbatim
    tasks: list[Verbatim]
    inputs: list[RepoPath] = Field(description="Globs of the files outside it that are declared to bear on it.")


class ProjectOverview(Model):
    path: RepoPath
    tool: Tool
    commands: NamedText
    runtimes: NamedText


class BazelOverview(Model):
    modules: list[Verbatim]
    target_count: int
    target_kinds: dict[str, int]


class BuildSystem(Summary):
    """The fields up to `runtimes` are the root project's. They are empty if the root has no build."""

    tool: Tool | None = None
    version: Verbatim | None = None
    commands: NamedText = Field(default_factory=dict)
    artifacts: list[RepoPath] = Field(default_factory=list)
    runtimes: NamedText = Field(default_factory=dict)
    project_count: int
    tools: dict[Tool, int]
    projects: list[ProjectOverview] = Field(description="The others that are nearest to the root.")
    bazel: BazelOverview | None


def _versions(pins: list[Pin]) -> dict[str, str]:
    return {pin.name: pin.version for pin in reversed(pins)}  # The first of a name is the most exact.


class BuildFacts(Facts):
    projects: list[Project]
    bazel_modules: list[BazelModule]
    bazel_targets: list[BazelTarget]
    runner_projects: list[RunnerProject] = Field(default_factory=list)

    def _bazel(self) -> BazelOverview | None:
        if not self.bazel_modules and not self.bazel_targets:
            return None
        return BazelOverview(
            modules=[module.name or module.path for module in self.bazel_modules],
            target_count=len(self.bazel_targets),
            target_kinds=dict(Counter(target.kind for target in self.bazel_targets).most_common(_MOST_LISTED)),
        )

    def summary(self) -> BuildSystem:
        root = next((project for project in self.projects if project.path == "."), None)
        others = [project for project in self.projects if project is not root]
        others.sort(key=lambda project: (project.path != ".", project.path.count("/")))
        return BuildSystem(
            tool=root.tool if root else None,
            version=root.pin.version if root and root.pin else None,
            commands=root.commands if root else {},
            artifacts=root.artifacts if root else [],
            runtimes=_versions(root.runtimes) if root else {},
            project_count=len(self.projects),
            tools=dict(Counter(project.tool for project in self.projects).most_common()),
            projects=[
                ProjectOverview(
                    path=other.path, tool=other.tool, commands=other.commands, runtimes=_versions(other.runtimes)
                )
                for other in others[:_MOST_LISTED]
            ],
            bazel=self._bazel(),
        )

    def within(self, paths: Container[str]) -> Self:
        projects = [project for project in self.projects if project.file in paths]
        return super().within(paths).model_copy(update={"projects": projects})


FACTS = BuildFacts
