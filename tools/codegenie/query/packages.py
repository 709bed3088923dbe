"""The graph of the repository's packages, for `consumers` and `producers`."""

import re
from collections import defaultdict
from collections.abc import Iterable

from codegenie.query.basis import Basis
from codegenie.query.errors import AmbiguousSubject, UnknownSubject
from codegenie.query.graph import Edge, Walk
from codegenie.query.protocols import Package
from codegenie.query.snapshot import Snapshot

CONSUMERS = "SELECT consumer, scope FROM dependencies WHERE producer = ? ORDER BY 1"
PRODUCERS = "SELECT producer, scope FROM dependencies WHERE consumer = ? ORDER BY 1"
# PyPI, NuGet and Composer ignore case, and PyPI also takes `-`, `_` and `.` as one.
_IS_NAMED = "(name = ?1 OR (ecosystem = 'pypi' AND name = ?2) OR (ecosystem IN ('nuget', 'composer') AND lower(name) = lower(?1)))"
_THIRD_PARTY = ""  # Stands for it in a walk, where each other node is a package's folder.


def normalized(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


class PackageGraph:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._index = snapshot, snapshot.index
        self.names: dict[str, str] = dict(self._index.rows("SELECT path, name FROM packages"))
        self.basis = Basis(snapshot).needs("dep_graph").uses("manifests")

    def named(self, name: str) -> str | None:
        """The folder of the repository's package of that name."""
        paths = self._index.column(f"SELECT DISTINCT path FROM package_names WHERE {_IS_NAMED}", name, normalized(name))
        if len(paths) > 1:
            raise AmbiguousSubject("package", name, [f"./{path}" if "/" not in path else path for path in paths])
        return paths[0] if paths else None

    def at_folder(self, name: str) -> str | None:
        return next((path for path in self._snapshot.spellings(name) if path in self.names), None)

    def users_of_third_party(self, name: str) -> list[tuple[str, str]]:
        """Each one's folder and scope."""
        return self._index.rows(f"SELECT consumer, scope FROM third_party WHERE {_IS_NAMED}", name, normalized(name))

    def unknown(self, name: str) -> UnknownSubject:
        third_parties = self._index.column("SELECT DISTINCT name FROM third_party")
        return UnknownSubject("package", name, [*self.names.values(), *third_parties])

    def walk(self, own: str | None, sql: str, depth: int, users: Iterable[tuple[str, str]] = ()) -> list[Package]:
        """From one of the repository's packages, or else from the `users` of a third party's."""
        scopes: dict[str, list[tuple[str, str]]] = defaultdict(list)

        def follow(folder: str) -> Iterable[Edge[str]]:
            for other, scope in users if folder == _THIRD_PARTY else self._index.rows(sql, folder):
                scopes[other].append((folder, scope))
                yield Edge(other)

        steps = Walk([Edge(own or _THIRD_PARTY)], follow, depth).steps
        found = [
            Package(
                self.names.get(path, path),
                path,
                step.depth,
                sorted({scope for source, scope in scopes[path] if steps[source].depth < step.depth}),
            )
            for path, step in steps.items()
            if step.depth
        ]
        return sorted(found, key=lambda package: (package.depth, package.path))

    def heed_unresolved(self, column: str, followed: set[str]) -> None:
        for value, name, file in self._index.rows(f"SELECT {column}, name, file FROM dependency_gaps"):
            if value in followed:
                self.basis.gap("unresolved_dependency", file, f"the unresolved {name} in {{}} could add to this")
