"""`consumers`."""

from codegenie.query.answer import Answer
from codegenie.query.packages import CONSUMERS, PackageGraph, normalized
from codegenie.query.protocols import Package
from codegenie.query.snapshot import Snapshot
from codegenie.query.supply import undeclared
from codegenie.query.supply.holdings import NOT_FOUND, Holdings, heed_missing_chains, supply_basis
from codegenie.query.verb import Depth, Tool, Verb


def _with_lockfiles(
    snapshot: Snapshot, graph: PackageGraph, pkg: str, declared: list[Package], depth: int
) -> list[Package]:
    """Adds those that have a third party's package only through other dependencies."""
    holdings = snapshot.index.view(Holdings)
    held = holdings.named(pkg)
    graph.basis.including(supply_basis(snapshot, holdings.ecosystems_of(pkg, held) or {NOT_FOUND}).confidence())
    heed_missing_chains(snapshot, graph.basis, (way for way in held if way.source.ecosystem != "go"))
    found = {package.path: package for package in declared}
    for holding in held:
        distance = len(holding.chain) if holding.chain else 2
        if holding.folder not in found or distance < found[holding.folder].depth:
            scopes = [holding.scope] if holding.scope else []
            found[holding.folder] = Package(holdings.package_name(holding.folder), holding.folder, distance, scopes)
    near = (package for package in found.values() if not depth or package.depth <= depth)
    return sorted(near, key=lambda package: (package.depth, package.path))


def consumers(snapshot: Snapshot, pkg: str, *, depth: Depth = 1) -> Answer[Package]:
    """The repository's packages that depend on a package, their own or a third party's."""
    graph, index = PackageGraph(snapshot), snapshot.index
    users = graph.users_of_third_party(pkg)
    own = graph.named(pkg) or (None if users else graph.at_folder(pkg))
    lockfiles = index.column("SELECT lockfile FROM locked WHERE name IN (?, ?)", pkg, normalized(pkg))
    unresolved = index.rows("SELECT 1 FROM dependency_gaps WHERE name = ?", pkg)
    if not (own or users or lockfiles or unresolved) and graph.basis.confidence().kind != "unavailable":
        raise graph.unknown(pkg)
    found = graph.walk(own, CONSUMERS, depth, users)
    if not own and depth != 1:
        found = _with_lockfiles(snapshot, graph, pkg, found, depth)
    followed = {graph.names[own] if own else pkg, *(package.package for package in found if package.depth != depth)}
    graph.heed_unresolved("name", followed)
    declaring = {package.path for package in found}
    if own:
        declaring.add(own)
    else:
        undeclared.heed_importers(snapshot, graph.basis, pkg, declaring)
    for folder in filter(None, [own, *(package.path for package in found if package.depth != depth)]):
        undeclared.heed_importers_of_own(snapshot, graph.basis, folder, declaring)
    for folder, _ in users if own else ():
        graph.basis.gap("published_copy", folder, f"a published {pkg}, not the repository's own, is used by {{}}")
    for lockfile in lockfiles if depth == 1 and not (own or users) else ():
        sentence = "no manifest names it, but other dependencies bring it into {}: ask with --depth 0"
        graph.basis.gap("only_locked", lockfile, sentence)
    return graph.basis.answer(found)


VERB = Verb(consumers, "PACKAGE", [Tool("consumers_of", spans_repositories=True)])
