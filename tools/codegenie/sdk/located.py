"""Plain values whose strings remember where they were written, so that they can be merged and still be traced."""

import re
from collections.abc import Callable
from typing import Any, Self

from codegenie import sdk
from codegenie.sdk.redaction import redact_setting

_LINES = "@lines"
_HOLDS_SETTINGS = re.compile(r"(?i)envs?|environment(?:_?variables)?|variables|(?:build_?args)")


class Located(str):
    path: str
    line: int | None

    def __new__(cls, text: str = "", path: str = "", line: int | None = None) -> Self:
        self = super().__new__(cls, text)
        self.path, self.line = path, line
        return self


class Unknown(Located):
    """An expression that only a run could evaluate, written as `${…}`."""


def converted(node: sdk.Node, locate: Callable[[str, int | None], str]) -> Any:
    """A copy of the node's value, with each key and string passed to `locate` beside its line."""
    if node.is_mapping:
        return {locate(key, child.line): converted(child, locate) for key, child in node.items()}
    if node.is_list:
        return [converted(child, locate) for child in node.elements()]
    return locate(node.value, node.line) if isinstance(node.value, str) else node.value


def located(node: sdk.Node, path: str) -> Any:
    return converted(node, lambda text, line: Located(text, path, line))


def origin(value: object) -> Located | None:
    """The value itself, or the first key or item in it, that knows its place."""
    if isinstance(value, (dict, list)):
        return next((found for item in value if (found := origin(item)) is not None), None)
    return value if isinstance(value, Located) else None


def line_of(value: object) -> int | None:
    found = origin(value)
    return None if found is None else found.line


def _setting_named(mapping: dict[str, Any], key: str, outer: str | None) -> str | None:
    """The name of the variable whose value is under `key`, as in `env: {A: b}` and `{name: A, value: b}`."""
    if key == "value" and "name" in mapping:
        return str(mapping["name"])
    is_entry = "name" in mapping and len(mapping) <= 2 and any(other.startswith("value") for other in mapping)
    return str(key) if _HOLDS_SETTINGS.fullmatch(key) or (outer is not None and not is_entry) else None


def packed(value: object, setting: str | None = None) -> Any:
    """As JSON data for an extractor's stream, which is cached, so a variable keeps only what is plainly no secret."""
    if isinstance(value, dict):
        return {str(key): packed(item, _setting_named(value, key, setting)) for key, item in value.items()} | {
            _LINES: [line_of(key) for key in value]
        }
    if isinstance(value, list):
        return [packed(item, setting) for item in value]
    if isinstance(value, str) and setting is not None:
        return redact_setting(setting, str(value))
    return str(value) if isinstance(value, Located) else value


def unpacked(data: object, path: str, line: int | None = None) -> Any:
    if isinstance(data, dict):
        pairs = zip(data.items(), data[_LINES], strict=False)
        return {Located(key, path, at or line): unpacked(item, path, at or line) for (key, item), at in pairs}
    if isinstance(data, list):
        return [unpacked(item, path, line) for item in data]
    return Located(data, path, line) if isinstance(data, str) else data
