"""The call graph."""

from dataclasses import dataclass, replace
from typing import Literal

from codegenie.query.graph import Edge, Walk
from codegenie.query.linking.values import Symbol
from codegenie.query.subjects import Definition, Subject
from codegenie.query.usage import Evidence, Usage

Direction = Literal["callers", "callees"]


@dataclass(frozen=True)
class Call:
    caller: str
    """`FILE:NAME`, or only the file for a call that is outside any definition."""
    callee: str
    file: str
    line: int
    depth: int
    repository: str | None = None
    """Only for a call from another repository."""
    evidence: Evidence = "index"
    """As for `refs`. It is `name` too if the way here led through such a call."""


def walk_calls(usage: Usage, start: Subject, direction: Direction, depth: int) -> tuple[list[Call], dict[Subject, int]]:
    """The calls, and the symbols that were followed, each with the depth of its calls."""
    calls_of: dict[Subject, list[Call]] = {}
    subjects: dict[Symbol | Definition, Subject] = {}

    def subject_of(found: Symbol | Definition) -> Subject:
        if found not in subjects:
            subjects[found] = (
                usage.subjects.of_written(found) if isinstance(found, Symbol) else usage.subjects.of_indexed([found])
            )
        return subjects[found]

    def follow(subject: Subject) -> list[Edge[Subject]]:
        calls, edges = calls_of.setdefault(subject, []), []
        for place in usage.uses(subject) if direction == "callers" else usage.callees(subject):
            if not place.is_call:
                continue
            other = subject_of(place.other) if place.other else None
            label = other.label if other else place.file
            caller, callee = (label, subject.label) if direction == "callers" else (subject.label, label)
            calls.append(Call(caller, callee, place.file, place.line, 0, evidence=place.evidence))
            if other:
                edges.append(Edge(other, evidence="package" if place.evidence == "name" else "imports"))
        return edges

    steps = Walk([Edge(start)], follow, depth).steps
    followed = {subject: steps[subject].depth + 1 for subject in calls_of}
    calls = (
        replace(call, depth=distance, evidence=call.evidence if steps[subject].evidence == "imports" else "name")
        for subject, distance in followed.items()
        for call in calls_of[subject]
    )
    return sorted(dict.fromkeys(calls), key=lambda call: (call.evidence == "name", call.depth)), followed
