"""`traverse-call-graph`."""

from typing import Annotated

from codegenie.query.answer import Answer
from codegenie.query.calls import Call, Direction, walk_calls
from codegenie.query.snapshot import Snapshot
from codegenie.query.usage import Usage
from codegenie.query.verb import Depth, Tool, Verb


def traverse_call_graph(
    snapshot: Snapshot, symbol: str, *, direction: Annotated[Direction, "which way to go"] = "callees", depth: Depth = 1
) -> Answer[Call]:
    """The calls that lead from a function, or to it."""
    usage = Usage(snapshot)
    calls, _ = walk_calls(usage, usage.subject(symbol), direction, depth)
    return usage.callers_basis().answer(calls)


VERB = Verb(traverse_call_graph, "SYMBOL", [Tool("traverse_call_graph")])
