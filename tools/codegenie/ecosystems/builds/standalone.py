"""The build tools that have no manifest: Make, CMake, Meson, Ninja, Rake, sbt, Pants and MSBuild."""

import re
import shlex
from collections.abc import Callable, Iterator

from codegenie.ecosystems.builds.commands import dotnet_commands, for_tasks, known
from codegenie.ecosystems.builds.pins import Pins
from codegenie.ecosystems.builds.tree import Tree
from codegenie.sdk.paths import ancestors, folder_of, name_of, nearest
from codegenie_schemas.slices.build_system import Pin, Project

_MAKE_DEFINITION = re.compile(r"^define\b.*?(?:^endef\b|\Z)", re.MULTILINE | re.DOTALL)
_MAKE_RULE = re.compile(r"^(?!\t)([^:=#\n]++)::?+(?![:=])([^=#;\n]*+=)?", re.MULTILINE)
_RAKE_TASK = re.compile(r"""^([ \t]*+)(namespace|task|multitask)[ \t(]++:?["']?(\w+(?:[:-]\w+)*)""")
_RAKE_HELPERS = {
    "TestTask": "test",
    "RSpec::Core::RakeTask": "spec",
    "RuboCop::RakeTask": "rubocop",
    "gem_tasks": "build",
}


def _without_comments(text: str) -> str:
    return re.sub(r"(?s:#\[\[.*?(?:\]\]|\Z))|#.*", "", text)


