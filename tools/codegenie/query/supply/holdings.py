"""Which of the repository's packages have a third party's, and by which chain."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from codegenie.query.basis import Basis
from codegenie.query.graph import Edge, Walk
from codegenie.query.impact import unread
from codegenie.query.impact.layout import Layout
from codegenie.query.snapshot import Snapshot, with_folders
from codegenie.query.store.index import Index
from codegenie.query.supply.sources import Source, comparable, load_supply
from codegenie.sdk.paths import name_of
from codegenie_schemas.supply import LockNode

SCOPES = ("runtime", "optional", "peer", "build", "test", "dev")
"""From the most shipped to the least."""
SHIPPED = SCOPES[:3]
_NAME_SHAPES = {
    "maven": r"[^:/]+:[^:/]+",
    "go": r"[^/@]+\.[^/]+/.+",
    "composer": r"[^/@:.]+/[^/]+",
    "npm": r"(?:@[^/]+/)?[^/:]+",
}

NOT_FOUND = "none"
"""Stands for the ecosystem of a name that no file has."""
_ECOSYSTEMS_OF_UNREAD = {
    "environment": "pypi",
    "pixi": "pypi",
    "deno": "npm",
    "maven_install": "maven",
    "deps": "maven",
    "project": "maven",
}


class Holding(NamedTuple):
    source: Source
    name: str
    version: str | None
    folder: str
    manifest: str | None
    chain: list[str] | None  # None where the file does not say why it is there.
    scope: str | None
    alias: str | None = None

    @property
    def is_direct(self) -> bool:
        return self.chain is not None and len(self.chain) == 1


def _merged(ways: list[Holding]) -> Holding:
    """The shortest chain, with the most shipped of all the ways' scopes."""
    shortest = min(
        ways, key=lambda way: (way.chain is None, len(way.chain or ()), SCOPES.index(way.scope or "dev"), way.chain)
    )
    return shortest._replace(scope=min(filter(None, (way.scope for way in ways)), key=SCOPES.index, default=None))


