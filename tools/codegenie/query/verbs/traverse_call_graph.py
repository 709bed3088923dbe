"""`traverse-call-graph`."""

from typing import Annotated

from codegenie.query.answer import Answer, not_negative
from codegenie.query.basis import Basis
from codegenie.query.calls import Call, Direction, walk_calls
from codegenie.query.snapshot import Snapshot
from codegenie.query.subjects import (
    indexed_symbol,
    parse_name,
    unknown_symbol,
    with_constructors,
    written_definitions,
)
from codegenie.query.verb import Depth, Tool, Verb
from codegenie.query.verbs.refs import HOW_TO_INDEX, has_scip, scip_basis


def traverse_call_graph(
    snapshot: Snapshot, symbol: str, *, direction: Annotated[Direction, "which way to go"] = "callees", depth: Depth = 1
) -> Answer[Call]:
    """The calls that lead from a function, or to it."""
    not_negative("depth", depth)
    if found := with_constructors(snapshot, indexed_symbol(snapshot, symbol)):
        return scip_basis(snapshot, found).answer(walk_calls(snapshot, found, direction, depth)[0])
    if has_scip(snapshot) and not written_definitions(snapshot, parse_name(snapshot, symbol)):
        raise unknown_symbol(snapshot, symbol)
    return Basis(snapshot).lacks(f"no SCIP index has it: {HOW_TO_INDEX}").answer([])


VERB = Verb(traverse_call_graph, "SYMBOL", [Tool("traverse_call_graph")])
