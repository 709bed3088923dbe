"""`summary`."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime

from codegenie.query.answer import Answer, a_few
from codegenie.query.basis import Basis
from codegenie.query.snapshot import Snapshot
from codegenie.query.staleness import REFRESH
from codegenie.query.verb import Tool, Verb


@dataclass(frozen=True, kw_only=True)
class RepoSummary:
    """A field is absent if its probe had nothing to read, or did not run."""

    repo_id: str
    commit: str | None = None
    counts: dict[str, int]
    languages: dict[str, int] | None = None
    frameworks: list[str] | None = None
    build_tools: list[str] | None = None
    commands: dict[str, str] | None = None
    test_files: dict[str, int] | None = None
    base_images: list[str] | None = None
    entry_points: list[str] | None = None
    ci: list[str] | None = None
    instructions: list[str] | None = None
    skills: list[str] | None = None
    risk_flags: list[str]


def today() -> date:
    return datetime.now(UTC).date()


def summary(snapshot: Snapshot) -> Answer[RepoSummary]:
    """The repository at a glance: languages, commands, tests, CI and risks."""
    overview = RepoSummary(**snapshot.index.note("summary"))
    if expired := [
        name for name, last_day in snapshot.index.note("expiries") if date.fromisoformat(last_day) < today()
    ]:
        overview = replace(overview, risk_flags=[*overview.risk_flags, f"Exceptions expired: {a_few(expired, 2)}"])
    failed = (failure["probe"] for failure in snapshot.index.envelope["probe_failures"])
    basis, commit, head = Basis(snapshot).uses(*failed).any_change(), overview.commit, snapshot.changes.head
    if snapshot.has_moved:
        moved = f"HEAD moved from {(commit or 'nothing')[:8]} to {(head or 'nothing')[:8]}: {REFRESH}"
        basis.gap("head_moved", ".", moved)
    return basis.answer([overview])


VERB = Verb(summary, tools=[Tool("get_repo_summary", core=True)])