def _unique(names: list[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if re.fullmatch(r"\w[\w./:+-]*", name)]


def _at_least(pin: Pin | None) -> Pin | None:
    return pin.model_copy(update={"version": ">=" + pin.version}) if pin else None


def _make(tree: Tree, path: str) -> Project:
    text = _MAKE_DEFINITION.sub("", tree.text(path).replace("\\\n", " "))
    rules = [found[1] for found in _MAKE_RULE.finditer(text) if not found[2] and "$" not in found[1]]
    targets = _unique(
        [name for rule in rules if not re.match(r"\s*(?:if|else|export|vpath)", rule) for name in rule.split()]
    )
    commands = known(for_tasks("make", targets))
    # With no such target, a bare `make` builds if the first rule makes a file.
    phony = {name for line in re.findall(r"^\.PHONY\s*:(.*)", text, re.MULTILINE) for name in line.split()}
    chores = {*phony, "help", "clean", "install", *(command.split()[1] for command in commands.values())}
    if "build" not in commands and targets and targets[0] not in chores:
        commands = {"build": "make"} | commands
    return Project(path=folder_of(path), tool="make", file=path, commands=commands, tasks=targets)


def _rake(tree: Tree, path: str) -> Project:
    folder, text = folder_of(path), _without_comments(tree.text(path))
    tasks = [task for helper, task in _RAKE_HELPERS.items() if helper in text]
    namespaces: list[tuple[int, str]] = []
    for found in filter(None, map(_RAKE_TASK.match, text.split("\n"))):
        namespaces = [namespace for namespace in namespaces if namespace[0] < len(found[1])]
        if found[2] == "namespace":
            namespaces.append((len(found[1]), found[3]))
        else:
            tasks.append(":".join([*(name for _, name in namespaces), found[3]]))
    return Project(path=folder, tool="rake", file=path, commands=known(for_tasks("rake", tasks)), tasks=_unique(tasks))


def _with_subfolders(tree: Tree, path: str) -> str:
    """The text of a build file and of those of its name below it."""
    below = [namesake for namesake in tree.named(name_of(path)) if folder_of(path) in ancestors(namesake)]
    return "\n".join(_without_comments(tree.text(inner)) for inner in below)


def _cmake(tree: Tree, path: str) -> Project:
    text = _with_subfolders(tree, path)
    if name := re.search(r"""(?i)\bproject\s*\(\s*"?([\w.+-]+)""", _without_comments(tree.text(path))):
        text = text.replace("${PROJECT_NAME}", name[1])
    targets = re.findall(r"""(?i)\badd_(executable|library|custom_target)\s*\(\s*"?([^\s")]+)"?\s*(\w*)""", text)
    own = [(kind.lower(), name) for kind, name, flavour in targets if flavour not in ("IMPORTED", "ALIAS")]
    commands = {"build": "cmake -S . -B build && cmake --build build"}
    if re.search(r"(?i)\b(?:enable_testing|add_test)\s*\(|\binclude\s*\(\s*CTest", text):
        commands["test"] = "ctest --test-dir build"
    return Project(
        path=folder_of(path),
        tool="cmake",
        file=path,
        pin=_at_least(tree.pin("cmake", path, r"(?i)^[ \t]*cmake_minimum_required\s*\(\s*VERSION\s+(\d+(?:\.\d+)*)")),
        commands=commands,
        tasks=_unique([name for _, name in own]),
        artifacts=[f"build/**/{name}" for name in _unique([name for kind, name in own if kind == "executable"])],
    )


def _meson(tree: Tree, path: str) -> Project:
    text = _with_subfolders(tree, path)
    commands = {"build": "meson setup build && meson compile -C build"}
    if re.search(r"(?m)^[ \t]*test\s*\(", text):
        commands["test"] = "meson test -C build"
    return Project(
        path=folder_of(path),
        tool="meson",
        file=path,
        pin=tree.pin("meson", path, r"meson_version\s*:\s*'([^']+)'"),
        commands=commands,
        artifacts=[f"build/**/{name}" for name in _unique(re.findall(r"\bexecutable\s*\(\s*'([^']+)'", text))],
    )


def _ninja(tree: Tree, path: str) -> Project:
    targets = _unique(re.findall(r"(?m)^build +(\S+) *: *phony\b", tree.text(path)))
    pin = _at_least(tree.pin("ninja", path, r"^ninja_required_version\s*=\s*(\S+)"))
    commands = known(for_tasks("ninja", targets)) | {"build": "ninja"}
    return Project(path=folder_of(path), tool="ninja", file=path, pin=pin, commands=commands, tasks=targets)


def _sbt(tree: Tree, path: str) -> Project:
    folder = folder_of(path)
    scala = tree.pin("scala", path, r'^[^/\n]*(?:/ *)?scalaVersion\s*:=\s*"([^"]+)"')
    return Project(
        path=folder,
        tool="sbt",
        file=path,
        pin=tree.pin("sbt", tree.find(folder, "project/build.properties"), r"^[ \t]*sbt\.version\s*=\s*(\S+)"),
        commands={"build": "sbt package", "test": "sbt test"},
        artifacts=["target/**/*.jar"],
        runtimes=[scala] if scala else [],
    )


def _pants(tree: Tree, path: str) -> Project:
    goals = {"build": "package", "test": "test", "lint": "lint", "typecheck": "check"}
    return Project(
        path=folder_of(path),
        tool="pants",
        file=path,
        pin=tree.pin("pants", path, r"""^[ \t]*pants_version\s*=\s*["']([^"']+)"""),
        commands={purpose: f"pants {goal} ::" for purpose, goal in goals.items()},
        artifacts=["dist/*"],
    )


# A tool's files in the order in which it looks for them, and whether one below another is only a part of that build.
_TOOLS: list[tuple[tuple[str, ...], bool, Callable[[Tree, str], Project]]] = [
    (("pants.toml",), False, _pants),
    (("build.sbt",), True, _sbt),
    (("CMakeLists.txt",), True, _cmake),
    (("meson.build",), True, _meson),
    (("GNUmakefile", "makefile", "Makefile"), False, _make),
    (("Rakefile", "rakefile"), False, _rake),
    (("build.ninja",), False, _ninja),
]


def _visual_studio(tree: Tree, pins: Pins, managed: list[Project]) -> Iterator[Project]:
    for path in (path for path in tree.probe.names if path.endswith((".sln", ".slnx", "proj"))):
        folder = folder_of(path)
        below = [project for project in managed if project.tool == "dotnet" and folder in ancestors(project.file)]
        if below and not path.endswith(".vcxproj"):
            commands = known(dotnet_commands(path, any("test" in inner.commands for inner in below)))
            yield Project(path=folder, tool="dotnet", file=path, pin=pins.nearest(folder, "dotnet"), commands=commands)
        else:
            commands = {"build": f"msbuild -restore {shlex.quote(name_of(path))}"}
            yield Project(path=folder, tool="msbuild", file=path, commands=commands)


def projects(tree: Tree, pins: Pins, managed: list[Project]) -> Iterator[Project]:
    for names, nests, read in _TOOLS:
        paths = {folder_of(path): path for path in reversed(tree.named(*names))}
        for folder, path in sorted(paths.items()):
            if not (nests and nearest(folder, paths)):
                with tree.probe.reading(tree.probe.by_path[path]):
                    yield read(tree, path)
    yield from _visual_studio(tree, pins, managed)
