"""Finds the symbol that a question names: `NAME`, `Type.NAME`, `FILE:NAME` or a SCIP symbol."""

from collections import defaultdict
from typing import NamedTuple

from codegenie.languages import records
from codegenie.query.errors import AmbiguousSubject, UnknownSubject
from codegenie.query.linking.code import label_of
from codegenie.query.linking.stored import StoredCode
from codegenie.query.linking.values import Module, Symbol, symbols_in
from codegenie.query.snapshot import Snapshot

# A name means one of these only if it means nothing else.
_MINOR_KINDS = ("parameter", "type_parameter", "meta", "namespace", "constructor", "field")


class Name(NamedTuple):
    file: str | None
    qualified: str

    @property
    def last(self) -> str:
        return self.qualified.rpartition(".")[2]

    def __str__(self) -> str:
        return f"{self.file}:{self.qualified}" if self.file else self.qualified


class Definition(NamedTuple):
    """`number` is its place in SCIP's symbols if it has a `symbol`, else in its file's record.

    A symbol from another repository has no file.
    """

    number: int | None
    symbol: str | None
    qualified: str
    kind: str
    file: str | None
    line: int | None
    end_line: int | None
    space: str | None = ""  # None for a definition in a function.

    @property
    def label(self) -> str:
        """What to ask for to mean this one."""
        return f"{self.file}:{self.qualified}" if self.file else self.symbol or self.qualified


class Subject(NamedTuple):
    """One symbol, as the records have it and as a SCIP index does."""

    label: str
    written: tuple[Symbol, ...]
    indexed: tuple[Definition, ...]


SYMBOLS = "SELECT id, symbol, qualified, kind, file, line, end_line, '' FROM symbols"
_WRITTEN = """SELECT number, NULL, qualified, kind, file, line, end_line, space FROM definitions WHERE name = ?1 AND kind != 'extension'
    UNION ALL SELECT NULL, NULL, qualified, kind, file, line, end_line, '' FROM migrated_definitions WHERE name = ?1"""


def parse_name(snapshot: Snapshot, text: str) -> Name:
    dotted = (
        text.replace("::", ".").replace("\\", ".") if ":" not in text.replace("::", "") else text.replace("::", ".")
    )
    place, colon, name = dotted.rpartition(":")
    if not colon or text.count(" ") >= 4:  # A SCIP symbol has five fields.
        return Name(None, _dotted(dotted))
    if file := snapshot.find_file(place):
        return Name(file, _dotted(name))
    raise snapshot.unknown_file(place)


def _dotted(name: str) -> str:
    """`Cart#add` is `Cart.add`, but `Cart.#add` has a private name."""
    return name if name.startswith("#") or ".#" in name else name.replace("#", ".")


def _matching(snapshot: Snapshot, sql: str, name: Name) -> list[Definition]:
    found = [
        row
        for row in map(Definition._make, snapshot.index.rows(sql, name.last))
        if name.file in (None, row.file)
        and any(f".{whole}".endswith(f".{name.qualified}") for whole in (row.qualified, f"{row.space}.{name.last}"))
    ]
    found = [row for row in found if row.space is not None] or found
    found = [row for row in found if row.kind not in _MINOR_KINDS] or found
    found = [row for row in found if row.file] or found
    return [row for row in found if name.file and row.qualified == name.qualified] or found


def written_definitions(snapshot: Snapshot, name: Name) -> list[Definition]:
    """As the syntax shows them, with or without an index."""
    return _matching(snapshot, _WRITTEN, name)


def the_one(text: str, found: list[Definition]) -> list[Definition]:
    """Overloads, and a type's several declarations in one file, count as one symbol."""
    if len(labels := {row.label for row in found}) > 1:
        raise AmbiguousSubject("symbol", text, sorted(labels))
    return found


def unknown_symbol(snapshot: Snapshot, text: str, noun: str = "symbol") -> UnknownSubject:
    sql = "SELECT name FROM definitions UNION SELECT name FROM migrated_definitions UNION SELECT name FROM symbols WHERE file NOT NULL"
    name = parse_name(snapshot, text)
    elsewhere = sorted({row.label for row in written_definitions(snapshot, Name(None, name.last))})[:3]
    hint = (
        f"did you mean {' or '.join(elsewhere)}?"
        if elsewhere
        else UnknownSubject(noun, name.last, snapshot.index.column(sql)).hint
    )
    return UnknownSubject(noun, text, (), hint)


