"""What a change affects, and why."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Optional, get_args

from codegenie.query.snapshot import range_under

Kind = Literal["file", "test", "package", "image", "workload", "service", "ci_job", "owner"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Affected:
    kind: Kind
    name: str
    path: str
    via: list[str]
    """The reasons, from the change onward. All but the last are the `via` of what this follows from."""


class Effect(NamedTuple):
    kind: Kind
    name: str
    path: str
    reason: str
    cause: Optional["Effect"] = None  # None for a changed file.

    def reasons(self) -> list[str]:
        reasons, effect = [self.reason], self
        while effect.cause:
            effect = effect.cause
            reasons.append(effect.reason)
        return reasons[::-1]


class Effects:
    """Each thing is kept with the first reason that was found, and those are found shortest first."""

    def __init__(self) -> None:
        self._found: dict[Kind, dict[tuple[str, str], Effect]] = {kind: {} for kind in KINDS}

    def add(self, kind: Kind, name: str, path: str, reason: str, cause: Effect | None) -> Effect:
        key = (name, "" if kind == "owner" else path)
        return self._found[kind].setdefault(key, Effect(kind, name, path, reason, cause))

    def put(self, effect: Effect) -> None:
        """Replaces any earlier reason."""
        self._found[effect.kind][effect.name, effect.path] = effect

    def of(self, *kinds: Kind) -> list[Effect]:
        return [effect for kind in kinds for effect in self._found[kind].values()]


def with_folders(path: str) -> Iterator[str]:
    """The path, and then the folders above it, nearest first."""
    while path and path != ".":
        yield path
        path = path.rpartition("/")[0]
    yield "."


class ByPlace:
    """Finds effects by their own path, or by any folder above it. They keep their order."""

    def __init__(self, effects: Iterable[Effect]) -> None:
        self._effects = list(effects)
        self._sorted = sorted((effect.path, position) for position, effect in enumerate(self._effects))

    def at(self, place: str) -> list[Effect]:
        spans = [(place, f"{place}\0"), range_under(place)]
        found = (
            self._sorted[bisect_left(self._sorted, (low,)) : bisect_left(self._sorted, (high,))] for low, high in spans
        )
        return [self._effects[position] for position in sorted({position for span in found for _, position in span})]

    @cached_property
    def places(self) -> list[str]:
        folders = {path.rpartition("/")[0] for path, _ in self._sorted}
        return sorted({path for path, _ in self._sorted}.union(*map(with_folders, folders)))
