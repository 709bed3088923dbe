"""Parses a rendered template, and places each string in the template or in the values that it came from."""

import re
from typing import Any

from codegenie import sdk
from codegenie.delivery.kubernetes_objects import unlisted
from codegenie.delivery.workloads.helm.engine import Piece
from codegenie.delivery.workloads.helm.go_values import UNKNOWN
from codegenie.sdk.located import Located
from codegenie.sdk.yaml_reader import parse_yaml_documents

_ONLY_UNKNOWN = re.compile(rf"^[ \t]*+(?:{UNKNOWN}[ \t]*+)++$", re.MULTILINE)


class _Output:
    def __init__(self, pieces: list[Piece], path: str, overriding: str | None) -> None:
        self._path, self._overriding = path, overriding
        self._lines: list[int] = [1]
        self._values: list[list[list[Located]]] = [[]]
        started = False
        for piece in pieces:
            for offset, part in enumerate(piece.text.split("\n")):
                if offset:
                    self._lines.append(piece.line)
                    self._values.append([])
                    started = False
                if part.strip():
                    self._lines[-1] = (
                        self._lines[-1] if started else piece.line + (offset if piece.values is None else 0)
                    )
                    self._values[-1] += [piece.values] if piece.values else []
                    started = True

    def _located(self, text: str, line: int | None, key: str | None) -> Located:
        index = min(line or 1, len(self._lines)) - 1
        read = [] if key in (None, "kind") else [value for origin in self._values[index] for value in origin]
        sources = [value for value in read if value == text or (key == "image" and value and value in text)]
        source = max(sources, key=lambda origin: (origin.path == self._overriding, len(origin)), default=None)
        shown = text.replace(UNKNOWN, "${…}")
        return (
            Located(shown, self._path, self._lines[index])
            if source is None
            else Located(shown, source.path, source.line)
        )

    def convert(self, node: sdk.Node, key: str = "") -> Any:
        if node.is_mapping:
            return {self._located(name, child.line, None): self.convert(child, name) for name, child in node.items()}
        if node.is_list:
            return [self.convert(child, key) for child in node.elements()]
        return self._located(node.value, node.line, key) if isinstance(node.value, str) else node.value

    def template_line(self, line: int | None) -> int:
        return self._lines[min(line or 1, len(self._lines)) - 1]


def objects_of(pieces: list[Piece], path: str, overriding: str | None) -> list[Any]:
    """`overriding` is a values file to prefer as the place where an image is set."""
    output = _Output(pieces, path, overriding)
    try:
        documents = parse_yaml_documents(_ONLY_UNKNOWN.sub("", "".join(piece.text for piece in pieces)))
    except sdk.InputError as error:
        message = f"What it renders could not be read. {error.message}"
        raise sdk.InputError(message, output.template_line(error.line), "template_not_rendered") from None
    return [output.convert(document) for document in unlisted(documents)]
