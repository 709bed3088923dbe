"""Turns what a probe returns into redacted JSON, the same bytes for the same facts."""

import json
import re
from collections.abc import Mapping
from datetime import date
from enum import Enum
from functools import cache
from itertools import pairwise
from typing import Any, get_args

from codegenie.sdk.redaction import Identifier, redact, redact_tokens, redact_variable

# The marks of `codegenie_schemas.base`, spelled out because an extractor must not import pydantic.
_VERBATIM, _NOT_VARIABLES = "codegenie:verbatim", "codegenie:not-variables"
_FLAG = re.compile(r"--?(?!no-)\w[\w.-]*")


def _mark_of(annotation: Any) -> str:
    if isinstance(annotation, str):
        return annotation if annotation in (_VERBATIM, _NOT_VARIABLES) else ""
    # In a mapping, the keys' type says nothing of the values.
    arguments = get_args(annotation)[1:] if getattr(annotation, "__origin__", None) is dict else get_args(annotation)
    return next(filter(None, map(_mark_of, arguments)), "")


@cache
def _fields(kind: Any) -> list[tuple[str, str, str]]:
    """The attribute, key and mark of each field of a pydantic model, dataclass or named tuple."""
    if hasattr(kind, "model_fields"):
        return [
            (
                name,
                field.serialization_alias or name,
                next(filter(None, map(_mark_of, [*field.metadata, field.annotation])), ""),
            )
            for name, field in kind.model_fields.items()
        ]
    if hasattr(kind, "__dataclass_fields__"):
        return [(name, name, _mark_of(field.type)) for name, field in kind.__dataclass_fields__.items()]
    if hasattr(kind, "_fields"):
        return [(name, name, "") for name in kind._fields]
    raise TypeError(f"A {kind.__name__} cannot be written as JSON")


def _is_variable(data: dict[str, Any]) -> bool:
    return isinstance(data.get("value"), str) and isinstance(data.get("name"), str)


def _redacted_list(values: Any, mark: str) -> list[Any]:
    items = [redacted(item, mark) for item in values]
    if not mark and items and type(items[0]) is str:
        # It may be a command's arguments, where a flag makes a secret of the next one.
        for index, (flag, item) in enumerate(pairwise(items), start=1):
            if isinstance(flag, str) and isinstance(item, str) and _FLAG.fullmatch(flag) and not item.startswith("-"):
                items[index] = redact_variable(flag, item)
    return items


def redacted(value: Any, mark: str = "") -> Any:
    """A copy of `value` as plain JSON data, without its secrets."""
    if isinstance(value, str):
        return redact_tokens(value) if mark == _VERBATIM or type(value) is Identifier else redact(value)
    if value is None or isinstance(value, (int, float)):
        return value
    if type(value) in (list, tuple):
        return _redacted_list(value, mark)
    if isinstance(value, (set, frozenset)):
        return [redacted(item, mark) for item in sorted(value)]
    if isinstance(value, Mapping):
        data = {
            redact_tokens(str(key)): redact_variable(str(key), item)
            if type(item) is str and not mark
            else redacted(item, mark)
            for key, item in value.items()
        }
    elif isinstance(value, (date, Enum)):
        return value.isoformat() if isinstance(value, date) else redacted(value.value)
    else:
        kind: Any = type(value)
        data = {key: redacted(getattr(value, name), field_mark) for name, key, field_mark in _fields(kind)}
    if "value" in data and _is_variable(data):
        data["value"] = redact_variable(data["name"], data["value"])
    return data


def to_json(data: Any) -> bytes:
    # JSON escapes in a file can make lone surrogates, which UTF-8 cannot hold.
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode(errors="replace") + b"\n"


def write_json(path: str, data: Any) -> None:
    with open(path, "wb") as file:
        file.write(to_json(data))


def read_json(path: str) -> Any:
    """Reads what another action wrote, which needs none of the care that a repository's file does."""
    with open(path, "rb") as file:
        return json.loads(file.read())
