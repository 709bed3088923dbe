"""Puts every way of recording dependencies into one shape."""

import re
from collections.abc import Iterable, Iterator

from codegenie.earlier.lockfiles import Requests, requests_by_lockfile
from codegenie.query.store.raw import RawFiles
from codegenie.query.supply.sources import Extent, Project, Source, Supply, comparable
from codegenie.sdk.paths import folder_of
from codegenie_schemas.slices.dep_graph import DepGraphFacts
from codegenie_schemas.slices.manifests import Dependency, LockedPackage, Lockfile, Manifest, ManifestFacts
from codegenie_schemas.slices.sbom import SbomFacts
from codegenie_schemas.supply import LockNode, LockRoot

_VERSION = r"(v?\d[\w.+!-]*)"
# How each ecosystem asks for one version. NuGet's bare version is a minimum, which is also what it installs.
_EXACT = {
    "pypi": rf"===?\s*{_VERSION}",
    "npm": r"=?v?(\d+\.\d+\.\d+[\w.+-]*)",
    "cargo": rf"=\s*{_VERSION}",
    "gem": rf"(?:=\s*)?{_VERSION}",
    "composer": r"(v?\d+\.\d+\.\d+[\w.+-]*)",
    "go": _VERSION,
    "maven": rf"\[?{_VERSION}(?<!\+)\]?",
    "nuget": rf"\[?{_VERSION}\]?",
    "swift": r"exact:? ?(\S+)",
}
_GO_LISTS_ALL_SINCE = [1, 17]


def _declared_node(ecosystem: str, dependency: Dependency) -> LockNode:
    if replaced := re.fullmatch(r"replaced by (\S+) (\S+)", dependency.condition or ""):
        return LockNode(replaced[1], replaced[2])
    exact = re.fullmatch(_EXACT[ecosystem], dependency.constraint or "")
    return LockNode(dependency.name, exact[1] if exact else None)


def _of_manifest(manifest: Manifest, dependencies: list[Dependency], extent: Extent) -> Source:
    nodes = [_declared_node(manifest.ecosystem, dependency) for dependency in dependencies]
    roots = [
        LockRoot(
            manifest.path, used.scope, position, used.alias if node.name == used.name else used.name, used.indirect
        )
        for position, (used, node) in enumerate(zip(dependencies, nodes, strict=True))
    ]
    return Source(manifest.path, manifest.ecosystem, manifest.folder, extent, False, nodes, roots)


def _of_lockfile(lockfile: Lockfile, manifests: Iterable[Manifest]) -> Source:
    path, ecosystem = lockfile.path, lockfile.ecosystem
    if lockfile.graph is not None or not lockfile.packages:
        return Source(path, ecosystem, folder_of(path), "graph", True, lockfile.graph or [], lockfile.roots)
    positions: dict[str, list[int]] = {}
    for position, package in enumerate(lockfile.packages):
        positions.setdefault(comparable(ecosystem, package.name), []).append(position)
    roots = [
        LockRoot(manifest.path, dependency.scope, position, dependency.alias)
        for manifest in manifests
        if manifest.lockfile == path
        for dependency in manifest.dependencies
        for position in positions.get(comparable(ecosystem, dependency.name), ())
    ]
    nodes = [LockNode(package.name, package.version) for package in lockfile.packages]
    return Source(path, ecosystem, folder_of(path), "list", True, nodes, roots)


def _compiled(manifest: Manifest) -> Lockfile:
    """The requirements.txt that was made from a requirements.in."""
    nodes = (_declared_node("pypi", dependency) for dependency in manifest.dependencies)
    packages = [LockedPackage(name=node.name, version=node.version) for node in nodes if node.version]
    return Lockfile(path=manifest.path, ecosystem="pypi", manager="pip", packages=packages)


def _extent(manifest: Manifest, unlocked: list[Dependency], is_locked: bool) -> Extent:
    if manifest.ecosystem == "go":
        version = [int(number) for number in re.findall(r"\d{1,9}", manifest.engines.get("go", ""))]
        return "list" if version >= _GO_LISTS_ALL_SINCE else "declared"
    if manifest.path.endswith("packages.config"):
        return "list"
    # What is left beside a lockfile is not installed with it, as a peer or a build backend is not.
    return "graph" if is_locked or all(dependency.scope in ("build", "peer") for dependency in unlocked) else "declared"


def _sources(facts: ManifestFacts, own: set[tuple[str, str]]) -> Iterator[Source]:
    used_as_locks = {manifest.lockfile for manifest in facts.manifests}
    lockfiles = [*facts.lockfiles, *(_compiled(file) for file in facts.manifests if file.path in used_as_locks)]
    sources = {lockfile.path: _of_lockfile(lockfile, facts.manifests) for lockfile in lockfiles}
    yield from sources.values()
    locked = {
        (root.manifest, comparable(source.ecosystem, source.nodes[root.node].name))
        for source in sources.values()
        for root in source.roots
    }
    for manifest in (manifest for manifest in facts.manifests if manifest.path not in sources):
        unlocked = [
            dependency
            for dependency in manifest.dependencies
            if dependency.source not in ("path", "workspace")
            and (manifest.folder, dependency.name) not in own
            and (manifest.path, comparable(manifest.ecosystem, dependency.name)) not in locked
        ]
        if unlocked:
            yield _of_manifest(manifest, unlocked, _extent(manifest, unlocked, manifest.lockfile in sources))


def supply(raw: RawFiles) -> Supply:
    facts, graph = raw.facts(ManifestFacts), raw.facts(DepGraphFacts)
    if facts is None:
        return Supply([], {})
    own = {(edge.from_path, edge.to) for edge in graph.edges} if graph else set()
    projects = {
        file.path: Project(file.folder, file.name, file.ecosystem, file.lockfile, file.lock.kind == "disagrees")
        for file in facts.manifests
    }
    return Supply(list(_sources(facts, own)), projects)


def wanted(raw: RawFiles) -> dict[str, Requests]:
    facts = raw.facts(ManifestFacts)
    return requests_by_lockfile(facts.manifests if facts else [])


def constraints(raw: RawFiles) -> list[tuple[str, str, str | None]]:
    """What each folder asks of each name, in the manifests that have no lockfile to settle it."""
    facts = raw.facts(ManifestFacts)
    unlocked = (manifest for manifest in (facts.manifests if facts else ()) if manifest.lock.kind != "agrees")
    return [(manifest.folder, used.name, used.constraint) for manifest in unlocked for used in manifest.dependencies]


def scanned_packages(raw: RawFiles) -> SbomFacts | None:
    facts = raw.facts(SbomFacts)
    return facts and facts.model_copy(update={"for_grype": {}})
