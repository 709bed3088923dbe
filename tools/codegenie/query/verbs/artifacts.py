"""`artifacts`."""

from collections.abc import Sequence
from dataclasses import dataclass

from codegenie.query.answer import Answer
from codegenie.query.impact.changes import changed_files
from codegenie.query.impact.layout import load_route
from codegenie.query.impact.trace import Impact
from codegenie.query.snapshot import Snapshot, with_folders
from codegenie.query.verb import Since, Tool, Verb
from codegenie.query.verbs.checks import pipelines_basis
from codegenie_schemas.route import Published

_MOST_INPUTS = 10


@dataclass(frozen=True)
class Artifact:
    kind: str
    """`image`, `chart`, `package`, `binary` or `site`."""
    name: str
    path: str
    inputs: list[str]
    """The first few."""
    jobs: list[str]
    """Those that publish it. An image that a cluster runs may have none."""
    triggers: list[str]


def _is_changed(impact: Impact, artifact: Published) -> bool:
    if artifact.kind == "image":
        return any(node.name == artifact.name and not node.is_unchanged for node in impact.of("image"))
    if artifact.kind in ("package", "binary"):
        return any(node.kind == "some_code" and node.path == artifact.path for node in impact.walk.steps)
    files = impact.changed if artifact.kind == "chart" else [node.path for node in impact.of("file")]
    return any(place in artifact.inputs for file in files for place in with_folders(file))


def artifacts(snapshot: Snapshot, files: Sequence[str] = (), *, since: Since = None) -> Answer[Artifact]:
    """What the repository publishes, and by which jobs; or what a change alters of that."""
    basis, found = pipelines_basis(snapshot), snapshot.index.view(load_route).published
    basis.uses("ci", "dockerfile", "manifests")
    for job in (artifact for artifact in found if artifact.kind == "unknown"):
        basis.gap("publisher_unknown", job.path, "a job of {} publishes something that cannot be told")
    found = [artifact for artifact in found if artifact.kind != "unknown"]
    if files or since:
        impact = Impact(
            snapshot, changed_files(snapshot, files, since), to_production=True, since=None if files else since
        )
        found = [artifact for artifact in found if _is_changed(impact, artifact)]
        basis.including(impact.basis().confidence())
    return basis.answer(
        Artifact(
            artifact.kind,
            artifact.name,
            artifact.path,
            artifact.inputs[:_MOST_INPUTS],
            artifact.jobs,
            artifact.triggers,
        )
        for artifact in found
    )


VERB = Verb(artifacts, "[FILE...]", [Tool("get_artifacts")])
