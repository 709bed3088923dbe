"""The call graph. SCIP does not tell a call from another use, so a function that is passed on counts as called."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from codegenie.query.answer import Answer, a_few, answer, at_worst_degraded, not_negative
from codegenie.query.references import HOW_TO_INDEX, by_name_confidence, check_known, has_scip, scip_confidence
from codegenie.query.snapshot import Snapshot
from codegenie.query.subjects import (
    SYMBOLS,
    Definition,
    Name,
    indexed_symbol,
    parse_name,
    unknown_symbol,
    with_constructors,
    written_definitions,
)
from codegenie_schemas.confidence import AdapterConfidence, Degraded, Trusted, Unavailable

Direction = Literal["callers", "callees"]

_OCCURRENCES = "FROM occurrences JOIN documents ON id = document WHERE NOT is_import"
# A call to an interface's method may reach any implementation of it.
_CALLERS = f"""SELECT enclosing, path, line {_OCCURRENCES} AND symbol IN (
    SELECT ?1 UNION SELECT target FROM implementations JOIN symbols ON id = target
    WHERE implementations.symbol = ?1 AND kind = 'method') ORDER BY path, line"""
_CALLEES = f"SELECT symbol, path, line {_OCCURRENCES} AND enclosing = ? ORDER BY path, line, col"
_ENCLOSING = """SELECT qualified FROM definitions WHERE file = ?1 AND line <= ?2 AND ?2 <= end_line
    ORDER BY kind NOT IN ('function', 'method'), line DESC LIMIT 1"""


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


def _walk(
    snapshot: Snapshot, starts: list[Definition], direction: Direction, depth: int
) -> tuple[list[Call], dict[Definition, int]]:
    """The calls, and the symbols that were followed, each with the depth of its calls."""
    calls: dict[Call, None] = {}
    followed: dict[Definition, int] = {}
    level, distance = dict.fromkeys(starts), 1
    while level and distance <= (depth or distance):
        followed |= dict.fromkeys(level, distance)
        found = [pair for symbol in level for pair in _neighbours(snapshot, symbol, direction, distance)]
        calls |= dict.fromkeys(call for call, _ in found)
        level, distance = dict.fromkeys(other for _, other in found if other and other not in followed), distance + 1
    return list(calls), followed


def _from_other_repositories(
    snapshot: Snapshot, followed: dict[Definition, int]
) -> tuple[list[Call], AdapterConfidence]:
    calls, sampled = [], []
    sql = "SELECT repository, file, line, uses, COUNT(*) OVER (PARTITION BY repository, symbol) FROM foreign_uses WHERE symbol = ? OR (name = ? AND defined_in = ?)"
    for each, depth in followed.items() if snapshot.ran("cross_repo") else ():
        for repository, file, line, uses, kept in snapshot.index.rows(sql, each.symbol, each.qualified, each.file):
            calls.append(Call(file, each.label, file, line, depth, repository))
            sampled += [f"{kept} of {uses} in {repository}"] * (kept < uses)
    shown = a_few(list(dict.fromkeys(sampled)))
    return list(dict.fromkeys(calls)), Degraded(
        f"only some uses in other repositories are kept ({shown})"
    ) if sampled else Trusted()


def _callers_by_name(snapshot: Snapshot, name: Name) -> list[Call]:
    from codegenie.query.syntax_search import find_uses

    calls = []
    for use in find_uses(snapshot, name):
        if use.is_call:
            caller = ":".join([use.file, *snapshot.index.column(_ENCLOSING, use.file, use.line)])
            calls.append(Call(caller, str(name), use.file, use.line, 1))
    return list(dict.fromkeys(calls))


def callers(snapshot: Snapshot, symbol: str, depth: int) -> Answer[Call]:
    not_negative("depth", depth)
    if found := with_constructors(snapshot, indexed_symbol(snapshot, symbol)):
        calls, followed = _walk(snapshot, found, "callers", depth)
        confidence = scip_confidence(snapshot, found)
    else:
        name = parse_name(snapshot, symbol)
        calls, followed = _callers_by_name(snapshot, name), dict.fromkeys(written_definitions(snapshot, name), 1)
        check_known(snapshot, symbol, bool(calls))
        confidence = by_name_confidence(snapshot)
    shallow = Degraded("without an index only direct callers are found") if depth != 1 and not found else Trusted()
    foreign, sampled = _from_other_repositories(snapshot, followed)
    others = at_worst_degraded(snapshot.confidence("cross_repo")) if snapshot.ran("cross_repo") else Trusted()
    return answer(sorted([*calls, *foreign], key=lambda call: call.depth), confidence, shallow, sampled, others)


def traverse_call_graph(snapshot: Snapshot, symbol: str, direction: Direction, depth: int) -> Answer[Call]:
    not_negative("depth", depth)
    if found := with_constructors(snapshot, indexed_symbol(snapshot, symbol)):
        return answer(_walk(snapshot, found, direction, depth)[0], scip_confidence(snapshot, found))
    if has_scip(snapshot) and not written_definitions(snapshot, parse_name(snapshot, symbol)):
        raise unknown_symbol(snapshot, symbol)
    return answer([], Unavailable(f"no SCIP index has it: {HOW_TO_INDEX}"), snapshot.index_health("scip"))
