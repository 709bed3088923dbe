"""`refs`."""

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.impact.trace import Impact
from codegenie.query.protocols import Occurrence
from codegenie.query.snapshot import Snapshot
from codegenie.query.subjects import (
    Definition,
    indexed_symbol,
    parse_name,
    unknown_symbol,
    with_constructors,
    written_definitions,
)
from codegenie.query.verb import Tool, Verb
from codegenie.syntax.roles import role_by_name

HOW_TO_INDEX = "gather with --profile full, or with --index scip:PATH@COMMIT"

_USES = "SELECT path, line, col FROM occurrences JOIN documents ON id = document WHERE symbol = ?"


def has_scip(snapshot: Snapshot) -> bool:
    return bool(snapshot.index.rows("SELECT 1 FROM documents LIMIT 1"))


def _code_basis(snapshot: Snapshot) -> Basis:
    return Basis(snapshot).any_change(lambda path: role_by_name(path) == "source").index("scip")


def scip_basis(snapshot: Snapshot, found: list[Definition]) -> Basis:
    """Also heeds the files that could use the symbol, but are in no index."""
    basis, unindexed = (
        _code_basis(snapshot).needs("scip_index"),
        set(snapshot.index.column("SELECT path FROM unindexed")),
    )
    files = [definition.file for definition in found if definition.file and unindexed]
    for user in Impact(snapshot, files, to_production=False).of("file", "test"):
        if user.path in unindexed:
            basis.gap("not_indexed", user.path, "no index covers {}, which could use it")
    return basis


def by_name_basis(snapshot: Snapshot) -> Basis:
    if snapshot.root is None:
        return Basis(snapshot).lacks(f"no SCIP index has it, and the repository was not found: {HOW_TO_INDEX}")
    sentence = f"no SCIP index has it, so these were matched by name with tree-sitter: {HOW_TO_INDEX}"
    return _code_basis(snapshot).gap("matched_by_name", ".", sentence)


def overall_basis(snapshot: Snapshot) -> Basis:
    return scip_basis(snapshot, []) if has_scip(snapshot) else by_name_basis(snapshot)


def check_known(snapshot: Snapshot, symbol: str, has_uses: bool) -> None:
    """Only an index can tell that a symbol does not exist."""
    if not has_uses and has_scip(snapshot) and not written_definitions(snapshot, parse_name(snapshot, symbol)):
        raise unknown_symbol(snapshot, symbol)


def refs(snapshot: Snapshot, symbol: str) -> Answer[Occurrence]:
    """Every use of a symbol: NAME, Type.NAME or FILE:NAME."""
    if found := with_constructors(snapshot, indexed_symbol(snapshot, symbol)):
        places = {row for definition in found for row in snapshot.index.rows(_USES, definition.number)}
        return scip_basis(snapshot, found).answer(Occurrence(*place) for place in sorted(places))

    from codegenie.query.syntax_search import find_uses

    uses = [Occurrence(use.file, use.line, use.col) for use in find_uses(snapshot, parse_name(snapshot, symbol))]
    check_known(snapshot, symbol, bool(uses))
    return by_name_basis(snapshot).answer(uses)


VERB = Verb(refs, "SYMBOL", [Tool("refs_to", core=True)])
