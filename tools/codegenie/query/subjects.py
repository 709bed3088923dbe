"""Finds the symbol that a question names: `NAME`, `Type.NAME`, `FILE:NAME` or a SCIP symbol."""

from collections import defaultdict
from typing import NamedTuple

from codegenie.query.errors import AmbiguousSubject, UnknownSubject
from codegenie.query.snapshot import Snapshot

_MINOR_KINDS = ("parameter", "type_parameter", "meta", "namespace")


class Name(NamedTuple):
    file: str | None
    qualified: str

    @property
    def last(self) -> str:
        return self.qualified.rpartition(".")[2]

    def __str__(self) -> str:
        return f"{self.file}:{self.qualified}" if self.file else self.qualified


class Definition(NamedTuple):
    """`number` and `symbol` are SCIP's. A symbol from another repository has no place."""

    number: int | None
    symbol: str | None
    qualified: str
    kind: str
    file: str | None
    line: int | None
    end_line: int | None

    @property
    def label(self) -> str:
        """What to ask for to mean this one."""
        return f"{self.file}:{self.qualified}" if self.file else self.symbol or self.qualified


SYMBOLS = "SELECT id, symbol, qualified, kind, file, line, end_line FROM symbols"
_DEFINITIONS = "SELECT NULL, NULL, qualified, kind, file, line, end_line FROM definitions"


def parse_name(snapshot: Snapshot, text: str) -> Name:
    place, colon, name = text.replace("::", ".").rpartition(":")
    if not colon or text.count(" ") >= 4:  # A SCIP symbol has five fields.
        return Name(None, text.replace("::", ".").replace("#", "."))
    if file := snapshot.find_file(place):
        return Name(file, name.replace("#", "."))
    raise snapshot.unknown_file(place)


def _matching(snapshot: Snapshot, sql: str, name: Name) -> list[Definition]:
    rows = map(Definition._make, snapshot.index.rows(f"{sql} WHERE name = ?", name.last))
    found = [d for d in rows if f".{d.qualified}".endswith(f".{name.qualified}") and name.file in (None, d.file)]
    found = [each for each in found if each.kind not in _MINOR_KINDS] or found
    found = [each for each in found if each.file] or found
    return [each for each in found if name.file and each.qualified == name.qualified] or found


def the_one(text: str, found: list[Definition]) -> list[Definition]:
    """Overloads, and a type's several declarations in one file, count as one symbol."""
    by_label = defaultdict(list)
    for each in found:
        by_label[each.label].append(each)
    if len(by_label) > 1:
        raise AmbiguousSubject("symbol", text, sorted(by_label))
    return found


def indexed_symbol(snapshot: Snapshot, text: str) -> list[Definition]:
    """Empty if no SCIP index has it."""
    if " " in text and (rows := snapshot.index.rows(f"{SYMBOLS} WHERE symbol = ?", text)):
        return [Definition._make(row) for row in rows]
    name = parse_name(snapshot, text)
    found = _matching(snapshot, SYMBOLS, name)
    unindexed = [each for each in written_definitions(snapshot, name) if not is_indexed(snapshot, each.file or "")]
    if unindexed and not any(each.file for each in found):
        return []  # The repository's own definition is meant, and not a library's of the same name.
    the_one(text, found + unindexed if found else [])
    return found


def with_constructors(snapshot: Snapshot, found: list[Definition]) -> list[Definition]:
    """An indexer takes `new Cart()` as a use of the constructor alone."""
    sql = f"{SYMBOLS} WHERE name IN ('<constructor>', '<init>', '.ctor') AND qualified = ? || '.' || name AND file IS ?"
    types = (each for each in found if each.kind == "type")
    return [
        *found,
        *(Definition._make(row) for each in types for row in snapshot.index.rows(sql, each.qualified, each.file)),
    ]


def is_indexed(snapshot: Snapshot, file: str) -> bool:
    return bool(snapshot.index.rows("SELECT 1 FROM documents WHERE path = ?", file))


def written_definitions(snapshot: Snapshot, name: Name) -> list[Definition]:
    """As the syntax shows them, with or without an index."""
    return _matching(snapshot, _DEFINITIONS, name)


def unknown_symbol(snapshot: Snapshot, text: str, noun: str = "symbol") -> UnknownSubject:
    names = snapshot.index.column("SELECT name FROM definitions UNION SELECT name FROM symbols WHERE file NOT NULL")
    name = parse_name(snapshot, text)
    elsewhere = sorted({each.label for each in written_definitions(snapshot, Name(None, name.last))})[:3]
    error = UnknownSubject(noun, name.last, names)
    return UnknownSubject(noun, text, (), f"did you mean {' or '.join(elsewhere)}?" if elsewhere else error.hint)
