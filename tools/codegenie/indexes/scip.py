"""Reads a SCIP index. Documentation and source text are never decoded, so neither can reach an output.

The field numbers are those of scip.proto. Protobuf's wire format is small enough to need no generated code.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codegenie import sdk

INDEX_BYTES = 1_000_000_000
DEFINITION_ROLE = 1

_VARINT, _FIXED_64, _BYTES, _FIXED_32 = 0, 1, 2, 5
_COLUMN_UNITS = {1: "utf8", 2: "utf16", 3: "utf32"}
# What indexers use that are older than the field which says so.
_COLUMN_UNIT_OF_TOOL = {"scip-typescript": "utf16", "scip-python": "utf16", "scip-java": "utf16", "scip-go": "utf8"}
_RELATIONSHIPS = {2: "reference", 3: "implementation", 4: "type_definition", 5: "definition"}
_QUOTED_KEY = re.compile(r"""`["'](?:[^`]|``)*+`""")


class Document(NamedTuple):
    """Places count from 1, and a symbol is its position in the index's `symbols`."""

    path: str
    column_unit: str
    occurrences: list[tuple[int, int, int, int]]  # symbol, line, column, roles
    bodies: list[tuple[int, int, int, int, int]]  # symbol, line, column, end line, end column


class Index(NamedTuple):
    tool: str
    tool_version: str
    project_root: str
    symbols: list[str]
    relationships: list[tuple[int, int, str]]
    documents: list[Document]


def _varint(data: bytes, position: int) -> tuple[int, int]:
    value = 0
    for shift in range(0, 70, 7):
        byte = data[position]
        position += 1
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value, position
    raise ValueError


def _fields(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Each field's number, and its value as a number or as bytes; the other is 0 or empty."""
    position, end = 0, len(data)
    while position < end:
        tag, value = data[position], data[position + 1]
        if tag | value < 0x80 and tag & 5 == 0:  # The usual case, at twice the speed.
            position += 2
        else:
            tag, position = _varint(data, position)
            if tag & 7 in (_FIXED_64, _FIXED_32):
                position += 8 if tag & 7 == _FIXED_64 else 4
                continue
            value, position = _varint(data, position)
        if tag < 8 or tag & 7 not in (_VARINT, _BYTES):
            raise ValueError
        if tag & 7 == _VARINT:
            yield tag >> 3, value, b""
        else:
            position += value
            yield tag >> 3, 0, data[position - value : position]
    if position > end:
        raise ValueError


def _packed(data: bytes) -> list[int]:
    if data.isascii():
        return list(data)
    values, position = [], 0
    while position < len(data):
        value, position = _varint(data, position)
        values.append(value)
    return values


def _typed_range(data: bytes, length: int) -> list[int]:
    values = {number: value for number, value, _ in _fields(data)}
    return [values.get(number, 0) for number in range(1, length + 1)]


def _text(data: bytes, wanted: int) -> str:
    return next((content for number, _, content in _fields(data) if number == wanted), b"").decode(errors="replace")


def _is_range(numbers: list[int]) -> bool:
    return 3 <= len(numbers) <= 4 and max(numbers) < 2**31  # A negative number arrives as a huge one.


class _Reader:
    def __init__(self) -> None:
        self.numbers: dict[bytes, int] = {}
        self.relationships: set[tuple[int, int, str]] = set()

    def _number(self, symbol: bytes) -> int | None:
        if not symbol or symbol.startswith(b"local "):
            return None
        return self.numbers.setdefault(symbol, len(self.numbers))

    def _occurrence(self, data: bytes, document: Document) -> None:
        symbol, roles = b"", 0
        ranges: dict[int, list[int]] = {}
        for number, value, content in _fields(data):
            if number == 2:
                symbol = content
            elif number == 3:
                roles = value
            elif number in (1, 7):
                ranges[number] = ranges.get(number, []) + (_packed(content) if content else [value])
            elif 8 <= number <= 11:
                ranges[number] = _typed_range(content, 3 + number % 2)
        if (known := self._number(symbol)) is None:
            return
        if not _is_range(place := ranges.get(8) or ranges.get(9) or ranges.get(1, [])):
            raise ValueError
        document.occurrences.append((known, place[0] + 1, place[1] + 1, roles))
        if roles & DEFINITION_ROLE and _is_range(body := ranges.get(10) or ranges.get(11) or ranges.get(7, [])):
            end_line = body[2] if len(body) == 4 else body[0]
            document.bodies.append((known, body[0] + 1, body[1] + 1, end_line + 1, body[-1] + 1))

    def _symbol_information(self, data: bytes) -> None:
        fields = list(_fields(data))
        for related in (list(_fields(content)) for number, _, content in fields if number == 4):
            symbol, target = (self._number(next((c for n, _, c in each if n == 1), b"")) for each in (fields, related))
            if symbol is not None and target is not None:
                kinds = (_RELATIONSHIPS.get(number) for number, is_set, _ in related if is_set)
                self.relationships.update((symbol, target, kind) for kind in kinds if kind)

    def document(self, data: bytes) -> Document:
        document = Document("", "", [], [])
        for number, value, content in _fields(data):
            if number == 2:
                self._occurrence(content, document)
            elif number == 3:
                self._symbol_information(content)
            elif number == 1:
                document = document._replace(path=sdk.Identifier(content.decode(errors="replace")))
            elif number == 6:
                document = document._replace(column_unit=_COLUMN_UNITS.get(value, ""))
        return document


def _symbol_text(symbol: bytes) -> str:
    """An object's quoted key becomes part of its symbol, and is free text."""
    return sdk.Identifier(_QUOTED_KEY.sub(lambda key: sdk.redact(key[0]), symbol.decode(errors="replace")))


def read_index(data: bytes) -> Index:
    """Raises `InputError` for what is not a whole index."""
    reader, documents, metadata = _Reader(), [], None
    try:
        for number, _, content in _fields(data):
            if number == 1:
                metadata = content
            elif number == 2:
                documents.append(reader.document(content))
        tool_info = next((content for number, _, content in _fields(metadata or b"") if number == 2), b"")
        tool, version, root = _text(tool_info, 1), _text(tool_info, 2), _text(metadata or b"", 3)
    except (IndexError, ValueError):
        raise sdk.InputError("It is not a SCIP index, or it is cut short") from None
    if metadata is None:
        raise sdk.InputError("It is not a SCIP index: it has no metadata")
    usual_unit = _COLUMN_UNIT_OF_TOOL.get(tool, "unknown")
    documents = [document._replace(column_unit=document.column_unit or usual_unit) for document in documents]
    return Index(tool, version, root, list(map(_symbol_text, reader.numbers)), sorted(reader.relationships), documents)
