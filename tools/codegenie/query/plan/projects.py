"""The projects that a change reaches, and the commands that install, build and lint them."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from codegenie.query.graph import Edge, Walk
from codegenie.query.impact.nodes import Node
from codegenie.query.impact.trace import Impact
from codegenie.query.plan.check import Check, check
from codegenie.query.snapshot import with_folders
from codegenie_schemas.slices.build_system import BuildFacts, Project

_ECOSYSTEMS = {
    "npm": "npm pnpm yarn-classic yarn-berry bun",
    "pypi": "pip pipenv poetry pdm uv hatch",
    "maven": "maven gradle sbt",
    "nuget": "dotnet msbuild",
    "gem": "bundler rake",
    "go": "go",
    "cargo": "cargo",
    "composer": "composer",
    "swift": "swiftpm",
}
_ECOSYSTEM_OF_TOOL = {tool: ecosystem for ecosystem, tools in _ECOSYSTEMS.items() for tool in tools.split()}


class Projects:
    def __init__(self, impact: Impact) -> None:
        self._impact, self._layout = impact, impact.layout
        builds = impact.snapshot.index.facts(BuildFacts)
        self._by_folder: dict[str, list[Project]] = defaultdict(list)
        for project in builds.projects if builds else ():
            self._by_folder[project.path].append(project)
        self._runners = {project.path: project for project in (builds.runner_projects if builds else ())}

    def by_task_runner(self, folder: str, task: str) -> tuple[str, str] | None:
        """The command by which Nx or Turborepo runs a project's task, and the folder for it."""
        project = self._runners.get(folder)
        if project is None or task not in project.tasks:
            return None
        if project.tool == "nx":
            return f"{project.launcher} nx run {shlex.quote(f'{project.name}:{task}')}", project.root
        return f"{project.launcher} turbo run {shlex.quote(task)} --filter={shlex.quote(project.name)}", project.root

    def _of_file(self, file: str) -> Project | None:
        """The nearest that is of the file's own ecosystem, since one folder may hold projects of several."""
        ecosystem = self._layout.ecosystem_of(file)
        for folder in list(with_folders(file))[1:]:
            for project in self._by_folder.get(folder, ()):
                tools = _ECOSYSTEM_OF_TOOL.get(project.tool)
                if project.tool != "bazel" and (
                    tools == ecosystem or (ecosystem is None and folder in self._layout.packages)
                ):
                    return project
        return None

    def _only_locks_another_ecosystem(self, package: Node) -> bool:
        """Such as a `uv.lock` beside the `package.json` that names the folder's package."""
        own = self._layout.ecosystem_of(self._layout.packages[package.path].manifest or "")
        inputs = (self._layout.package_inputs.get(file, {}) for file in self._impact.changed)
        return all(governed.get(package.path, own) != own for governed in inputs)

    def _affected(self) -> list[Project]:
        impact, layout = self._impact, self._layout
        files = [node.path for node in impact.of("file", "test") if not impact.targets.explains(node.path)]
        files = [file for file in files if layout.role_of(file) not in ("document", "delivery")]
        files += [
            layout.packages[node.path].manifest or ""
            for node in impact.walk.steps
            if node.kind == "all_code" and node.path and not self._only_locks_another_ecosystem(node)
        ]
        one_a_folder = {(file.rpartition("/")[0], layout.ecosystem_of(file)): file for file in files}
        if impact.of("target"):
            one_a_folder = {key: file for key, file in one_a_folder.items() if file not in layout.package_inputs}
        return list({id(project): project for project in map(self._of_file, one_a_folder.values()) if project}.values())

    def _producers(self, folder: str) -> list[str]:
        return self._impact.snapshot.index.column(
            "SELECT DISTINCT producer FROM dependencies WHERE consumer = ?", folder
        )

    def _with_what_they_need(self, projects: list[Project]) -> list[Project]:
        """In dependency order. npm's managers, unlike the others, do not build a package's dependencies for it."""
        nodes = (project.path for project in projects if _ECOSYSTEM_OF_TOOL.get(project.tool) == "npm")
        needed = Walk(
            (Edge(path) for path in nodes if path not in self._runners), lambda path: map(Edge, self._producers(path))
        )
        more = (found for path in needed.steps for found in self._by_folder.get(path, ()))
        projects = [
            *projects,
            *(found for found in more if _ECOSYSTEM_OF_TOOL.get(found.tool) == "npm" and found not in projects),
        ]
        order = {
            folder: position for position, folder in enumerate(self._in_order(project.path for project in projects))
        }
        return sorted(projects, key=lambda project: order[project.path])

    def _in_order(self, folders: Iterable[str]) -> list[str]:
        needs = {folder: sorted(self._producers(folder)) for folder in sorted(folders)}
        while True:
            try:
                return list(TopologicalSorter(needs).static_order())
            except CycleError as cycle:
                needed, needing = cycle.args[1][:2]
                needs[needing].remove(needed)

    def _name(self, project: Project) -> str:
        package = self._layout.packages.get(project.path)
        return package.name if package else project.path

    def _command(self, project: Project, purpose: str) -> tuple[str, str] | None:
        if purpose == "install":
            at_root = self._by_folder.get(project.workspace or "", ())
            project = next(
                (root for root in at_root if root.tool == project.tool and purpose in root.commands), project
            )
        command = project.commands.get(purpose)
        if purpose == "build" and _ECOSYSTEM_OF_TOOL.get(project.tool) == "pypi":
            return None  # It makes a wheel, which no test needs.
        script = command.partition(" run ")[2] if command else purpose
        return self.by_task_runner(project.path, script) or ((command, project.path) if command else None)

    def checks(self) -> Iterator[Check]:
        affected = self._affected()
        covers: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        for project in self._with_what_they_need(affected):
            # A workspace's root mostly has scripts that do the same to every member.
            is_root = project.workspace == project.path and any(
                other.workspace == project.path != other.path for other in affected
            )
            purposes = ("install", "build", "typecheck", "lint") if project in affected else ("build",)
            for purpose in purposes[:1] if is_root else purposes:
                if found := self._command(project, purpose):
                    covers[purpose, *found].append(self._name(project))
        for node in self._impact.of("package"):
            for purpose in ("build", "typecheck", "lint") if node.path not in self._by_folder else ():
                if found := self.by_task_runner(node.path, purpose):
                    covers[purpose, *found].append(node.name)
        return (check(*key, names) for key, names in covers.items())
