"""The call graph. SCIP does not tell a call from another use, so a function that is passed on counts as called."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from codegenie.query.graph import Edge, Walk
from codegenie.query.snapshot import Snapshot
from codegenie.query.subjects import (
    SYMBOLS,
    Definition,
)

Direction = Literal["callers", "callees"]

_OCCURRENCES = "FROM occurrences JOIN documents ON id = document WHERE NOT is_import"
# A call to an interface's method may reach any implementation of it.
_CALLERS = f"""SELECT enclosing, path, line {_OCCURRENCES} AND symbol IN (
    SELECT ?1 UNION SELECT target FROM implementations JOIN symbols ON id = target
    WHERE implementations.symbol = ?1 AND kind = 'method') ORDER BY path, line"""
_CALLEES = f"SELECT symbol, path, line {_OCCURRENCES} AND enclosing = ? ORDER BY path, line, col"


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


def _symbol(snapshot: Snapshot, number: int) -> Definition:
    return Definition._make(snapshot.index.rows(f"{SYMBOLS} WHERE id = ?", number)[0])


def _neighbours(
    snapshot: Snapshot, symbol: Definition, direction: Direction, depth: int
) -> Iterator[tuple[Call, Definition | None]]:
    for number, file, line in snapshot.index.rows(_CALLERS if direction == "callers" else _CALLEES, symbol.number):
        other = None if number is None else _symbol(snapshot, number)
        if direction == "callers":
            yield Call(other.label if other else file, symbol.label, file, line, depth), other
        elif other and (other.kind in ("method", "macro") or (other.kind == "term" and other.end_line)):
            yield Call(symbol.label, other.label, file, line, depth), other


def walk_calls(
    snapshot: Snapshot, starts: list[Definition], direction: Direction, depth: int
) -> tuple[list[Call], dict[Definition, int]]:
    """The calls, and the symbols that were followed, each with the depth of its calls."""
    calls_of: dict[Definition, list[Call]] = {}

    def follow(symbol: Definition) -> list[Edge[Definition]]:
        found = list(_neighbours(snapshot, symbol, direction, 0))
        calls_of[symbol] = [call for call, _ in found]
        return [Edge(other) for _, other in found if other]

    steps = Walk(map(Edge, starts), follow, depth).steps
    followed = {symbol: steps[symbol].depth + 1 for symbol in calls_of}
    calls = (replace(call, depth=distance) for symbol, distance in followed.items() for call in calls_of[symbol])
    return list(dict.fromkeys(calls)), followed
