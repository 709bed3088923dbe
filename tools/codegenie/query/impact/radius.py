"""The answer to `blast-radius`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Self, TypeVar, get_args

from codegenie.query.answer import Answer
from codegenie.query.impact.nodes import Kind

T = TypeVar("T")
KINDS: tuple[Kind, ...] = get_args(Kind)
_FIRST_CALLERS = 8


@dataclass(frozen=True)
class Affected:
    kind: Kind
    name: str
    path: str
    via: list[str]
    """The reasons, from the change onward. All but the last are the `via` of what this follows from."""
    environment: str | None = None
    """Of a workload, where its files name one."""


@dataclass(frozen=True)
class BlastRadius(Answer[Affected]):
    counts: dict[Kind, int]
    """Of each kind, before the limit."""
    calling_services: list[str] | None = None
    """The names of the nearest 30, before the limit."""

    def page(self, offset: int, limit: int) -> Self:
        """It is shared out among the kinds, so that many files never hide one workload."""
        groups = {kind: [found for found in self.results if found.kind == kind] for kind in KINDS}
        cut = Answer.page(replace(self, results=in_turn(groups)), offset, limit)
        return replace(cut, results=sorted(cut.results, key=lambda found: KINDS.index(found.kind)))


def in_turn(groups: Mapping[Kind, list[T]]) -> list[T]:
    """One of each kind; then the first callers, which no search of the code would find; then the rest by turns."""
    turns = (
        (min(rank, 0.5) if kind == "service" and rank < _FIRST_CALLERS else rank, found)
        for kind, group in groups.items()
        for rank, found in enumerate(group)
    )
    return [found for _, found in sorted(turns, key=itemgetter(0))]
