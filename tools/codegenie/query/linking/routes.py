"""Puts each route under the prefixes of the routers that it is mounted on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codegenie.languages.records import NEEDS_PACKAGE, Route, Router, joined
from codegenie.query.linking.code import File
from codegenie.query.linking.linker import Linker
from codegenie.query.linking.values import Symbol, symbols_in

_MOST_PREFIXES = 200
_Key = Symbol | tuple[str, str]


class _Mounting(NamedTuple):
    parents: list[_Key]
    prefix: str
    replaces: bool


class Served(NamedTuple):
    file: str
    route: Route
    path: str
    needs: str | None  # The package without which the file serves nothing.


class Routers:
    def __init__(self, linker: Linker, files: Iterable[str]) -> None:
        """`files` are those that have a route or a mount."""
        self._linker = linker
        self._files = [linker.names.file(path) for path in files]
        self._own: dict[_Key, str] = {}
        self._mountings: dict[_Key, list[_Mounting]] = defaultdict(list)
        for file in self._files:
            for mount in file.record.mounts:
                for child in self._keys(file, mount.child):
                    if mount.parent:
                        self._mountings[child].append(
                            _Mounting(self._keys(file, mount.parent), mount.prefix, mount.replaces)
                        )
                    else:
                        self._own[child] = mount.prefix

    def _keys(self, file: File, router: Router) -> list[_Key]:
        if not router.expression:
            return [(file.path, router.variable)] if router.variable else []
        return [*symbols_in(self._linker.named_by(file, router.expression))]

    def _prefixes(self, keys: list[_Key], seen: frozenset[_Key] = frozenset()) -> list[str]:
        prefixes: dict[str, None] = {}
        for key in keys:
            own = self._own.get(key, "")
            mountings = [
                found
                for found in self._mountings.get(key, ())
                if seen.isdisjoint(found.parents) and key not in found.parents
            ]
            for parents, prefix, replaces in mountings or [_Mounting([], "", replaces=False)]:
                for outer in (
                    self._prefixes(parents, seen | {key}) if len(prefixes) < _MOST_PREFIXES and len(seen) < 16 else ()
                ):
                    prefixes[joined(outer, prefix, "" if replaces else own).rstrip("/")] = None
        return list(prefixes) or [""]

    def served(self) -> Iterator[Served]:
        for file in self._files:
            for route in file.record.routes:
                variable = route.router.variable
                needs = variable.removeprefix(NEEDS_PACKAGE) if variable.startswith(NEEDS_PACKAGE) else None
                for prefix in self._prefixes(self._keys(file, route.router)):
                    yield Served(file.path, route, joined(prefix, route.path), needs)
