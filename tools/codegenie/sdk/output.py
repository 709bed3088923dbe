"""Turns what a probe returns into redacted JSON, the same bytes for the same facts."""

import json
import re
from collections.abc import Callable, Mapping
from datetime import date
from enum import Enum
from functools import cache
from itertools import pairwise
from typing import Any, get_args

from codegenie.sdk.redaction import (
    WITHHELD,
    Identifier,
    placed,
    redact,
    redact_arguments,
    redact_tokens,
    redact_variable,
)

# The marks of `codegenie_schemas.base`, spelled out because an extractor must not import pydantic.
_VERBATIM, _NOT_VARIABLES = "codegenie:verbatim", "codegenie:not-variables"
_FLAG = re.compile(r"--?(?!no-)\w[\w.-]*")
_Redactor = Callable[[Any, str], Any]


def _mark_of(annotation: object) -> str:
    if isinstance(annotation, str):
        return annotation if annotation in (_VERBATIM, _NOT_VARIABLES) else ""
    # In a mapping, the keys' type says nothing of the values.
    arguments = get_args(annotation)[1:] if getattr(annotation, "__origin__", None) is dict else get_args(annotation)
    return next(filter(None, map(_mark_of, arguments)), "")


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


def _redacted_list(values: Any, mark: str) -> list[Any]:
    items = [redacted(item, mark) for item in values]
    if not mark and len(items) > 1 and type(values[0]) is str:
        # It may be a command's arguments, where a flag makes a secret of the next one.
        items = redact_arguments(items) if all(type(item) is str for item in items) else items
        for index, (flag, item) in enumerate(pairwise(items), start=1):
            if isinstance(flag, str) and isinstance(item, str) and _FLAG.fullmatch(flag) and not item.startswith("-"):
                items[index] = redact_variable(flag, item)
    return items


def _with_variable_redacted(data: dict[str, Any], value: object) -> dict[str, Any]:
    if isinstance(value, str) and isinstance(data.get("name"), str):
        data["value"] = redact_variable(data["name"], str(value))
    return data


def _redacted_mapping(mapping: Any, mark: str) -> dict[str, Any]:
    data = {
        redact_tokens(str(key)): redact_variable(str(key), item)
        if type(item) is str and not mark
        else redacted(item, mark)
        for key, item in mapping.items()
    }
    return _with_variable_redacted(data, mapping.get("value")) if "value" in data else data


def _record_redactor(fields: list[tuple[str, str, str]]) -> _Redactor:
    def redact_record(record: object, _: str) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for name, key, mark in fields:
            value = getattr(record, name)
            # The usual cases are spelled out, since a large repository has millions of them.
            if type(value) is str:
                data[key] = redact_tokens(value) if mark == _VERBATIM else redact(value)
            else:
                data[key] = value if value is None or type(value) is int else redacted(value, mark)
        return _with_variable_redacted(data, getattr(record, "value", None)) if "value" in data else data

    return redact_record


_REDACTORS: list[tuple[type | tuple[type, ...], _Redactor]] = [
    (Enum, lambda value, mark: redacted(value.value, mark)),
    (Identifier, lambda value, _: redact_tokens(value)),
    (str, lambda value, mark: redact_tokens(value) if mark == _VERBATIM else redact(value)),
    ((int, float, type(None)), lambda value, _: value),
    ((list, tuple), _redacted_list),
    ((set, frozenset), lambda value, mark: [redacted(item, mark) for item in sorted(value)]),
    (Mapping, _redacted_mapping),
    (date, lambda value, _: value.isoformat()),
]


@cache
def _redactor_of(kind: Any) -> _Redactor:
    plain = (redactor for kinds, redactor in _REDACTORS if issubclass(kind, kinds) and not hasattr(kind, "_fields"))
    return next(plain, None) or _record_redactor(_fields(kind))


def redacted(value: object, mark: str = "") -> Any:
    """A copy of `value` as plain JSON data, without its secrets."""
    kind: Any = type(value)
    return _redactor_of(kind)(value, mark)


def to_json(data: object) -> bytes:
    # JSON escapes in a file can make lone surrogates, which UTF-8 cannot hold.
    return (
        json.dumps(data, ensure_ascii=False, separators=(",", ":"), check_circular=False).encode(errors="replace")
        + b"\n"
    )


def _with_places(value: object, path: str, name: str) -> object:
    """A secret's place is its file (the innermost `path`, or the key of an extractor's `facts`), and its name."""
    if isinstance(value, list):
        # Among a command's arguments, a flag names the next one.
        names = [name, *(item if isinstance(item, str) and _FLAG.fullmatch(item) else name for item in value)]
        return [_with_places(item, path, own) for item, own in zip(value, names, strict=False)]
    if isinstance(value, dict):
        path = value["path"] if isinstance(value.get("path"), str) else path
        return {
            key: _with_places(item, key if name == "facts" else path, str(value.get("name")) if key == "value" else key)
            for key, item in value.items()
        }
    return placed(value, path, name) if isinstance(value, str) and WITHHELD in value and value != path else value


def write_json(path: str, data: object) -> None:
    document = to_json(data)
    with open(path, "wb") as file:
        file.write(to_json(_with_places(data, "", "")) if WITHHELD.encode() in document else document)


def read_json(path: str) -> Any:
    """Reads what another action wrote, which needs none of the care that a repository's file does."""
    with open(path, "rb") as file:
        return json.loads(file.read())
