"""Turns JSON back into the dataclasses that it was made from, without pydantic."""

from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")


@cache
def _nested(kind: object) -> dict[str, Callable[[Any], Any]]:
    """Worked out on first use, since a dataclass may hold more of its own kind."""
    return {name: revive for name, hint in get_type_hints(kind).items() if (revive := _reviver(hint))}


@cache
def _reviver(kind: Any) -> Callable[[Any], Any] | None:
    """None for a type whose JSON is the value itself."""
    if isinstance(kind, type) and is_dataclass(kind):
        absent = {field.name: None for field in fields(kind) if field.default_factory is MISSING is field.default}
        return lambda data: kind(
            **absent | data | {name: revive(data[name]) for name, revive in _nested(kind).items() if data.get(name)}
        )
    inner = next(filter(None, map(_reviver, get_args(kind))), None)
    if inner and get_origin(kind) is list:
        return lambda items: list(map(inner, items))
    return inner


def revive(kind: type[T], data: Any) -> T:
    hashable: Any = kind
    reviver = _reviver(hashable)
    value: T = reviver(data) if reviver else data
    return value
