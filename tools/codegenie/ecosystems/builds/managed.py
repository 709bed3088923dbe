"""The projects that a package manager builds. They follow from the manifests."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator

from codegenie.ecosystems.builds.commands import COMMANDS, Unit, known
from codegenie.ecosystems.builds.pins import Pins
from codegenie.ecosystems.builds.tree import Tree, relative
from codegenie.sdk.paths import folder_of, join, name_of, nearest
from codegenie_schemas.slices.build_system import Pin, Project
from codegenie_schemas.slices.manifests import Ecosystem, Manifest, ManifestFacts, Workspace

_RUNTIMES: dict[Ecosystem, tuple[str, ...]] = {
    "npm": ("node", "bun"),
    "pypi": ("python",),
    "go": ("go",),
    "cargo": ("rust",),
    "maven": ("java",),
    "nuget": (),  # global.json pins the SDK, which is the tool.
    "gem": ("ruby",),
    "composer": ("php",),
    "swift": ("swift",),
}
_JAR_PLUGINS = {"application", "groovy", "java", "java-library", "org.jetbrains.kotlin.jvm", "scala"}
# The file that pins a manager, and where the version is in it.
_WRAPPERS = {
    "gradle": ("gradle/wrapper/gradle-wrapper.properties", r"^[ \t]*distributionUrl.*gradle-([^/]+)-(?:bin|all)\.zip"),
    "maven": (".mvn/wrapper/maven-wrapper.properties", r"^[ \t]*distributionUrl.*maven-([^/]+)-bin\."),
    "yarn-berry": (".yarnrc.yml", r"^yarnPath:.*yarn-(\d[^/]*)\.c?js"),
}


class _Projects:
    def __init__(self, tree: Tree, pins: Pins, manifests: list[Manifest]) -> None:
        self._tree, self._pins = tree, pins
        self._roots = {(manifest.manager, manifest.folder): manifest for manifest in reversed(manifests)}
        self._mains: dict[str | None, list[str]] = defaultdict(list)
        modules = {manifest.folder for manifest in manifests if manifest.manager == "go"}
        for path in tree.named("main.go"):
            self._mains[nearest(path, modules)].append(folder_of(path))

    def _pin(self, unit: Unit) -> Pin | None:
        main, name = unit.main, unit.main.manager.partition("-")[0]
        for manifest in [*unit.manifests, *filter(None, [unit.workspace_root])]:
            if manifest.manager_version:
                return Pin(name=name, version=manifest.manager_version, file=manifest.manager_evidence or manifest.path)
        if main.manager in _WRAPPERS:
            file, pattern = _WRAPPERS[main.manager]
            if pin := self._tree.pin(name, self._tree.find_upward(main.folder, file), pattern):
                return pin
        return self._pins.nearest(main.folder, "rust" if name == "cargo" else name)

    def _runtimes(self, unit: Unit) -> list[Pin]:
        names = _RUNTIMES[unit.main.ecosystem]
        pinned = [pin for name in names if (pin := self._pins.nearest(unit.main.folder, name))]
        return pinned + [
            Pin(name=name, version=version, file=manifest.path)
            for manifest in unit.manifests
            for name, version in manifest.engines.items()
            if name in (*names, "dotnet")
        ]

    def _artifacts(self, unit: Unit, builds: bool) -> list[str]:
        main = unit.main
        match main.manager:
            case "cargo":
                target = relative(join(main.workspace or main.folder, "target/debug") or "", main.folder)
                default = [main.name] if main.name and unit.has("src/main.rs") and not main.outputs else []
                return [f"{target}/{name}" for name in [*default, *main.outputs]]
            case "go":
                module = name_of(re.sub(r"/v\d+$", "", main.name or ""))
                return sorted(
                    {module if namesake == main.folder else name_of(namesake) for namesake in self._mains[main.folder]}
                )
            case "gradle" if unit.has_plugin("com.android.application"):
                return ["build/outputs/apk/*/*.apk"]
            case "gradle" if "war" in main.plugins:
                return ["build/libs/*.war"]
            case "gradle" if _JAR_PLUGINS.intersection(main.plugins):
                return ["build/libs/*.jar"]
        if main.ecosystem == "pypi":
            return ["dist/*.whl", "dist/*.tar.gz"] if builds else []
        return main.outputs if builds else []

    def project(self, manifests: list[Manifest]) -> Project:
        manifests.sort(
            key=lambda manifest: (
                not manifest.name,
                manifest.lock.kind == "not_applicable" or manifest.path.endswith(".in"),
                not manifest.path.endswith("requirements.txt"),
            )
        )
        main = manifests[0]
        unit = Unit(self._tree, manifests, self._roots.get((main.manager, main.workspace or "")))
        commands = known(COMMANDS[main.manager](unit))
        is_classic_dotnet = main.path.endswith("proj") and not main.plugins
        return Project(
            path=main.folder,
            tool="msbuild" if is_classic_dotnet else main.manager,
            file=main.path,
            pin=self._pin(unit),
            commands={"build": commands["build"].replace("dotnet build", "msbuild -restore", 1)}
            if is_classic_dotnet
            else commands,
            tasks=list(unit.scripts),
            artifacts=self._artifacts(unit, "build" in commands),
            runtimes=self._runtimes(unit),
            workspace=main.workspace,
        )


def _stand_in(workspace: Workspace, manifests: list[Manifest]) -> Manifest | None:
    """For a workspace whose root has no manifest of its own, such as a lone go.work or settings.gradle."""
    root = folder_of(workspace.path)
    members = [
        manifest for manifest in manifests if manifest.workspace == root and manifest.ecosystem == workspace.ecosystem
    ]
    if not members or any(member.folder == root for member in members) or workspace.tool in ("maven", "nx"):
        return None
    first = members[0]
    return Manifest(path=workspace.path, ecosystem=first.ecosystem, folder=root, manager=first.manager, workspace=root)


def _is_project(manifest: Manifest) -> bool:
    """Not so a file that holds only settings, such as `{"type": "module"}`, nor Nx's own."""
    if name_of(manifest.path) == "project.json":
        return False
    if manifest.ecosystem not in ("npm", "pypi") or manifest.manager_evidence or manifest.path.endswith(".txt"):
        return True
    return bool(manifest.name or manifest.dependencies or manifest.scripts or manifest.plugins or manifest.workspace)


def projects(tree: Tree, pins: Pins, facts: ManifestFacts) -> Iterator[Project]:
    stand_ins = [manifest for workspace in facts.workspaces if (manifest := _stand_in(workspace, facts.manifests))]
    units: dict[tuple[str, str], list[Manifest]] = defaultdict(list)
    for manifest in filter(_is_project, facts.manifests + stand_ins):
        units[manifest.folder, manifest.manager].append(manifest)
    maker = _Projects(tree, pins, facts.manifests)
    for project in map(maker.project, units.values()):
        if name_of(project.file) == "go.work":  # There `./...` matches nothing, unless the root is a module.
            members = next(workspace.members for workspace in facts.workspaces if workspace.path == project.file)
            patterns = shlex.join(f"./{relative(member, project.path)}/..." for member in members)
            commands = {purpose: command.replace("./...", patterns) for purpose, command in project.commands.items()}
            yield project.model_copy(update={"commands": commands})
        else:
            yield project
