"""Which CI jobs a change starts, for one event."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from codegenie.query.impact.path_patterns import admits
from codegenie_schemas.conditions import Condition, Event
from codegenie_schemas.route import RouteJob


class Verdict(NamedTuple):
    holds: bool | None  # None if it may.
    doubts: tuple[str, ...] = ()
    matched: tuple[str, ...] = ()  # The changed files that a path filter asks for.


def _combined(verdicts: Iterable[Verdict], *, decisive: bool) -> Verdict:
    """One that is `decisive` settles it."""
    listed = list(verdicts)
    deciding = [verdict for verdict in listed if verdict.holds is decisive] or listed
    holds = (
        decisive
        if deciding is not listed
        else None
        if any(verdict.holds is None for verdict in listed)
        else not decisive
    )
    doubts = dict.fromkeys(doubt for verdict in deciding for doubt in verdict.doubts)
    matched = dict.fromkeys(file for verdict in deciding if verdict.holds is not False for file in verdict.matched)
    return Verdict(holds, tuple(doubts), tuple(matched))


class Starting:
    def __init__(self, jobs: list[RouteJob], changed: Collection[str], event: Event) -> None:
        self._jobs, self._changed, self._event = {job.name: job for job in jobs}, changed, event
        self._verdicts: dict[str, Verdict] = {}

    def of(self, name: str) -> Verdict:
        if name not in self._verdicts:
            self._verdicts[name] = Verdict(None, (f"it depends on {name}, which cannot be followed",))
            if name in self._jobs:
                self._verdicts[name] = self._judged(self._jobs[name].starts.on(self._event))
        return self._verdicts[name]

    def _judged(self, condition: Condition) -> Verdict:
        match condition.kind:
            case "all" | "any":
                return _combined(map(self._judged, condition.parts), decisive=condition.kind == "any")
            case "not":
                inner = self._judged(condition.parts[0])
                return Verdict(None if inner.holds is None else not inner.holds, inner.doubts)
            case "changed" if paths := condition.paths:
                file = next((file for file in self._changed if admits(paths, file)), None)
                return Verdict(file is not None, matched=(file,) if file and paths.include else ())
            case "job":
                return self.of(condition.name or "")._replace(matched=())
            case "workflow":
                names = (name for name, job in self._jobs.items() if condition.name in (job.workflow, job.path))
                return _combined(map(self.of, names), decisive=True)._replace(matched=())
        return Verdict(None, (condition.doubt or "",))
