"""Reads a SCIP index. Documentation and source text are never decoded, so neither can reach an output."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from codegenie import sdk
from codegenie.sdk.redaction import redact

INDEX_BYTES = 1_000_000_000
DEFINITION_ROLE = 1

_COLUMN_UNITS = {1: "utf8", 2: "utf16", 3: "utf32"}
# What indexers use that are older than the field which says so.
_COLUMN_UNIT_OF_TOOL = {"scip-typescript": "utf16", "scip-python": "utf16", "scip-java": "utf16", "scip-go": "utf8"}
_RELATIONSHIPS = ("reference", "implementation", "type_definition", "definition")
_QUOTED_KEY = re.compile(r"""`["'](?:[^`]|``)*+`""")
_RUST_IMPLEMENTATION = re.compile(r"impl#\[.*\]\[`?(?:\w+::)*(\w+)[^#]*\](\w+\(\)\.)$")
_RUST_TRAIT_METHOD = re.compile(r"[ /](\w+)#(\w+\(\)\.)$")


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


def _range(occurrence: Any, name: str) -> list[int] | None:
    """Three numbers for one line, or four. Newer indexers write a message in place of the list."""
    numbers = getattr(occurrence, name)[:]
    for field in (f"single_line_{name}", f"multi_line_{name}"):
        if occurrence.HasField(field):
            typed = getattr(occurrence, field)
            numbers = [getattr(typed, part.name) for part in typed.DESCRIPTOR.fields]
    return numbers if 3 <= len(numbers) <= 4 and min(numbers) >= 0 else None


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


class _Reader:
    def __init__(self) -> None:
        self.numbers: dict[bytes, int] = {}
        self.relationships: set[tuple[int, int, str]] = set()

    def _number(self, symbol: bytes) -> int | None:
        if not symbol or symbol.startswith(b"local "):
            return None
        return self.numbers.setdefault(symbol, len(self.numbers))

    def document(self, message: Any, usual_unit: str) -> Document:
        unit = _COLUMN_UNITS.get(message.position_encoding, usual_unit)
        document = Document(sdk.Identifier(_text(message.relative_path)), unit, [], [])
        for occurrence in message.occurrences:
            if (known := self._number(occurrence.symbol)) is None:
                continue
            if not (place := _range(occurrence, "range")):
                raise ValueError
            document.occurrences.append((known, place[0] + 1, place[1] + 1, roles := occurrence.symbol_roles))
            if roles & DEFINITION_ROLE and (body := _range(occurrence, "enclosing_range")):
                end_line = body[2] if len(body) == 4 else body[0]
                document.bodies.append((known, body[0] + 1, body[1] + 1, end_line + 1, body[-1] + 1))
        for information in message.symbols:
            for related in information.relationships:
                symbol, target = self._number(information.symbol), self._number(related.symbol)
                if symbol is not None and target is not None:
                    kinds = (kind for kind in _RELATIONSHIPS if getattr(related, f"is_{kind}"))
                    self.relationships.update((symbol, target, kind) for kind in kinds)
        return document


def _symbol_text(symbol: bytes) -> str:
    """An object's quoted key becomes part of its symbol, and is free text."""
    return sdk.Identifier(_QUOTED_KEY.sub(lambda key: redact(key[0]), symbol.decode(errors="replace")))


def _trait_implementations(symbols: list[str]) -> Iterator[tuple[int, int, str]]:
    """rust-analyzer writes no relationships, but `impl#[Cart][Priced]pay().` names the trait of `Priced#pay().`."""
    declared = defaultdict(list)
    for number, symbol in enumerate(symbols):
        if method := _RUST_TRAIT_METHOD.search(symbol):
            declared[method.groups()].append(number)
    for number, symbol in enumerate(symbols):
        if method := _RUST_IMPLEMENTATION.search(symbol):
            yield from ((number, target, "implementation") for target in declared[method.groups()])


def read_index(data: bytes) -> Index:
    """Raises `InputError` for what is not a whole index."""
    from google.protobuf.message import DecodeError  # On demand: most gathers have no index.

    from codegenie.indexes.scip_messages import MESSAGES

    reader = _Reader()
    try:
        index = MESSAGES["Index"].FromString(data)
        metadata = index.metadata
        tool, version, root = map(_text, (metadata.tool_info.name, metadata.tool_info.version, metadata.project_root))
        usual_unit = _COLUMN_UNIT_OF_TOOL.get(tool, "unknown")
        documents = [reader.document(MESSAGES["Document"].FromString(part), usual_unit) for part in index.documents]
    except (DecodeError, ValueError):
        raise sdk.InputError("It is not a SCIP index, or it is cut short") from None
    if not index.HasField("metadata"):
        raise sdk.InputError("It is not a SCIP index: it has no metadata")
    symbols = list(map(_symbol_text, reader.numbers))
    if tool == "rust-analyzer":
        reader.relationships.update(_trait_implementations(symbols))
    return Index(tool, version, root, symbols, sorted(reader.relationships), documents)
