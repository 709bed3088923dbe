"""Resolves the labels of `load` statements."""

from typing import TypedDict

from codegenie import sdk
from codegenie.languages.graph import NOT_FOUND, Files, Graph, Package, Resolution
from codegenie.sdk.paths import ROOT, ancestors, folder_of, join, name_of, nearest

_ROOT_FILES = ("MODULE.bazel", "REPO.bazel", "WORKSPACE", "WORKSPACE.bazel")


class StarlarkFile(TypedDict):
    loads: list[tuple[str, int]]
    repository_names: list[str]  # What a MODULE.bazel or WORKSPACE calls its own repository.


class _Resolver:
    def __init__(self, names: list[str], files: dict[str, StarlarkFile]) -> None:
        self._paths = frozenset(names)
        self._roots = {folder_of(path) for path in names if name_of(path) in _ROOT_FILES}
        self._packages = {folder_of(path) for path in names if name_of(path) in ("BUILD", "BUILD.bazel")}
        self._named = {
            (name, folder_of(path))
            for path, file in files.items()
            for name in file["repository_names"]
            if name_of(path) in _ROOT_FILES
        }

    def resolve(self, label: str, user: str) -> Resolution:
        repository, is_absolute, rest = label.partition("//")
        if is_absolute and (name := repository.lstrip("@")):
            # A module within another, such as an example, loads from the one around it.
            root = next((folder for folder in ancestors(user) if (name, folder) in self._named), None)
            if root is None:
                return Package(name, standard=name == "bazel_tools")
        elif is_absolute:
            root = nearest(user, self._roots) or ROOT
        else:
            root, rest = (label.startswith(":") and nearest(user, self._packages)) or folder_of(user), label
        path = join(root, rest.replace(":", "/").lstrip("/"))
        return Files((path,)) if path and path in self._paths else NOT_FOUND


def link(probe: sdk.Probe, files: dict[str, StarlarkFile], graph: Graph) -> None:
    resolver = _Resolver(probe.names, files)
    for path, file in files.items():
        for label, line in file["loads"]:
            resolution = resolver.resolve(label, path)
            graph.add(path, label, line, resolution)
            graph.name_module(path, label, resolution)
