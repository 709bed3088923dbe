"""A function's parameters and result on one line, without the text that could hold a secret."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codegenie.sdk.redaction import redact

_LONGEST = 300
_FREE_TEXT = re.compile(rb"""["'`#/@]|[(,]\s*\[[A-Z]""")
_LITERAL = re.compile(r"""["'`][^…"'`,)]""")  # One that is left, in a type.
_TYPES = {"type", "type_annotation", "type_parameters"}
_LEFT_OUT = ("comment", "decorator", "annotation", "attribute_list")
_PADDING = re.compile(r"(?<=[(\[<]) |,? (?=\))")


def _prose(node: Node) -> Iterator[tuple[Node, bytes]]:
    """The comments, annotations and string values under a node, each with what stands for it."""
    pending = [node]
    while pending:
        current = pending.pop()
        if current.type in _TYPES:
            continue
        if current.type.endswith(_LEFT_OUT):
            yield current, b""
        elif "string" in current.type or current.type in ("regex", "heredoc", "nowdoc"):
            yield current, '"…"'.encode()
        else:
            pending += reversed(current.named_children)


def signature_of(parts: list[Node], code: bytes) -> str | None:
    """The text from the first of the parts to the last."""
    if not parts:
        return None
    position, end = parts[0].start_byte, parts[-1].end_byte
    pieces = []
    if _FREE_TEXT.search(code, position, end):
        for node, replacement in (found for part in parts for found in _prose(part)):
            pieces += [code[position : node.start_byte], replacement]
            position = node.end_byte
    text = " ".join(b"".join([*pieces, code[position:end]]).decode(errors="replace").split())
    text = _PADDING.sub("", text) if "( " in text or " )" in text or "< " in text else text
    text = text if len(text) <= _LONGEST else text[: text.rfind(" ", 0, _LONGEST) + 1] + "…"
    return redact(text) if _LITERAL.search(text) else text
