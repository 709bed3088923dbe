"""The one reader of JSON, with or without comments and trailing commas."""

import json
import re
from typing import Any

from codegenie.sdk.errors import InputError
from codegenie.sdk.limits import NESTING_LEVELS
from codegenie.sdk.node import Document, Lines, Node, written_float

_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])")
_TOKEN = re.compile(rf'{_STRING}|[\[\]{{}},\n]|[^\s\[\]{{}},:"]+')


def too_deep() -> InputError:
    return InputError(f"The file nests more than {NESTING_LEVELS} levels deep", code="limit_exceeded")


def check_depth(value: object) -> None:
    level: list[Any] = [value]
    for _ in range(NESTING_LEVELS + 1):
        containers = [item for item in level if isinstance(item, (dict, list))]
        if not containers:
            return
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    raise too_deep()


def _blank(found: re.Match[str]) -> str:
    return found[1] or "\n" * found[0].count("\n") or " "


def _find_lines(text: str, root: object) -> Lines:
    lines: Lines = {}
    outer: list[tuple[Any, str | int | None]] = []
    container: Any = [root]
    key: str | int | None = 0  # None while a mapping's next key is awaited.
    line = 1
    for token in _TOKEN.findall(text):
        if token == "\n":
            line += 1
        elif token == ",":
            key = key + 1 if isinstance(key, int) else None
        elif token in "]}":
            container, key = outer.pop()
        elif key is None:
            key = json.loads(token, strict=False) if "\\" in token else token[1:-1]
            lines.setdefault(id(container), {})[key] = line
        else:
            if isinstance(key, int):
                lines.setdefault(id(container), {})[key] = line
            if token in "[{":
                outer.append((container, key))
                container, key = Node(container)[key].value, 0 if token == "[" else None
    return lines


def _load(text: str) -> object:
    try:
        return json.loads(text, parse_float=written_float)
    except json.JSONDecodeError as error:
        raise InputError(
            f"Invalid JSON: {error.msg.removesuffix(' at').removesuffix(' starting')}", error.lineno
        ) from None
    except RecursionError:
        raise too_deep() from None
    except ValueError:
        raise InputError("Invalid JSON: a number is too long") from None


def parse_json(text: str, *, comments: bool = False) -> Node:
    """With `comments`, reads JSONC as tsconfig.json and bun.lock are written: trailing commas too."""
    if comments:
        text = _TRAILING_COMMA.sub(_blank, _COMMENT.sub(_blank, text))
    value = _load(text)
    check_depth(value)
    return Node(value, Document(lambda: _find_lines(text, value)))
