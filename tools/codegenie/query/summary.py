"""The repository at a glance."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime

from codegenie.query.answer import Answer, a_few, answer, at_worst_degraded
from codegenie.query.snapshot import Snapshot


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
    ci: list[str] | None = None
    instructions: list[str] | None = None
    skills: list[str] | None = None
    risk_flags: list[str]


def today() -> date:
    return datetime.now(UTC).date()


def summary(snapshot: Snapshot) -> Answer[RepoSummary]:
    overview = RepoSummary(**snapshot.index.note("overview"))
    if expired := [
        name for name, last_day in snapshot.index.note("expiries") if date.fromisoformat(last_day) < today()
    ]:
        overview = replace(overview, risk_flags=[*overview.risk_flags, f"Exceptions expired: {a_few(expired, 2)}"])
    failed = (failure["probe"] for failure in snapshot.index.envelope["probe_failures"])
    return answer([overview], at_worst_degraded(snapshot.confidence(*failed)))
