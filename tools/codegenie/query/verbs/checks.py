"""`checks`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from codegenie.query.answer import Answer, a_few
from codegenie.query.basis import Basis
from codegenie.query.impact import unread
from codegenie.query.impact.changes import changed_files
from codegenie.query.impact.hooks import hooks_started_by
from codegenie.query.impact.jobs import heed_other_repositories
from codegenie.query.impact.layout import load_route
from codegenie.query.impact.starting import Starting
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Since, Tool, Verb
from codegenie_schemas.conditions import Event


@dataclass(frozen=True)
class StartedCheck:
    kind: Literal["ci_job", "hook"]
    name: str
    path: str
    commands: list[str]
    """The first few, without those that only set up."""
    via: list[str]
    """Why it runs. One that starts with `kept:` names a condition that could not be worked out."""


def _jobs(snapshot: Snapshot, changed: list[str], event: Event) -> Iterator[StartedCheck]:
    jobs = snapshot.index.view(load_route).jobs
    starting = Starting(jobs, changed, event)
    for job in jobs:
        if (verdict := starting.of(job.name)).holds is not False:
            matched = f"its path filter matches {a_few(verdict.matched)}"
            via = [matched if verdict.matched else f"nothing keeps a {event.replace('_', ' ')} from starting it"]
            via += [f"kept: {doubt}" for doubt in verdict.doubts if verdict.holds is None]
            yield StartedCheck("ci_job", job.name, job.path, job.commands, via)


def pipelines_basis(snapshot: Snapshot) -> Basis:
    """An edit to a script changes what a job does, but not whether it runs."""

    def is_pipeline(path: str) -> bool:
        return path.lower().endswith((".yml", ".yaml")) or "jenkinsfile" in path.lower()

    basis = Basis(snapshot).needs("ci", "delivery_graph", where=is_pipeline)
    heed_other_repositories(snapshot, basis)
    if snapshot.index.note("is_from_first_release"):
        basis.gap("old_context", ".", "this context holds no conditions, hooks or scripts: gather again")
    unread.PIPELINES.heed(snapshot, basis)
    return basis


def checks(
    snapshot: Snapshot,
    files: Sequence[str] = (),
    *,
    since: Since = None,
    event: Annotated[Event, "what happens to the change"] = "pull_request",
) -> Answer[StartedCheck]:
    """The CI jobs and pre-commit hooks that a change starts."""
    changed = changed_files(snapshot, files, since)
    hooks = (
        StartedCheck("hook", hook.name, hook.path, [hook.command] if hook.command else [], [reason])
        for hook, reason in hooks_started_by(snapshot, changed if event != "tag" else [])
    )
    unread.HOOKS.heed(snapshot, basis := pipelines_basis(snapshot))
    return basis.answer([*_jobs(snapshot, changed, event), *hooks])


VERB = Verb(checks, "[FILE...]", [Tool("get_checks")])