class Subjects:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._rows = snapshot, snapshot.index.rows
        self.linker = snapshot.index.view(StoredCode).linker
        self._names = self.linker.names

    def label(self, symbol: Symbol) -> str:
        file, definition = self._names.file(symbol.file), self._names.definition(symbol)
        return f"{symbol.file}:{label_of(file.record, definition, file.reader) or records.DEFAULT_EXPORT}"

    def _declarations(self, symbol: Symbol) -> list[Symbol]:
        """Its overloads, the other parts of a partial type, and in C the declarations that go with a definition."""
        names, file, definition = self._names, self._names.file(symbol.file), self._names.definition(symbol)
        own = enumerate(file.record.definitions)
        found = [
            Symbol(file.path, number)
            for number, other in own
            if other.name == definition.name and other.container == definition.container and other.kind != "extension"
        ]
        if definition.flags & (records.LOCAL | records.FILE_PRIVATE) or not file.linking.shared_namespaces:
            return found
        space = names.qualified(symbol).removesuffix(definition.name).removesuffix(".")
        others = [Symbol(path, number) for path, number, _ in names.spaces(file.reader, definition.name).get(space, ())]
        others = [other for other in others if not names.definition(other).flags & records.FILE_PRIVATE]
        if file.linking.separate_declarations:
            is_declared = any(names.definition(other).flags & records.BODILESS for other in others)
            return sorted({*found, *others}) if is_declared else found
        is_reopened = definition.kind in (*records.TYPE_KINDS, "namespace") and file.linking.outer_namespaces
        near = {*names.code.imports(file.path)} if not file.linking.dynamic else {other.file for other in others}
        return sorted({*found, *(other for other in others if is_reopened and other.file in near)})

    def _with_constructors(self, found: list[Definition]) -> tuple[Definition, ...]:
        """An indexer takes `new Cart()` as a use of the constructor alone."""
        sql = f"{SYMBOLS} WHERE name IN ('<constructor>', '<init>', '.ctor') AND qualified = ? || '.' || name AND file IS ?"
        types = (row for row in found if row.kind == "type")
        return (
            *found,
            *(Definition._make(other) for row in types for other in self._rows(sql, row.qualified, row.file)),
        )

    def of_written(self, symbol: Symbol) -> Subject:
        written, name = self._declarations(symbol), self._names.definition(symbol).name
        places = {(other.file, self._names.definition(other).line) for other in written}
        rows = map(
            Definition._make,
            self._rows(f"{SYMBOLS} WHERE name = ?", "<constructor>" if name == "constructor" else name),
        )
        indexed = [
            row
            for row in rows
            if row.kind != "parameter" and ((row.file, row.line) in places or row.label == self.label(symbol))
        ]
        defining = [other for other in written if not self._names.definition(other).flags & records.BODILESS]
        return Subject(self.label((defining or written)[0]), tuple(written), self._with_constructors(indexed))

    def of_indexed(self, found: list[Definition]) -> Subject:
        first = found[0]
        name = first.qualified.rpartition(".")[2].replace("<constructor>", "constructor")
        sql = "SELECT number FROM definitions WHERE name = ? AND file = ? AND line = ?"
        for (number,) in self._rows(sql, name, first.file, first.line):
            subject = self.of_written(Symbol(first.file or "", number))
            return subject if subject.indexed else subject._replace(indexed=self._with_constructors(found))
        return Subject(first.label, (), self._with_constructors(found))

    def _passed_on(self, name: Name) -> list[Symbol]:
        """What a file exports under that name, or a type inherits."""
        holder, _, last = name.qualified.rpartition(".")
        if not holder:
            values = self.linker.member((Module(name.file),), last, self._names.file(name.file)) if name.file else ()
            return symbols_in(values)
        types = written_definitions(self._snapshot, name._replace(qualified=holder))
        symbols = (Symbol(row.file, row.number) for row in types if row.file and row.number is not None)
        return [member for symbol in symbols for member in self._names.inherited(symbol, last)]

    def find(self, text: str) -> Subject | None:
        if " " in text and (rows := self._rows(f"{SYMBOLS} WHERE symbol = ?", text)):
            return self.of_indexed([*map(Definition._make, rows)])
        name = parse_name(self._snapshot, text)
        rows = written_definitions(self._snapshot, name)
        symbols = [Symbol(row.file, row.number) for row in rows if row.file and row.number is not None]
        by_label: dict[str, list[Subject]] = defaultdict(list)
        for symbol in symbols or self._passed_on(name):
            subject = self.of_written(symbol)
            by_label[subject.label].append(subject)
        if len(by_label) > 1:
            raise AmbiguousSubject("symbol", text, sorted(by_label))
        if by_label:
            return next(iter(by_label.values()))[0]
        indexed = the_one(text, _matching(self._snapshot, f"{SYMBOLS} WHERE name = ?", name))
        return self.of_indexed(indexed) if indexed else None
