"""Where a symbol is used."""

from codegenie.query.answer import Answer, a_few, answer, at_worst_degraded, weakest
from codegenie.query.protocols import Occurrence
from codegenie.query.reach import Reach
from codegenie.query.snapshot import Snapshot
from codegenie.query.subjects import (
    Definition,
    indexed_symbol,
    parse_name,
    unknown_symbol,
    with_constructors,
    written_definitions,
)
from codegenie_schemas.confidence import AdapterConfidence, Degraded, Trusted, Unavailable

HOW_TO_INDEX = "gather with --profile full, or with --index scip:PATH@COMMIT"

_USES = "SELECT path, line, col FROM occurrences JOIN documents ON id = document WHERE symbol = ?"


def has_scip(snapshot: Snapshot) -> bool:
    return bool(snapshot.index.rows("SELECT 1 FROM documents LIMIT 1"))


def scip_confidence(snapshot: Snapshot, found: list[Definition]) -> AdapterConfidence:
    """Also heeds the files that could use the symbol, but are in no index."""
    unindexed = set(snapshot.index.column("SELECT path FROM unindexed"))
    users = Reach(snapshot.index, {each.file for each in found if each.file} if unindexed else ()).steps
    missed = sorted(unindexed.intersection(users))
    gap = Degraded(f"no index covers {a_few(missed)}, which could use it") if missed else Trusted()
    return weakest(snapshot.confidence("scip_index"), snapshot.index_health("scip"), gap)


def by_name_confidence(snapshot: Snapshot) -> AdapterConfidence:
    if snapshot.root is None:
        return Unavailable(f"no SCIP index has it, and the repository was not found: {HOW_TO_INDEX}")
    by_name = Degraded(f"no SCIP index has it, so these were matched by name with tree-sitter: {HOW_TO_INDEX}")
    return at_worst_degraded(by_name, snapshot.confidence(), snapshot.index_health("scip"))


def check_known(snapshot: Snapshot, symbol: str, has_uses: bool) -> None:
    """Only an index can tell that a symbol does not exist."""
    if not has_uses and has_scip(snapshot) and not written_definitions(snapshot, parse_name(snapshot, symbol)):
        raise unknown_symbol(snapshot, symbol)


class IndexedScip:
    """Falls back to the files' syntax for a symbol that no SCIP index has."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def confidence(self) -> AdapterConfidence:
        snapshot = self._snapshot
        return scip_confidence(snapshot, []) if has_scip(snapshot) else by_name_confidence(snapshot)

    def refs(self, symbol: str) -> Answer[Occurrence]:
        snapshot = self._snapshot
        if found := with_constructors(snapshot, indexed_symbol(snapshot, symbol)):
            places = {row for each in found for row in snapshot.index.rows(_USES, each.number)}
            return answer((Occurrence(*place) for place in sorted(places)), scip_confidence(snapshot, found))

        from codegenie.query.syntax_search import find_uses

        uses = [Occurrence(use.file, use.line, use.col) for use in find_uses(snapshot, parse_name(snapshot, symbol))]
        check_known(snapshot, symbol, bool(uses))
        return answer(uses, by_name_confidence(snapshot))
