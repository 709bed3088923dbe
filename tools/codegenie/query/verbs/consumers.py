"""`consumers`."""

from codegenie.query.answer import Answer
from codegenie.query.packages import CONSUMERS, PackageGraph, normalized
from codegenie.query.protocols import Package
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Depth, Tool, Verb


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
    followed = {graph.names[own] if own else pkg, *(package.package for package in found if package.depth != depth)}
    graph.heed_unresolved("name", followed)
    for folder, _ in users if own else ():
        graph.basis.gap("published_copy", folder, f"a published {pkg}, not the repository's own, is used by {{}}")
    for lockfile in () if own or users else lockfiles:
        graph.basis.gap("only_locked", lockfile, "no manifest names it, but other dependencies bring it into {}")
    return graph.basis.answer(found)


VERB = Verb(consumers, "PACKAGE", [Tool("consumers_of", spans_repositories=True)])
