"""`callers`."""

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.calls import Call, walk_calls
from codegenie.query.snapshot import Snapshot
from codegenie.query.subjects import Subject
from codegenie.query.usage import Usage
from codegenie.query.verb import Depth, Tool, Verb

_FOREIGN_USES = """SELECT repository, file, line, uses, COUNT(*) OVER (PARTITION BY repository, symbol) FROM foreign_uses
    WHERE symbol = ? OR defined_in || ':' || name = ?"""


def _from_other_repositories(snapshot: Snapshot, followed: dict[Subject, int], basis: Basis) -> list[Call]:
    calls = []
    for callee, depth in followed.items():
        for symbol, label in [(row.symbol, row.label) for row in callee.indexed] or [(None, callee.label)]:
            for repository, file, line, uses, kept in snapshot.index.rows(_FOREIGN_USES, symbol, label):
                calls.append(Call(file, callee.label, file, line, depth, repository))
                if kept < uses:
                    basis.gap(
                        "sampled",
                        ".",
                        f"only some uses in other repositories are kept ({kept} of {uses} in {repository})",
                    )
    basis.uses("cross_repo")
    return list(dict.fromkeys(calls))


def callers(snapshot: Snapshot, symbol: str, *, depth: Depth = 1) -> Answer[Call]:
    """What calls a function, here and in other repositories whose indexes were given."""
    usage = Usage(snapshot)
    calls, followed = walk_calls(usage, usage.subject(symbol), "callers", depth)
    basis = usage.callers_basis()
    foreign = _from_other_repositories(snapshot, followed, basis) if snapshot.ran("cross_repo") else []
    return basis.answer(sorted([*calls, *foreign], key=lambda call: (call.evidence == "name", call.depth)))


VERB = Verb(callers, "SYMBOL", [Tool("list_callers")])
