"""The operators and functions of HCL that are used to put names, images and settings together.

Each raises if it cannot tell, which makes the whole expression unknown.
"""

import json
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from codegenie import sdk
from codegenie.sdk.json_reader import parse_json
from codegenie.sdk.located import Unknown, located
from codegenie.sdk.yaml_reader import parse_yaml

_MOST_VALUES = 100_000


class Encoded(NamedTuple):
    """What `jsonencode` gives. The value is kept, as it knows its lines."""

    value: Any

    @property
    def text(self) -> str:
        _leaves(self.value)
        return json.dumps(self.value, separators=(",", ":"))


def _leaves(value: object) -> list[object]:
    """Values that share parts can be vast once spelled out, so this gives up past a limit."""
    pending, leaves = [value], list[Any]()
    for _ in range(_MOST_VALUES):
        if not pending:
            return leaves[::-1]
        item = pending.pop()
        if isinstance(item, (dict, list, tuple)):
            pending += item.values() if isinstance(item, dict) else item
        else:
            leaves.append(item)
    raise ValueError


def is_known(value: object) -> bool:
    return not any(isinstance(leaf, str) and "${" in leaf for leaf in _leaves(value))


def to_text(value: object) -> str:
    text = sdk.Node(value).text
    if text is None or isinstance(value, Encoded):
        raise TypeError
    return text


def _of_known(function: Callable[..., Any]) -> Callable[..., object]:
    def call(*arguments: object) -> Any:
        if not is_known(list(arguments)):
            raise LookupError
        return function(*arguments)

    return call


def _encode(value: object) -> Encoded:
    return Encoded(value)


def _coalesce(*values: object) -> object:
    return next((value for value in values if value not in (None, "")), None)


def _listed(value: object) -> list[object]:
    if not isinstance(value, list):
        raise TypeError
    return value


def _format(pattern: str, *arguments: object) -> str:
    remaining = list(arguments)
    if re.search(r"%[^sdv]", pattern.replace("%%", "")):
        raise LookupError
    return re.sub(r"%(.)", lambda verb: "%" if verb[1] == "%" else to_text(remaining.pop(0)), pattern)


def _join(separator: str, *lists: object) -> str:
    return separator.join(to_text(item) for items in lists for item in _listed(items))


def _replace(text: str, old: str, new: str) -> str:
    if (old.startswith("/") and len(old) > 1) or len(text) * len(new) > 10_000_000:
        raise LookupError
    return text.replace(old, new)


def _decoded(parse: Callable[[str], sdk.Node]) -> Callable[[Any], Any]:
    def decode(text: Any) -> Any:
        if isinstance(text, Unknown):
            raise LookupError
        try:
            return text.value if isinstance(text, Encoded) else located(parse(text), text.path)
        except sdk.InputError:
            raise ValueError from None

    return decode


OPERATORS: dict[str, Callable[..., Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "*": lambda left, right: left * right if abs(left * right) < 1e18 else float(left * right),
    "-": lambda left, right=None: -left if right is None else left - right,
    "!": operator.not_,
    "&&": lambda left, right: left and right,
    "||": lambda left, right: left or right,
}

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "coalesce": _coalesce,
    "concat": lambda *lists: [item for listed in lists for item in _listed(listed)],
    "contains": _of_known(lambda items, item: item in items),
    "format": _format,
    "join": _join,
    "jsondecode": _decoded(parse_json),
    "jsonencode": _encode,
    "keys": lambda mapping: sorted(mapping.keys()),
    "length": _of_known(len),
    "lookup": _of_known(lambda mapping, key, *default: mapping.get(key, *default)),
    "lower": _of_known(lambda text: text.lower()),
    "merge": lambda *mappings: {key: value for mapping in mappings for key, value in mapping.items()},
    "replace": _of_known(_replace),
    "split": _of_known(lambda separator, text: text.split(separator)),
    "tolist": _listed,
    "tomap": lambda mapping: dict(mapping.items()),
    "tonumber": int,
    "toset": lambda items: {item: item for item in _listed(items)},
    "tostring": to_text,
    "trimspace": lambda text: text.strip(),
    "upper": _of_known(lambda text: text.upper()),
    "yamldecode": _decoded(parse_yaml),
}
