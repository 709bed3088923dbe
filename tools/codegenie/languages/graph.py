"""The three ways in which an import ends, and the graph that collects them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import ancestors
from codegenie_schemas.slices.import_graph import EdgeKind, UnresolvedReason

_STRENGTH = {"type": 0, "dynamic": 1, "value": 2}
_MOST_CANDIDATES = 20


class Files(NamedTuple):
    paths: tuple[str, ...]


class Package(NamedTuple):
    name: str
    standard: bool = False


class Unknown(NamedTuple):
    reason: UnresolvedReason
    candidates: tuple[str, ...] = ()
    prefix: str | None = None


Resolution = Files | Package | Unknown

NOT_FOUND = Unknown("not_found")


def tie(candidates: Iterable[str]) -> Unknown:
    """Lists them and picks none. If they are too many to list, the folder that holds them all is given too."""
    paths = tuple(sorted(set(candidates)))
    if len(paths) <= _MOST_CANDIDATES:
        return Unknown("ambiguous", paths)
    shared = next(folder for folder in map(prefix_of, ancestors(paths[0])) if paths[-1].startswith(folder))
    return Unknown("ambiguous", paths[:_MOST_CANDIDATES], shared)


def one_of(candidates: Iterable[str]) -> Resolution:
    paths = set(candidates)
    return tie(paths) if len(paths) > 1 else Files(tuple(paths)) if paths else NOT_FOUND


class Graph:
    def __init__(self) -> None:
        self._edges: dict[tuple[str, str], tuple[EdgeKind, int]] = {}
        self._external: dict[tuple[str, str], tuple[bool, int]] = {}
        self._unresolved: dict[tuple[str, str], tuple[Unknown, int]] = {}
        self._modules: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
        self.outside: list[tuple[str, str, int, bool]] = []
        """Each import that led to no file, and so may be of generated code: source, specifier, line, whether a package's."""
        self.implementations: set[tuple[str, str]] = set()
        """Each header, with a file that defines what it declares."""

    def name_module(self, source: str, specifier: str, resolution: Resolution) -> None:
        """Tells the linker what a specifier in the file's record means."""
        if not isinstance(resolution, Package):
            self._modules[source].setdefault(specifier, resolution.paths if isinstance(resolution, Files) else ())

    def add(self, source: str, specifier: str, line: int, resolution: Resolution, kind: EdgeKind = "value") -> None:
        if isinstance(resolution, Files):
            for target in resolution.paths:
                if target != source:
                    self._add_edge((source, target), kind, line)
            return
        self.outside.append((source, specifier, line, isinstance(resolution, Package)))
        if isinstance(resolution, Package):
            _, first_line = self._external.get((source, resolution.name), (None, line))
            self._external[source, resolution.name] = resolution.standard, min(line, first_line)
        else:
            self._unresolved.setdefault((source, specifier), (resolution, line))

    def _add_edge(self, pair: tuple[str, str], kind: EdgeKind, line: int) -> None:
        if known := self._edges.get(pair):
            kind, line = max(kind, known[0], key=_STRENGTH.__getitem__), min(line, known[1])
        self._edges[pair] = kind, line

    def lists(self) -> dict[str, Any]:
        """As plain data, since pydantic validates one document much faster than many models."""
        return {
            "edges": [
                {"from": source, "to": target, "kind": kind, "line": line}
                for (source, target), (kind, line) in sorted(self._edges.items())
            ],
            "external": [
                {"from": source, "package": package, "standard": standard, "line": line}
                for (source, package), (standard, line) in sorted(self._external.items())
            ],
            "unresolved": [
                {"from": source, "specifier": specifier, "line": line, **unknown._asdict()}
                for (source, specifier), (unknown, line) in sorted(self._unresolved.items())
            ],
            "implementations": [{"header": header, "path": path} for header, path in sorted(self.implementations)],
            "modules": [
                {"path": path, "specifiers": dict(sorted(named.items()))}
                for path, named in sorted(self._modules.items())
            ],
        }
