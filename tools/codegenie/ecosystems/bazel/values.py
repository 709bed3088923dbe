"""The values of Starlark, as far as a BUILD file's text decides them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

_MOST_ITEMS = 100_000
_MOST_CHARACTERS = 20_000
_METHODS: dict[type, set[str]] = {
    str: {
        *("capitalize", "count", "endswith", "find", "index", "isalnum", "isalpha", "isdigit", "islower", "isupper"),
        *("join", "lower", "lstrip", "partition", "removeprefix", "removesuffix", "replace", "rfind", "rindex"),
        *("rpartition", "rsplit", "rstrip", "split", "splitlines", "startswith", "strip", "title", "upper"),
    },
    list: {"append", "clear", "extend", "index", "insert", "pop", "remove"},
    dict: {"clear", "get", "items", "keys", "pop", "popitem", "setdefault", "update", "values"},
}


class Undecided(Exception):
    """Only Bazel could work this out."""


@dataclass(eq=False)
class Partial:
    """A value of which only some parts are known, such as what another module's function returns."""

    parts: list[object] = field(default_factory=list)
    name: str = ""  # What it is called in the module that it comes from.

    def __bool__(self) -> bool:
        raise Undecided


class Selection(Partial):
    """A `select`, with all of its conditions and branches."""

    def __bool__(self) -> bool:
        return True


@dataclass(eq=False)
class Struct:
    fields: Mapping[str, object]


def texts_in(value: object) -> Iterator[str]:
    """Every string, at any depth."""
    pending, seen = [value], set()
    while pending:
        if isinstance(item := pending.pop(), str):
            yield item
        elif id(item) not in seen:
            seen.add(id(item))
            pending += reversed(_parts_of(item))


def _parts_of(value: object) -> Sequence[object]:
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, Struct):
        return list(value.fields.values())
    return value.parts if isinstance(value, Partial) else value if isinstance(value, (list, tuple)) else ()


def bounded(value: object) -> Any:
    """Starlark has no dict views and no lazy sequences."""
    if isinstance(value, (type({}.keys()), type({}.values()), type({}.items()))):
        value = list(value)
    if isinstance(value, (str, list, tuple)) and len(value) > (
        _MOST_CHARACTERS if isinstance(value, str) else _MOST_ITEMS
    ):
        raise Undecided
    return value


def as_text(value: object) -> str:
    if not isinstance(value, (str, int, type(None))):
        raise Undecided
    return str(value)


def interpolate(template: str, values: object) -> str:
    remaining = iter(values if isinstance(values, tuple) else [values])
    return re.sub("%[sdr%]", lambda found: "%" if found[0] == "%%" else as_text(next(remaining, [])), template)


def _format(template: str, *positional: object, **named: object) -> str:
    """Not Python's own, whose fields can reach into an object's attributes."""
    remaining = iter(positional)

    def filled(found: re.Match[str]) -> str:
        if (key := found[1]) is None:
            return found[0][0]
        return as_text(next(remaining, []) if not key else positional[int(key)] if key.isdecimal() else named[key])

    return re.sub(r"\{\{|\}\}|\{(\w*)(?:![rs])?\}", filled, template)


def attribute(value: object, name: str) -> object:
    if isinstance(value, Struct):
        return value.fields[name]
    if isinstance(value, Partial):
        return Partial(value.parts, name)
    if isinstance(value, str) and name == "format":
        return lambda *positional, **named: _format(value, *positional, **named)
    if isinstance(value, str) and name == "elems":
        return lambda: list(value)
    if isinstance(value, str) and name == "join":
        return lambda items: value.join(items) if len(value) * len(items) <= _MOST_ITEMS else _fail()
    if name not in _METHODS.get(type(value), ()):
        raise Undecided
    return getattr(value, name)


def _type_name(value: object) -> str:
    names = {str: "string", list: "list", dict: "dict", tuple: "tuple", int: "int", bool: "bool", Selection: "select"}
    return "NoneType" if value is None else names[type(value)]


def _fail(*_: object, **__: object) -> NoReturn:
    raise Undecided


BUILTINS: dict[str, Callable[..., object]] = {
    **{function.__name__: function for function in (abs, all, any, len, max, min, sorted)},
    **{kind.__name__: kind for kind in (bool, dict, int, list, tuple)},
    "enumerate": lambda items, start=0: list(enumerate(items, start)),
    "fail": _fail,
    "getattr": lambda value, name, *default: value.fields.get(name, *default),
    "hasattr": lambda value, name: name in value.fields,
    "print": lambda *_, **__: None,
    "range": lambda *bounds: list(range(*bounds)[: _MOST_ITEMS + 1]),
    "repr": as_text,
    "reversed": lambda items: list(items)[::-1],
    "select": lambda branches, **_: Selection([branches]),
    "str": as_text,
    "struct": lambda **fields: Struct(fields),
    "type": _type_name,
    "zip": lambda *sequences: list(zip(*sequences, strict=False)),
}
