"""A Bazel module's folder: its packages, its files, and the other repositories that lie beside it."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from codegenie import sdk
from codegenie.ecosystems.bazel.labels import Label
from codegenie.sdk.paths import ROOT, folder_of, join, name_of, nearest
from codegenie.syntax import python_literals
from codegenie.syntax.python_literals import Literals, callee, keywords

ROOT_FILES = ("WORKSPACE", "WORKSPACE.bazel", "MODULE.bazel")
_SETTINGS = re.compile(
    r"WORKSPACE(?:\.\w+)?|(?:.+\.)?MODULE\.bazel|REPO\.bazel|.*\.bazelrc|\.bazel(?:version|ignore|iskrc)"
)


def syntax_of(file: sdk.SourceFile) -> ast.Module:
    return file.parse(lambda text: python_literals.parse(text, "Starlark"))


def strings_in(node: ast.AST) -> Iterator[str]:
    return (part.value for part in ast.walk(node) if isinstance(part, ast.Constant) and isinstance(part.value, str))


class Module:
    """`names` are its files, from its root, without those of the modules inside it."""

    def __init__(self, probe: sdk.Probe, root: str, names: list[str]) -> None:
        self.probe, self.root = probe, root
        ignored = tuple(f"{line.strip().strip('/')}/" for line in self.text(".bazelignore").split("\n"))
        names = [name for name in names if not name.startswith(ignored)]
        self.files = set(names)
        # Where a folder has both, Bazel reads BUILD.bazel, which sorts last.
        self.build_files = {
            name.rpartition("/")[0]: name for name in names if name_of(name) in ("BUILD", "BUILD.bazel")
        }
        self.package_files: dict[str, list[str]] = defaultdict(list)
        folders = {package or ROOT for package in self.build_files}
        for name in names:
            if folder := nearest(name, folders):
                self.package_files["" if folder == ROOT else folder].append(name.removeprefix(f"{folder}/"))
        self.settings = [name for name in names if _SETTINGS.fullmatch(name) or name.endswith(".bazelrc")]
        self.repositories = {"": root} | dict(self._local_repositories())
        """The folder of each repository that it names, where that is inside this one."""

    def path(self, name: str) -> str:
        return name if self.root == ROOT else f"{self.root}/{name}"

    def source(self, name: str) -> sdk.SourceFile | None:
        return self.probe.by_path.get(self.path(name))

    @cached_property
    def npm_manifests(self) -> dict[str, sdk.Node]:
        """The package.json of each of its packages that has one."""
        found = {}
        for package in self.build_files:
            if file := self.source(f"{package}/package.json".lstrip("/")):
                with self.probe.reading(file):
                    found[package] = file.json()
        return found

    def text(self, name: str) -> str:
        if file := self.source(name):
            with self.probe.reading(file):
                return file.text()
        return ""

    def _calls(self) -> Iterator[tuple[str, Mapping[str, str | None]]]:
        for file in filter(None, map(self.source, ROOT_FILES)):
            with self.probe.reading(file):
                tree = syntax_of(file)
                literals = Literals(tree)
                for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
                    yield callee(call), {key: literals.text(value) for key, value in keywords(call).items()}

    def _local_repositories(self) -> Iterator[tuple[str, str]]:
        calls = list(self._calls())
        renamed = {given.get("name"): given.get("repo_name") for function, given in calls if function == "bazel_dep"}
        for function, given in calls:
            name = given.get("module_name") or given.get("name")
            if function in ("module", "workspace") and name:
                yield given.get("repo_name") or name, self.root
            folder = join(self.root, given.get("path") or "/")
            if function in ("local_path_override", "local_repository") and name and folder:
                yield renamed.get(name) or name, folder


def file_name(label: Label) -> str:
    """From its module's root."""
    return f"{label.package}/{label.name}" if label.package else label.name


def find_modules(probe: sdk.Probe) -> dict[str, Module]:
    """By their folders."""
    roots = {folder_of(path) for path in probe.names if name_of(path) in ROOT_FILES}
    names: dict[str, list[str]] = {root: [] for root in sorted(roots)}
    for path in probe.names:
        if root := nearest(path, roots):
            names[root].append(path.removeprefix(f"{root}/"))
    return {root: Module(probe, root, inside) for root, inside in names.items()}
