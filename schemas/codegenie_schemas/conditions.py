"""When a CI job runs. A provider's rules are worked out as far as they can be without knowing the change."""

from dataclasses import dataclass, field
from typing import Literal

from codegenie_schemas.marks import Verbatim

Event = Literal["pull_request", "push", "tag"]
Dialect = Literal["github", "gitlab", "glob"]


@dataclass(frozen=True)
class Paths:
    """It holds if some changed file is let in. The last of `include` that matches decides, and `!` takes away."""

    dialect: Dialect
    include: list[Verbatim] = field(default_factory=list)  # Empty means all.
    exclude: list[Verbatim] = field(default_factory=list)


@dataclass(frozen=True)
class Condition:
    """`job` holds if the job of that name runs, and `workflow` if any of that workflow does."""

    kind: Literal["all", "any", "not", "changed", "job", "workflow", "unknown"]
    parts: "list[Condition]" = field(default_factory=list)
    paths: Paths | None = None
    name: Verbatim | None = None
    doubt: str | None = None  # What cannot be worked out.


ALWAYS, NEVER = Condition("all"), Condition("any")


@dataclass(frozen=True)
class Starts:
    pull_request: Condition
    push: Condition
    tag: Condition

    def on(self, event: Event) -> Condition:
        condition: Condition = getattr(self, event)
        return condition


def _joined(empty: Condition, decisive: Condition, conditions: tuple[Condition, ...]) -> Condition:
    parts: list[Condition] = []
    for condition in conditions:
        parts += [
            part for part in (condition.parts if condition.kind == empty.kind else [condition]) if part not in parts
        ]
    if decisive in parts:
        return decisive
    return parts[0] if len(parts) == 1 else Condition(empty.kind, parts)


def all_of(*conditions: Condition) -> Condition:
    return _joined(ALWAYS, NEVER, conditions)


def any_of(*conditions: Condition) -> Condition:
    return _joined(NEVER, ALWAYS, conditions)


def negated(condition: Condition) -> Condition:
    if condition in (ALWAYS, NEVER):
        return known(condition == NEVER)
    if condition.kind == "unknown":
        return condition
    return condition.parts[0] if condition.kind == "not" else Condition("not", [condition])


def known(holds: bool) -> Condition:
    return ALWAYS if holds else NEVER


def unknown(doubt: str) -> Condition:
    return Condition("unknown", doubt=" ".join(doubt.split())[:200])


def changed(dialect: Dialect, include: list[str], exclude: list[str] | None = None) -> Condition:
    return Condition("changed", paths=Paths(dialect, include, exclude or []))
