"""`targets`."""

from dataclasses import dataclass

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.errors import AmbiguousSubject, UnknownSubject
from codegenie.query.graph import Edge, Walk
from codegenie.query.impact.targets import Targets, heed_targets
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Depth, Tool, Verb


@dataclass(frozen=True)
class Target:
    label: str
    rule: str
    path: str
    test: bool
    depth: int


def _named(graph: Targets, label: str) -> str:
    text = label.lstrip("@")
    full = text if ":" in text else f"{text}:{text.rpartition('/')[2]}"
    found = [full] if full in graph.by_id else [name for name, target in graph.by_id.items() if target.label == full]
    if not found:
        raise UnknownSubject("target", label, graph.by_id)
    if len(found) > 1:
        raise AmbiguousSubject("target", label, found)
    return found[0]


def targets(snapshot: Snapshot, subject: str, *, depth: Depth = 1) -> Answer[Target]:
    """The Bazel targets that list a file or have a label, and those that depend on them."""
    graph, basis = snapshot.index.view(Targets), heed_targets(snapshot, Basis(snapshot).needs("bazel_graph"))
    if basis.confidence().kind == "unavailable":
        return basis.answer([])
    if "//" in subject and not snapshot.find_file(subject):
        starts = [_named(graph, subject)]
    else:
        files = snapshot.files_named(subject)
        starts = [
            name for file in files for name in (*graph.listing(file), *graph.defined_by(file), *graph.governed_by(file))
        ]
    walk = Walk(map(Edge, starts), lambda name: map(Edge, graph.needing(name)), depth)
    found = [(graph.by_id[name], step.depth) for name, step in walk.steps.items()]
    for target, _ in found:
        if not target.exact:
            basis.gap(
                "not_static", target.path, "only Bazel can name all of the targets in {}: gather with --index bazel:…"
            )
    return basis.answer(Target(target.label, target.rule, target.path, bool(target.test), far) for target, far in found)


VERB = Verb(targets, "FILE|LABEL", [Tool("get_targets")])
