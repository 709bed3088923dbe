"""From a file to those that name it or load it by convention, and from a package to the tests that run its program."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from codegenie.query.graph import Edge, Evidence, Walk
from codegenie.query.impact.nodes import Edges, Node, file_node
from codegenie.query.snapshot import Snapshot, with_folders
from codegenie.query.store.index import Index
from codegenie.syntax.roles import is_build_script, role_by_name

_SAY_ALL = ("embeds", "loads", "extends")
_OF_A_PACKAGE: dict[str, tuple[str, Evidence]] = {
    "drives": ("runs what is built from", "service"),
    "discovers": ("loads what it finds in", "package"),
    "shares": ("is compiled with", "package"),
}


def _by_place(index: Index) -> dict[str, list[tuple[str, str]]]:
    found = defaultdict(list)
    for place, user, kind in index.rows("SELECT * FROM file_references"):
        found[place].append((user, kind))
    return dict(found)


def _discoverers(index: Index) -> dict[str, list[str]]:
    """For each package, the files that load what they find in a package that depends on it."""
    found, needs = defaultdict(list), defaultdict(list)
    discovering = index.rows("SELECT * FROM file_references WHERE kind = 'discovers'")
    for consumer, producer in index.rows("SELECT DISTINCT consumer, producer FROM dependencies") if discovering else ():
        needs[consumer].append(producer)
    needed = cache(lambda start: Walk([Edge(start)], lambda package: map(Edge, needs[package])).steps.keys() - {start})
    for place, user, _ in sorted(discovering):
        for package in needed(place):
            found[package].append(user)
    return dict(found)


class ReferenceRule:
    def __init__(self, snapshot: Snapshot, is_imported: Callable[[str], bool]) -> None:
        self._by_place, self._discoverers = snapshot.index.view(_by_place), snapshot.index.view(_discoverers)
        self._is_imported = is_imported

    def _may_be_opened(self, file: str, user: str) -> bool:
        """Code that nothing imports, in a folder that other code names, is loaded by its being there."""
        return role_by_name(file) != "source" or not (is_build_script(user) or self._is_imported(file))

    def users_of(self, file: str) -> Iterator[tuple[str, str]]:
        """Each with the kind of its reference."""
        for place in with_folders(file):
            for user, kind in self._by_place.get(place, ()):
                if kind not in _OF_A_PACKAGE and (kind != "opens" or self._may_be_opened(file, user)):
                    yield user, kind

    def explains(self, file: str) -> bool:
        """That some code names a file does not show that no other opens it."""
        return any(kind in _SAY_ALL for _, kind in self.users_of(file))

    def follow(self, node: Node) -> Edges:
        if node.kind == "file":
            for user, kind in self.users_of(node.path):
                yield Edge(file_node(user), f"{user} {kind} {node.path}", "reads")
        elif node.kind == "some_code":
            own = node.path or "."
            for user, kind in self._references_to_package(own):
                verb, evidence = _OF_A_PACKAGE[kind]
                yield Edge(file_node(user), f"{user} {verb} {node.name}", evidence)

    def _references_to_package(self, package: str) -> Iterator[tuple[str, str]]:
        yield from ((user, kind) for user, kind in self._by_place.get(package, ()) if kind in _OF_A_PACKAGE)
        yield from ((user, "discovers") for user in self._discoverers.get(package, ()))
