"""Resolves an include by its file's folder, then by the build's include folders, then by a unique suffix."""

import re
from collections import defaultdict
from typing import TypedDict

from codegenie import sdk
from codegenie.languages.c.include_folders import include_folders
from codegenie.languages.graph import NOT_FOUND, Files, Graph, Package, Resolution, Unknown, one_of
from codegenie.sdk import paths
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import ROOT, ancestors, folder_of, join, name_of

_SYSTEM = re.compile(
    r"""(?x) [^./]+ | (?:sys|arpa|net|netinet|linux|asm|bits|mach)/.+ | (?: assert | complex | ctype | dirent | dlfcn | errno | fcntl
    | fenv | float | inttypes | limits | locale | malloc | math | memory | netdb | poll | pthread | sched | semaphore | setjmp | signal
    | std\w+ | strings? | threads | time | unistd | wchar | wctype | windows ) \.h"""
)


class CFile(TypedDict):
    includes: list[tuple[str, int]]  # With their quotes or brackets. One that has neither is a macro.
    declares: list[str]  # What a header leaves to another file to define.
    defines: list[str]


class _Resolver:
    def __init__(self, probe: sdk.Probe) -> None:
        self._paths, self._named = frozenset(probe.names), include_folders(probe)
        self._everywhere = sorted({folder for folders in self._named.values() for folder in folders})
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in probe.names:
            self._by_name[name_of(path)].append(path)

    def _within(self, folders: list[str], name: str) -> list[str]:
        return [path for folder in folders if (path := join(folder, name)) and path in self._paths]

    def resolve(self, written: str, user: str) -> Resolution:
        if written[0] not in '"<':
            return Unknown("computed", prefix=prefix_of(paths.nearest(user, self._named) or ROOT))
        name, is_quoted = written[1:-1].replace("\\", "/"), written[0] == '"'
        namesakes = [path for path in self._by_name.get(name_of(name), ()) if path != user]
        is_system = _SYSTEM.fullmatch(name) is not None
        if namesakes:
            own = [[folder_of(user)]] if is_quoted else []
            nearest = (self._named.get(folder, []) for folder in ancestors(user))
            for folders in (*own, *nearest, [ROOT], *([] if is_system else [self._everywhere])):
                if found := [path for path in self._within(folders, name) if path != user]:
                    return one_of(found)
            if (is_quoted or not is_system) and (found := [path for path in namesakes if path.endswith(f"/{name}")]):
                return one_of(found)
        if is_quoted and not is_system and ("/" not in name or name.startswith(".")):
            return NOT_FOUND
        return Package(name if is_system else name.partition("/")[0], standard=is_system)


def _stem(path: str) -> str:
    return name_of(path).rpartition(".")[0]


def link(probe: sdk.Probe, files: dict[str, CFile], graph: Graph) -> None:
    resolver = _Resolver(probe)
    included: dict[str, list[str]] = defaultdict(list)
    for path, file in files.items():
        for written, line in file["includes"]:
            resolution = resolver.resolve(written, path)
            graph.add(path, written.strip('"<>'), line, resolution)
            included[path] += resolution.paths if isinstance(resolution, Files) else ()
    declarers: dict[str, list[str]] = defaultdict(list)
    for path, file in files.items():
        for name in file["declares"]:
            declarers[name].append(path)
    for path, file in files.items():
        headers = {header for header in included[path] if _stem(header) == _stem(path) and not file["declares"]}
        for name in file["defines"]:
            found = declarers.get(name, [])
            headers.update([header for header in found if header in included[path]] or found)
        graph.implementations.update((header, path) for header in headers)
