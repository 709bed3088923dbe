"""Collects one file's definitions, as rows in the order of the fields of the models in `symbol_graph`."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codegenie.sdk import Identifier
from codegenie.sdk.limits import NESTING_LEVELS

_LONGEST_SIGNATURE = 300
_FREE_TEXT = re.compile(rb"""["'`#/@]""")
_TYPES = {"type", "type_annotation", "type_parameters"}
_LEFT_OUT = ("comment", "decorator", "annotation")
_PADDING = re.compile(r"(?<=[(\[<]) |,? (?=\))")
_TYPE_NAME = re.compile(r"[\w$]+(?:(?:\.|::)[\w$]+)*")


def child_of_type(node: Node | None, *types: str) -> Node | None:
    return next((child for child in node.children if child.type in types), None) if node else None


def members_of(node: Node | None) -> list[Node]:
    return node.named_children if node else []


def inside(container: str | None, name: str) -> str:
    return f"{container}.{name}" if container else name


def may_enter(container: str) -> bool:
    return container.count(".") < NESTING_LEVELS


def _prose(node: Node) -> Iterator[tuple[Node, bytes]]:
    """The comments, annotations and string values under a node, each with what stands for it."""
    pending = [node]
    while pending:
        current = pending.pop()
        if current.type in _TYPES:
            continue
        if current.type.endswith(_LEFT_OUT):
            yield current, b""
        elif "string" in current.type or current.type == "regex":
            yield current, '"…"'.encode()
        else:
            pending += reversed(current.named_children)


class Outline:
    def __init__(self, code: bytes) -> None:
        self._code, self._is_ascii = code, code.isascii()
        self._last_place = (0, 0, 0)
        self.definitions: list[list[object]] = []
        self.supertypes: list[list[object]] = []
        self.reexports: list[list[object]] = []

    def text(self, node: Node | None) -> str:
        return self._code[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def _column(self, node: Node) -> int:
        """In characters. It counts on from the last place, since a minified file is all one line."""
        row, offset = node.start_point
        if self._is_ascii:
            return offset + 1
        last_row, start, column = self._last_place
        if row != last_row or start > node.start_byte:
            start, column = node.start_byte - offset, 0
        column += len(self._code[start : node.start_byte].decode(errors="replace"))
        self._last_place = (row, node.start_byte, column)
        return column + 1

    def signature(self, function: Node, *fields: str) -> str | None:
        """The text from the first of those fields to the last."""
        parts = [part for field in fields if (part := function.child_by_field_name(field))]
        return self.signature_of(parts)

    def signature_of(self, parts: list[Node]) -> str | None:
        if not parts:
            return None
        position, end = parts[0].start_byte, parts[-1].end_byte
        pieces = []
        if has_free_text := _FREE_TEXT.search(self._code, position, end):
            for node, replacement in (found for part in parts for found in _prose(part)):
                pieces += [self._code[position : node.start_byte], replacement]
                position = node.end_byte
        text = " ".join(b"".join([*pieces, self._code[position:end]]).decode(errors="replace").split())
        text = _PADDING.sub("", text) if "( " in text or " )" in text or "< " in text else text
        text = text if len(text) <= _LONGEST_SIGNATURE else text[: text.rfind(" ", 0, _LONGEST_SIGNATURE) + 1] + "…"
        return text if has_free_text else Identifier(text)

    def define(
        self, name: Node, whole: Node, kind: str, container: str | None, exported: bool, signature: str | None = None
    ) -> str:
        """Returns its qualified name."""
        text = Identifier(self.text(name))
        if text:  # The parser makes up an empty name to get past a syntax error.
            place = [name.start_point[0] + 1, self._column(name), whole.end_point[0] + 1]
            self.definitions.append([*place, text, kind, container and Identifier(container), exported, signature])
        return inside(container, text)

    def type_name(self, node: Node | None) -> str | None:
        """Without its arguments, or the marks of a pointer or reference."""
        text = self.text(node)
        found = _TYPE_NAME.match(re.sub(r"^(?:[*&]|'\w+ |mut |dyn |::)+", "", text) if text[:1] in "*&d:" else text)
        return found[0] if found else None

    def inherit(self, subtype: str, relation: str, supertype: Node | None) -> None:
        if supertype and not supertype.is_extra and (name := self.type_name(supertype)):
            self.supertypes.append([supertype.start_point[0] + 1, Identifier(subtype), relation, Identifier(name)])

    def reexport(self, place: Node, name: str, original: str, specifier: str | None) -> None:
        names = [Identifier(name), Identifier(original), specifier and Identifier(specifier)]
        self.reexports.append([place.start_point[0] + 1, *names])
