"""`blast-radius`."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from codegenie.query.impact.changes import changed_files
from codegenie.query.impact.layout import Layout, load_route
from codegenie.query.impact.nodes import Kind, Node
from codegenie.query.impact.radius import KINDS, Affected, BlastRadius, in_turn
from codegenie.query.impact.trace import Impact
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Limit, Offset, Since, Tool, Verb
from codegenie.query.verbs.owners import Owner, owners_basis, owners_of
from codegenie.syntax.roles import role_by_name

ChangeType = Annotated[
    Literal["base_image", "dependency"] | None,
    "stands for the Dockerfiles, or the manifests and lockfiles, among FILE...",
]

_MOST_NAMED_CALLERS = 30
_Found = tuple[Kind, Node, Owner | None]


def affected_owners(impact: Impact) -> dict[str, tuple[Node, Owner]]:
    """By name, each with the first affected thing that it owns."""
    owners: dict[str, tuple[Node, Owner]] = {}
    for node in impact.of("file", "test", "image"):
        for owner in owners_of(impact.snapshot, node.path):
            owners.setdefault(owner.owner, (node, owner))
    return owners


def _of_kind(impact: Impact, kind: Kind) -> Iterator[_Found]:
    if kind == "owner":
        return ((kind, node, owner) for node, owner in affected_owners(impact).values())
    return ((kind, node, None) for node in impact.of(kind) if kind != "file" or node.path not in impact.changed)


def _described(impact: Impact, kind: Kind, node: Node, owner: Owner | None) -> Affected:
    via = impact.walk.reasons(node)
    if owner:
        return Affected(kind, owner.owner, owner.source, [*via, f"{owner.owner} owns {node.path}"])
    return Affected(kind, node.name, node.path, via, node.variant if kind == "workload" else None)


def blast_radius(
    snapshot: Snapshot,
    files: Sequence[str] = (),
    *,
    since: Since = None,
    change_type: ChangeType = None,
    limit: Limit,
    offset: Offset = 0,
) -> BlastRadius:
    """What a change affects, from files and tests to workloads, CI jobs and owners."""
    changed = changed_files(snapshot, files or (["."] if change_type and not since else []), since)
    if change_type == "base_image":
        dockerfiles = {image.path for image in snapshot.index.view(load_route).images}
        changed = [file for file in changed if file in dockerfiles and role_by_name(file) == "delivery"]
    elif change_type == "dependency":
        layout = snapshot.index.view(Layout)
        changed = [file for file in changed if file in layout.package_inputs and "sconfig" not in file]
    impact = Impact(snapshot, changed, to_production=True, since=None if files else since)
    groups = {kind: list(_of_kind(impact, kind)) for kind in KINDS}
    basis = owners_basis(impact.basis(), required=False)
    page = basis.answer(in_turn(groups)).page(offset, limit)
    results = [_described(impact, *found) for found in sorted(page.results, key=lambda found: KINDS.index(found[0]))]
    counts = {kind: len(group) for kind, group in groups.items() if group}
    callers = list(dict.fromkeys(node.name for node in impact.of("service")))[:_MOST_NAMED_CALLERS]
    return BlastRadius(results, page.total, page.truncated, page.confidence, counts, callers or None)


def _mermaid(radius: BlastRadius) -> str:
    from codegenie.query.impact.render import to_mermaid

    return to_mermaid(radius)


def _markdown(radius: BlastRadius) -> str:
    from codegenie.query.impact.render import to_markdown

    return to_markdown(radius)


VERB = Verb(
    blast_radius,
    "[FILE...]",
    [Tool("get_blast_radius", core=True)],
    drawings={"mermaid": _mermaid, "markdown": _markdown},
)
