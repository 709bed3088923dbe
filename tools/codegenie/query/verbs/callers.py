"""`callers`."""

from codegenie.query.answer import Answer, not_negative
from codegenie.query.basis import Basis
from codegenie.query.calls import Call, walk_calls
from codegenie.query.snapshot import Snapshot
from codegenie.query.subjects import (
    Definition,
    Name,
    indexed_symbol,
    parse_name,
    with_constructors,
    written_definitions,
)
from codegenie.query.verb import Depth, Tool, Verb
from codegenie.query.verbs.refs import by_name_basis, check_known, scip_basis

_ENCLOSING = """SELECT qualified FROM definitions WHERE file = ?1 AND line <= ?2 AND ?2 <= end_line
    ORDER BY kind NOT IN ('function', 'method'), line DESC LIMIT 1"""


def _from_other_repositories(snapshot: Snapshot, followed: dict[Definition, int], basis: Basis) -> list[Call]:
    calls = []
    sql = "SELECT repository, file, line, uses, COUNT(*) OVER (PARTITION BY repository, symbol) FROM foreign_uses WHERE symbol = ? OR (name = ? AND defined_in = ?)"
    for callee, depth in followed.items():
        for repository, file, line, uses, kept in snapshot.index.rows(
            sql, callee.symbol, callee.qualified, callee.file
        ):
            calls.append(Call(file, callee.label, file, line, depth, repository))
            if kept < uses:
                basis.gap(
                    "sampled", ".", f"only some uses in other repositories are kept ({kept} of {uses} in {repository})"
                )
    basis.uses("cross_repo")
    return list(dict.fromkeys(calls))


def _callers_by_name(snapshot: Snapshot, name: Name) -> list[Call]:
    from codegenie.query.syntax_search import find_uses

    calls = []
    for use in find_uses(snapshot, name):
        if use.is_call:
            caller = ":".join([use.file, *snapshot.index.column(_ENCLOSING, use.file, use.line)])
            calls.append(Call(caller, str(name), use.file, use.line, 1))
    return list(dict.fromkeys(calls))


def callers(snapshot: Snapshot, symbol: str, *, depth: Depth = 1) -> Answer[Call]:
    """What calls a function, here and in other repositories whose indexes were given."""
    not_negative("depth", depth)
    if found := with_constructors(snapshot, indexed_symbol(snapshot, symbol)):
        calls, followed = walk_calls(snapshot, found, "callers", depth)
        basis = scip_basis(snapshot, found)
    else:
        name = parse_name(snapshot, symbol)
        calls, followed = _callers_by_name(snapshot, name), dict.fromkeys(written_definitions(snapshot, name), 1)
        check_known(snapshot, symbol, bool(calls))
        basis = by_name_basis(snapshot)
        if depth != 1:
            basis.gap("matched_by_name", ".", "without an index only direct callers are found")
    foreign = _from_other_repositories(snapshot, followed, basis) if snapshot.ran("cross_repo") else []
    return basis.answer(sorted([*calls, *foreign], key=lambda call: call.depth))


VERB = Verb(callers, "SYMBOL", [Tool("list_callers")])
