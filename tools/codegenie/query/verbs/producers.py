"""`producers`."""

from codegenie.query.answer import Answer
from codegenie.query.errors import UnknownSubject
from codegenie.query.packages import PRODUCERS, PackageGraph
from codegenie.query.protocols import Package
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Depth, Tool, Verb


def producers(snapshot: Snapshot, pkg: str, *, depth: Depth = 1) -> Answer[Package]:
    """The repository's packages that a package depends on."""
    graph = PackageGraph(snapshot)
    own = graph.named(pkg) or graph.at_folder(pkg)
    if not own:
        if graph.basis.confidence().kind == "unavailable":
            return graph.basis.answer([])
        if graph.users_of_third_party(pkg):
            raise UnknownSubject("package of its own named", pkg, (), "it is a third party's: ask for its consumers")
        raise graph.unknown(pkg)
    found = graph.walk(own, PRODUCERS, depth)
    graph.heed_unresolved("consumer", {own, *(package.path for package in found if package.depth != depth)})
    return graph.basis.answer(found)


VERB = Verb(producers, "PACKAGE", [Tool("producers_of")])
