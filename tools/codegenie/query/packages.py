"""Which of the repository's packages depend on which."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from codegenie.query.answer import Answer, a_few, answer, at_worst_degraded, not_negative, weakest
from codegenie.query.errors import AmbiguousSubject, UnknownSubject
from codegenie.query.protocols import Package
from codegenie.query.snapshot import Snapshot
from codegenie_schemas.confidence import AdapterConfidence, Degraded, Trusted

_CONSUMERS = "SELECT consumer, scope FROM dependencies WHERE producer = ?"
_PRODUCERS = "SELECT producer, scope FROM dependencies WHERE consumer = ?"
# PyPI, NuGet and Composer ignore case, and PyPI also takes `-`, `_` and `.` as one.
_IS_NAMED = "(name = ?1 OR (ecosystem = 'pypi' AND name = ?2) OR (ecosystem IN ('nuget', 'composer') AND lower(name) = lower(?1)))"


def _normalized(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _scopes(rows: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    scopes = defaultdict(set)
    for path, scope in rows:
        scopes[path].add(scope)
    return scopes


class IndexedDepGraph:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._index = snapshot, snapshot.index
        self._names: Mapping[str, str] = dict(self._index.rows("SELECT path, name FROM packages"))

    def confidence(self) -> AdapterConfidence:
        return weakest(
            self._snapshot.confidence("dep_graph"), at_worst_degraded(self._snapshot.confidence("manifests"))
        )

    def _own(self, name: str) -> str | None:
        """The folder of one of the repository's packages, given its name or that folder."""
        paths = self._index.column(
            f"SELECT DISTINCT path FROM package_names WHERE {_IS_NAMED}", name, _normalized(name)
        )
        if len(paths) > 1:
            raise AmbiguousSubject("package", name, [f"./{path}" if "/" not in path else path for path in paths])
        return paths[0] if paths else None

    def _folder(self, name: str) -> str | None:
        return next((path for path in self._snapshot.spellings(name) if path in self._names), None)

    def _users(self, name: str) -> list[tuple[str, str]]:
        return self._index.rows(f"SELECT consumer, scope FROM third_party WHERE {_IS_NAMED}", name, _normalized(name))

    def _unknown(self, name: str) -> UnknownSubject:
        return UnknownSubject(
            "package", name, [*self._names.values(), *self._index.column("SELECT DISTINCT name FROM third_party")]
        )

    def _walk(self, start: str | None, first: list[tuple[str, str]], sql: str, depth: int) -> list[Package]:
        found: dict[str, Package] = {}
        level, distance = _scopes(first), 1
        while level and distance <= (not_negative("depth", depth) or distance):
            new = sorted(level.keys() - found.keys() - {start})
            found |= {path: Package(self._names.get(path, path), path, distance, sorted(level[path])) for path in new}
            level, distance = _scopes(row for path in new for row in self._index.rows(sql, path)), distance + 1
        return list(found.values())

    def _gaps(self, column: str, values: set[str]) -> AdapterConfidence:
        rows = self._index.rows(f"SELECT {column}, name, file FROM dependency_gaps")
        gaps = [f"{name} in {file}" for value, name, file in rows if value in values]
        return Degraded(f"unresolved dependencies could add to this: {a_few(gaps)}") if gaps else Trusted()

    def consumers(self, pkg: str, depth: int = 1) -> Answer[Package]:
        own, users = self._own(pkg), self._users(pkg)
        own = own or (None if users else self._folder(pkg))
        lockfiles = self._index.column("SELECT lockfile FROM locked WHERE name IN (?, ?)", pkg, _normalized(pkg))
        unresolved = self._index.rows("SELECT 1 FROM dependency_gaps WHERE name = ?", pkg)
        if not (own or users or lockfiles or unresolved) and self.confidence().kind != "unavailable":
            raise self._unknown(pkg)
        found = self._walk(own, self._index.rows(_CONSUMERS, own) if own else users, _CONSUMERS, depth)
        followed = {self._names[own] if own else pkg, *(each.package for each in found if each.depth != depth)}
        doubts = [self._gaps("name", followed)]
        if own and users:
            paths = a_few(sorted({path for path, _ in users}))
            doubts.append(Degraded(f"a published {pkg}, not the repository's own, is used by {paths}"))
        elif lockfiles and not (own or users):
            doubts.append(Degraded(f"no manifest names it, but other dependencies bring it into {a_few(lockfiles)}"))
        return answer(found, self.confidence(), *doubts)

    def producers(self, pkg: str, depth: int = 1) -> Answer[Package]:
        own = self._own(pkg) or self._folder(pkg)
        if not own:
            if self.confidence().kind == "unavailable":
                return answer([], self.confidence())
            if self._users(pkg):
                raise UnknownSubject(
                    "package of its own named", pkg, (), "it is a third party's: ask for its consumers"
                )
            raise self._unknown(pkg)
        found = self._walk(own, self._index.rows(_PRODUCERS, own), _PRODUCERS, depth)
        followed = {own, *(each.path for each in found if each.depth != depth)}
        return answer(found, self.confidence(), self._gaps("consumer", followed))
