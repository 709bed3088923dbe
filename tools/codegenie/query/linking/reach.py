"""Which files' code reaches a file's definitions, use by use."""

from collections.abc import Sequence

from codegenie.languages.records import IMPORT, LOCAL
from codegenie.query.graph import Edge, Walk
from codegenie.query.linking.stored import StoredCode
from codegenie.query.linking.uses import Search
from codegenie.query.linking.values import Symbol
from codegenie.query.store.index import Index

_MOST_SEARCHED_FILES = 4000


def files_reaching(index: Index, file: str, lines: Sequence[tuple[int, int]] = ()) -> dict[str, int]:
    """Each other file with its distance: 1 if it uses a definition of `file`, or one that overlaps `lines`.

    This is for ranking, and is not complete: it follows only linked uses, nearest first, and stops after a fixed amount of work.
    """
    linker = index.view(StoredCode).linker
    users: dict[Symbol, set[str]] = {}
    searched = 0

    def follow(symbol: Symbol) -> list[Edge[Symbol]]:
        nonlocal searched
        if searched > _MOST_SEARCHED_FILES:
            return []
        search = Search(linker, [symbol])
        found = [item for item in search.uses() if item.evidence == "linked" and not item.use.flags & IMPORT]
        searched, users[symbol] = searched + len(search.searched), {item.file for item in found}
        return [Edge(Symbol(item.file, item.use.enclosing)) for item in found if item.use.enclosing >= 0]

    starts = (
        Edge(Symbol(file, number))
        for number, found in enumerate(linker.names.file(file).record.definitions)
        if found.name and not found.flags & LOCAL and found.kind not in ("extension", "namespace")
        if not lines or any(first <= found.end_line and found.line <= last for first, last in lines)
    )
    distances: dict[str, int] = {}
    for symbol, step in Walk(starts, follow).steps.items():
        for user in sorted(users.get(symbol, set()) - {file}):
            distances.setdefault(user, step.depth + 1)
    return distances