class Holdings:
    def __init__(self, index: Index) -> None:
        self._index, self._layout, self.supply = index, index.view(Layout), index.view(load_supply)
        self._parents: dict[str, dict[int, list[int]]] = {}
        self._locks: dict[str, set[str]] = defaultdict(set)
        for project in self.supply.projects.values():
            self._locks[project.folder].update(filter(None, [project.lockfile]))

    def package_name(self, folder: str) -> str:
        return self._layout.packages[folder].name if folder in self._layout.packages else folder

    def _walk_up(self, source: Source, positions: Iterable[int]) -> Walk[int]:
        if source.path not in self._parents:
            self._parents[source.path] = defaultdict(list)
            for position, node in enumerate(source.nodes):
                for needed in node.needs:
                    self._parents[source.path][needed].append(position)
        parents = self._parents[source.path]
        return Walk(map(Edge, positions), lambda position: map(Edge, parents.get(position, ())))

    def _declared_ways(self, source: Source, positions: list[int]) -> Iterator[Holding]:
        walk, node = self._walk_up(source, positions), source.nodes[positions[0]]
        for root in (root for root in source.roots if root.node in walk.steps):
            chain = [source.nodes[position].name for position in (root.node, *walk.chain(root.node))]
            folder, alias = self.supply.projects[root.manifest].folder, root.alias if len(chain) == 1 else None
            yield Holding(
                source,
                node.name,
                node.version,
                folder,
                root.manifest,
                None if root.indirect else chain,
                root.scope,
                alias,
            )

    def _passes_on(self, way: Holding, consumer: str) -> bool:
        """A consumer with a lockfile of its own resolves all anew. Node's links alone keep what was installed."""
        locks, source = self._locks[consumer], way.source
        resolves_anew = source.ecosystem == "go" or (locks and source.path not in locks)
        return way.scope in SHIPPED[:2] and (source.ecosystem == "npm" or not resolves_anew)

    def _with_consumers(self, ways: list[Holding]) -> list[Holding]:
        waiting, followed = deque(sorted(ways, key=lambda way: len(way.chain or ()))), set()
        while waiting:
            way = waiting.popleft()
            if way.scope not in SHIPPED[:2] or way.folder in followed:
                continue
            followed.add(way.folder)
            for consumer, scope in self._index.rows(
                "SELECT consumer, scope FROM dependencies WHERE producer = ?", way.folder
            ):
                if self._passes_on(way, consumer):
                    chain = way.chain and [self.package_name(way.folder), *way.chain]
                    manifest = self._layout.packages[consumer].manifest
                    ways.append(way._replace(folder=consumer, manifest=manifest, chain=chain, scope=scope, alias=None))
                    waiting.append(ways[-1])
        return ways

    def _ways(self, source: Source, positions: list[int]) -> list[Holding]:
        if ways := list(self._declared_ways(source, positions)):
            return self._with_consumers(ways)
        node, packages = source.nodes[positions[0]], self._layout.packages
        folder = next(filter(packages.__contains__, with_folders(source.folder)), source.folder)
        return [Holding(source, node.name, node.version, folder, None, None, None)]

    def where(self, is_wanted: Callable[[Source, LockNode], bool]) -> list[Holding]:
        """One for each version and package of the repository."""
        found: dict[tuple[str, ...], list[Holding]] = defaultdict(list)
        for source in self.supply.sources:
            copies = defaultdict(list)
            for position, node in enumerate(source.nodes):
                if is_wanted(source, node):
                    copies[node.name, node.version].append(position)
            for way in (way for positions in copies.values() for way in self._ways(source, positions)):
                found[way.name, source.ecosystem, way.folder, way.version or ""].append(way)
        # A range in one manifest adds nothing to a version that another file of the package gives.
        pinned = {key[:3] for key in found if key[3]}
        return [_merged(found[key]) for key in sorted(found) if key[3] or key[:3] not in pinned]

    def named(self, name: str) -> list[Holding]:
        aliased = {
            (source.path, source.nodes[root.node].name)
            for source in self.supply.sources
            for root in source.roots
            if root.alias == name
        }
        spellings = {source.ecosystem: comparable(source.ecosystem, name) for source in self.supply.sources}
        return self.where(
            lambda source, node: (
                comparable(source.ecosystem, node.name) == spellings[source.ecosystem]
                or (source.path, node.name) in aliased
            )
        )

    def ecosystems_of(self, name: str, found: list[Holding]) -> set[str]:
        """Those in which it was found; else those in which a package could have such a name."""
        every = {source.ecosystem for source in self.supply.sources}
        return {holding.source.ecosystem for holding in found} or {
            ecosystem for ecosystem in every if re.fullmatch(_NAME_SHAPES.get(ecosystem, "[^/:]+"), name)
        }

    def declares(self, source: Source, folder: str, name: str) -> bool:
        """Then that is the copy which the package's own code gets by this name."""
        roots = (root for root in source.roots if self.supply.projects[root.manifest].folder == folder)
        return any((root.alias or source.nodes[root.node].name) == name for root in roots)

    def all_names(self) -> set[str]:
        return {node.name for source in self.supply.sources for node in source.nodes}


def supply_basis(snapshot: Snapshot, ecosystems: Collection[str] | None = None) -> Basis:
    """What could hide an installed package of these ecosystems, or of any."""
    layout, supply = snapshot.index.view(Layout), snapshot.index.view(load_supply)

    def matters(ecosystem: str | None) -> bool:
        return not ecosystems or ecosystem is None or ecosystem in ecosystems

    basis = Basis(snapshot).needs("manifests", where=lambda path: matters(layout.ecosystem_of(path))).uses("dep_graph")
    for warning in snapshot.index.envelope["probes"].get("manifests", {}).get("warnings", ()):
        if warning["code"] in ("not_static", "unsupported_format") and matters(layout.ecosystem_of(warning["path"])):
            basis.gap(warning["code"], warning["path"], "not all the dependencies of {} can be read", warning["line"])

    def could_hold_it(manifest: str) -> bool:
        return NOT_FOUND in (ecosystems or ()) or matters(
            _ECOSYSTEMS_OF_UNREAD.get(name_of(manifest).partition(".")[0], "")
        )

    unread.MANIFESTS.heed(snapshot, basis, could_hold_it)
    for source in supply.sources:
        if source.extent == "declared" and matters(source.ecosystem):
            basis.gap("no_graph", source.path, "no file records what the dependencies of {} bring in")
    for path, project in supply.projects.items():
        if project.disagrees and project.ecosystem != "go" and matters(project.ecosystem):
            basis.gap("lock_disagrees", path, "the lockfile of {} is out of date, so an install may get other versions")
    return basis


def heed_missing_chains(snapshot: Snapshot, basis: Basis, found: Iterable[Holding]) -> None:
    is_old = snapshot.index.note("is_from_first_release")
    for holding in (holding for holding in found if holding.chain is None):
        again = ": gather again" if is_old and "lock" in holding.source.path else ""
        basis.gap("no_graph", holding.source.path, f"which dependency brings in which is not recorded for {{}}{again}")
