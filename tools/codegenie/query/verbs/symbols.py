"""`symbols`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from codegenie.query.answer import Answer
from codegenie.query.errors import QueryError
from codegenie.query.linking.stored import StoredCode
from codegenie.query.snapshot import Snapshot
from codegenie.query.store.index import Index
from codegenie.query.usage import PARTLY_PARSED, records_basis, unread_files
from codegenie.query.verb import Tool, Verb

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


def _all_names(index: Index) -> list[tuple[str, str]]:
    return [(name.lower(), name) for name in index.column("SELECT DISTINCT name FROM definitions")]


def _matches(name: str, wanted: list[str]) -> bool:
    """Each word starts one of the name's parts, and may run on into the next."""
    parts = _parts(name)
    endings = ["".join(parts[start:]) for start in range(len(parts))]
    return all(any(ending.startswith(word) for ending in endings) for word in wanted)


def _ranked_names(index: Index, text: str) -> list[str]:
    wanted, candidates = _parts(text), index.view(_all_names)
    for word in wanted or [text]:
        candidates = [candidate for candidate in candidates if word in candidate[0]]
    names = (name for _, name in candidates if name == text or (wanted and _matches(name, wanted)))
    return sorted(names, key=lambda name: (name != text, _parts(name) != wanted, len(_parts(name)), len(name), name))


def symbols(snapshot: Snapshot, words: Sequence[str]) -> Answer[SymbolMatch]:
    """Where things are defined: an exact name first, then names with these parts."""
    holder, _, text = " ".join(words).strip().replace("::", ".").rpartition(".")
    if not text:
        raise QueryError("there is no word to search for", "give a name, or parts of one")
    found = []
    for name in _ranked_names(snapshot.index, text):
        for qualified, kind, file, line, end_line, is_local in snapshot.index.rows(_DEFINITIONS, name):
            container = qualified.removesuffix(name).removesuffix(".")
            if (name == text or not is_local) and holder.lower() in container.lower():
                found.append(SymbolMatch(name, KIND_OF[kind], file, line, end_line, container or None))
    basis, code, wanted = records_basis(snapshot), snapshot.index.view(StoredCode), _parts(text)
    for path, line in code.partial.items():
        # A definition that was not understood leaves its name behind as a use. A file with no names was not parsed at all.
        names = code.linker.names.file(path).record.used_names
        if not names or any(_matches(name, wanted) for name in names if all(word in name.lower() for word in wanted)):
            basis.gap("parse_error", path, PARTLY_PARSED, line)
    for path in unread_files(snapshot):
        basis.gap("language_not_read", path, "the code of {} is not read")
    return basis.answer(found)


VERB = Verb(symbols, "WORD...", [Tool("find_symbols", core=True)])
