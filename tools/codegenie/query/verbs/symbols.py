"""`symbols`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from codegenie.query.answer import Answer
from codegenie.query.errors import QueryError
from codegenie.query.linking.stored import StoredCode
from codegenie.query.snapshot import Snapshot
from codegenie.query.store.index import Index
from codegenie.query.usage import PARTLY_PARSED, records_basis, unread_files
from codegenie.query.verb import Limit, Offset, Tool, Verb

Kind = Literal["function", "method", "class", "interface", "type", "constant", "variable", "field", "macro", "module"]
KIND_OF: dict[str, Kind] = {
    **{
        kind: kind
        for kind in ("function", "method", "class", "interface", "type", "constant", "variable", "field", "macro")
    },
    "struct": "class",
    "enum": "type",
    "constructor": "method",
    "namespace": "module",
}

_PART = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*|\d+")
_DEFINITIONS = """SELECT qualified, kind, file, line, end_line, space IS NULL FROM definitions
    WHERE name = ? AND kind != 'extension' ORDER BY kind = 'field', file, line"""


@dataclass(frozen=True)
class SymbolMatch:
    name: str
    kind: Kind
    file: str
    line: int
    end_line: int
    container: str | None = None
    """The types around it, joined with dots."""


def _parts(text: str) -> list[str]:
    return [part.lower() for part in _PART.findall(text)]


class _Names:
    def __init__(self, index: Index) -> None:
        sql = "SELECT name, COUNT(space) FROM definitions WHERE kind != 'extension' GROUP BY name"
        self.counts: dict[str, int] = dict(index.rows(sql))
        """Of the definitions that are not in a function."""
        self._lowered = [(name.lower(), name) for name in self.counts]

    def ranked(self, text: str) -> list[str]:
        wanted, candidates = _parts(text), self._lowered
        for word in wanted or [text]:
            candidates = [candidate for candidate in candidates if word in candidate[0]]
        split = ((name, _parts(name)) for _, name in candidates)
        ranks = [
            (name != text, parts != wanted, len(parts), len(name), name)
            for name, parts in split
            if name == text or _matches(parts, wanted)
        ]
        return [rank[-1] for rank in sorted(ranks)]


def _matches(parts: list[str], wanted: list[str]) -> bool:
    """Each word starts one of a name's parts, and may run on into the next."""
    return bool(wanted) and all(
        word in parts or any("".join(parts[start:]).startswith(word) for start in range(len(parts))) for word in wanted
    )


def symbols(snapshot: Snapshot, words: Sequence[str], *, limit: Limit, offset: Offset = 0) -> Answer[SymbolMatch]:
    """Where things are defined: an exact name first, then names with these parts."""
    holder, _, text = " ".join(words).strip().replace("::", ".").rpartition(".")
    if not text:
        raise QueryError("there is no word to search for", "give a name, or parts of one")
    known = snapshot.index.view(_Names)
    found: list[SymbolMatch] = []
    beyond_the_page = 0
    for name in known.ranked(text):
        if limit and not holder and len(found) > offset + limit:
            beyond_the_page += known.counts[name]
            continue
        for qualified, kind, file, line, end_line, is_local in snapshot.index.rows(_DEFINITIONS, name):
            container = qualified.removesuffix(name).removesuffix(".")
            if (name == text or not is_local) and holder.lower() in container.lower():
                found.append(SymbolMatch(name, KIND_OF[kind], file, line, end_line, container or None))
    basis, code, wanted = records_basis(snapshot), snapshot.index.view(StoredCode), _parts(text)
    for path, line in code.partial.items():
        # A definition that was not understood leaves its name behind as a use. A file with no names was not parsed at all.
        names = code.linker.names.file(path).record.used_names
        if not names or any(
            _matches(_parts(name), wanted) for name in names if all(word in name.lower() for word in wanted)
        ):
            basis.gap("parse_error", path, PARTLY_PARSED, line)
    for path in unread_files(snapshot):
        basis.gap("language_not_read", path, "the code of {} is not read")
    return replace(basis.answer(found).page(offset, limit), total=len(found) + beyond_the_page)


VERB = Verb(symbols, "WORD...", [Tool("find_symbols", core=True)])
