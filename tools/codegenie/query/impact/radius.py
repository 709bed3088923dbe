"""The answer to `blast-radius`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import Self, TypeVar, get_args

from codegenie.query.answer import Answer
from codegenie.query.impact.nodes import Kind

T = TypeVar("T")
KINDS: tuple[Kind, ...] = get_args(Kind)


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

    def page(self, offset: int, limit: int) -> Self:
        """It is shared out among the kinds, so that many files never hide one workload."""
        groups = ([found for found in self.results if found.kind == kind] for kind in KINDS)
        cut = Answer.page(replace(self, results=in_turn(groups)), offset, limit)
        return replace(cut, results=sorted(cut.results, key=lambda found: KINDS.index(found.kind)))


def in_turn(groups: Iterable[list[T]]) -> list[T]:
    return list(filter(None, chain.from_iterable(zip_longest(*groups))))
