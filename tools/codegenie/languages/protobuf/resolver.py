"""Resolves the imports of `.proto` files, and leads the code that is generated from each back to it."""

import re
from collections import defaultdict
from typing import TypedDict

from codegenie import sdk
from codegenie.languages.graph import NOT_FOUND, Graph, Package, Resolution, one_of
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import ancestors, folder_of, name_of, nearest
from codegenie.syntax.languages import family_of

# How the usual plugins name what they write, be it as a file or as a module.
_GENERATED = re.compile(
    r"([\w-]+?)(?:_pb2(?:_grpc)?|_(?:grpc_web_|grpc_|services_)?pb|_connect(?:web|query)?|(?:_grpc|\.grpc|_vtproto)?\.pb(?:\.\w+)?|\.connect)"
    r"(?:\.d)?(?:\.(?:go|py|pyi|[cm]?[jt]s|rb|h|cc|c))?"
)
_MANIFESTS = re.compile(
    r"package\.json|go\.mod|pyproject\.toml|requirements\.txt|pom\.xml|build\.gradle.*|Cargo\.toml|.*\.csproj"
)


class ProtoFile(TypedDict):
    imports: list[tuple[str, int]]
    packages: list[str]  # Its own, and those that its options give the generated code.


class _Protos:
    def __init__(self, names: list[str], files: dict[str, ProtoFile]) -> None:
        self._projects = {folder_of(name) for name in names if _MANIFESTS.fullmatch(name_of(name))}
        self.by_stem: dict[str, list[str]] = defaultdict(list)
        self.by_package: dict[str, list[str]] = defaultdict(list)
        for path, file in files.items():
            self.by_stem[name_of(path).rpartition(".")[0]].append(path)
            for package in set(file["packages"]):
                self.by_package[package].append(path)

    def nearest(self, paths: list[str], user: str) -> list[str]:
        """Of several copies: one beside the user, else those in its project, else those in no other's."""
        project, above = nearest(user, self._projects), {None, *ancestors(user)}
        beside = [path for path in paths if folder_of(path) == folder_of(user)]
        own = [path for path in paths if project and nearest(path, self._projects) == project]
        return beside or own or [path for path in paths if nearest(path, self._projects) in above] or paths

    def imported(self, name: str, user: str) -> Resolution:
        paths = [
            path for path in self.by_stem.get(name_of(name).rpartition(".")[0], ()) if f"/{path}".endswith(f"/{name}")
        ]
        for folder in ancestors(user):
            if (path := prefix_of(folder) + name) in paths:
                return one_of([path])
        if paths or "/" not in name:
            return one_of(self.nearest(paths, user)) if paths else NOT_FOUND
        return Package(folder_of(name), standard=name.startswith("google/protobuf/"))

    def source_of(self, generated: str, stated: str | None) -> list[str]:
        """The files that a generated file or module may come from. `stated` is what its header says."""
        found = _GENERATED.fullmatch(name_of(generated))
        stem = name_of(stated).rpartition(".")[0] if stated else found and found[1]
        paths = self.by_stem.get(stem or "", [])
        return [path for path in paths if stated and f"/{path}".endswith(f"/{stated}")] or paths


def link(probe: sdk.Probe, files: dict[str, ProtoFile], graph: Graph) -> None:
    protos = _Protos(probe.names, files)
    for path, file in files.items():
        for name, line in file["imports"]:
            graph.add(path, name, line, protos.imported(name, path))


def link_last(probe: sdk.Probe, files: dict[str, ProtoFile], graph: Graph) -> None:
    """Generated code depends on its source, and so does whatever imports generated code that is not checked in."""
    protos, headers = _Protos(probe.names, files), probe.stream("generated", concerns=lambda _: False)
    for path in probe.names:
        stated = headers.get(path, {}).get("source") or ""
        if paths := protos.source_of(path, stated if stated.endswith(".proto") else None):
            graph.add(path, stated or name_of(paths[0]), 1, one_of(protos.nearest(paths, path)))
    for user, specifier, line, is_package in list(graph.outside):
        if user in files:
            continue
        by_dots = family_of(user) in ("python", "jvm", "dotnet", "php")
        if paths := protos.source_of(specifier.replace(".", "/") if by_dots else specifier, None):
            graph.add(user, specifier, line, one_of(protos.nearest(paths, user)))
        elif family_of(user) in ("jvm", "dotnet", "php") or (family_of(user) == "go" and not is_package):
            names = specifier.split(".")
            packages = (".".join(names[:end]) for end in range(len(names), 0, -1)) if by_dots else [specifier]
            paths = next((protos.by_package[package] for package in packages if package in protos.by_package), [])
            for name in sorted({*map(name_of, paths)}):
                copies = [path for path in paths if name_of(path) == name]
                graph.add(user, specifier, line, one_of(protos.nearest(copies, user)))
