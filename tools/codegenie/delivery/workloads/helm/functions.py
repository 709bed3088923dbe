"""The functions of Go's templates, Sprig and Helm that depend on their arguments alone.

One that is missing here, such as `randAlphaNum` or `now`, or that raises, gives an unknown value.
"""

import base64
import hashlib
import math
import operator
import posixpath
import re
from collections.abc import Callable
from typing import Any

from codegenie import sdk
from codegenie.delivery.workloads.go_regex import go_regex
from codegenie.delivery.workloads.helm.go_values import (
    LONGEST_TEXT,
    UNKNOWN,
    checked,
    copied,
    is_unknown,
    kind_of,
    printf,
    to_integer,
    to_json,
    to_text,
    to_yaml,
    too_much,
)
from codegenie.ecosystems.version_ranges import allows, full_version
from codegenie.sdk.json_reader import parse_json
from codegenie.sdk.yaml_reader import parse_yaml

_LONGEST_LIST = 10_000
_TYPES = {"map": "map[string]interface {}", "slice": "[]interface {}", "invalid": "<nil>"}


def _version(text: str) -> str:
    if not (version := full_version(text)):
        raise ValueError
    return version


def _index(value: Any, *keys: Any) -> Any:
    for key in keys:
        value = value[key] if isinstance(value, list) else value if is_unknown(value) else (value or {}).get(key)
    return value


def _dig(*arguments: Any) -> Any:
    *keys, default, value = arguments
    for key in keys:
        if key not in value:
            return default
        value = value[key]
    return value


def _merge(overwrite: bool, target: dict[str, Any], *sources: dict[str, Any] | None) -> dict[str, object]:
    for source in sources:
        for key, value in list((source or {}).items()):
            if isinstance(value, dict) and isinstance(target.get(key), dict):
                if value is not target[key]:
                    _merge(overwrite, target[key], checked(value))
            elif overwrite or not target.get(key):
                target[key] = value
    return target


def _set(mapping: dict[str, Any], key: str, value: object) -> dict[str, object]:
    mapping[key] = value
    return mapping


def _unset(mapping: dict[str, Any], key: str) -> dict[str, object]:
    mapping.pop(key, None)
    return mapping


def _replace(old: str, new: str, text: str) -> str:
    if text.count(old) * len(new) > LONGEST_TEXT:
        raise too_much("makes too large a value")
    return UNKNOWN.join(part.replace(old, new) for part in text.split(UNKNOWN))


def _indent(width: int, text: str) -> str:
    padding = " " * min(width, 1000)
    return padding + _replace("\n", "\n" + padding, text)


def _print(*values: object) -> str:
    """Go puts a space between two operands when neither is a string."""
    spaced = (
        index and not isinstance(values[index - 1], str) and not isinstance(value, str)
        for index, value in enumerate(values)
    )
    return "".join(
        f" {to_text(value)}" if space else to_text(value) for space, value in zip(spaced, values, strict=True)
    )


def _sequence(start: int, stop: int, step: int = 1) -> list[int]:
    if len(range(start, stop, step)) > _LONGEST_LIST:
        raise too_much("makes too large a value")
    return list(range(start, stop, step))


def _parsed(parse: Callable[[str], sdk.Node], empty: Callable[[], Any]) -> Callable[[str], object]:
    def decode(text: str) -> Any:
        try:
            return parse(text).value or empty()
        except sdk.InputError:
            raise ValueError from None

    return decode


def _regex_replace(pattern: str, text: str, new: str) -> str:
    def expanded(found: re.Match[str]) -> str:
        return re.sub(r"\$\{?(\d+)\}?", lambda group: found[int(group[1])] or "", new[:1000])

    return go_regex(pattern).sub(expanded, text)


def _words(text: str) -> list[str]:
    return re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z\d]+", text)


def _integers(combine: Callable[[list[int]], int]) -> Callable[..., int]:
    return lambda *values: to_integer(combine([to_integer(value) for value in values]))


# These keep what is known of a text that is partly unknown.
TOLERANT: dict[str, Callable[..., Any]] = {
    "append": lambda items, item: [*(items or []), item],
    "cat": lambda *values: " ".join(to_text(value) for value in values if value is not None),
    "coalesce": lambda *values: next(filter(None, values), None),
    "default": lambda default, value=None: value or default,
    "dict": lambda *pairs: {to_text(key): value for key, value in zip(pairs[::2], [*pairs[1::2], ""], strict=False)},
    "empty": lambda value: value if is_unknown(value) else not value,
    "indent": _indent,
    "index": _index,
    "list": lambda *items: list(items),
    "nindent": lambda width, text: "\n" + _indent(width, text),
    "not": lambda value: value if is_unknown(value) else not value,
    "prepend": lambda items, item: [item, *(items or [])],
    "print": _print,
    "printf": printf,
    "println": lambda *values: " ".join(map(to_text, values)) + "\n",
    "quote": lambda *values: " ".join(to_json(to_text(value)) for value in values if value is not None),
    "replace": _replace,
    "set": _set,
    "squote": lambda *values: " ".join(f"'{to_text(value)}'" for value in values if value is not None),
    "ternary": lambda if_true, if_false, condition: (
        condition if is_unknown(condition) else if_true if condition else if_false
    ),
    "toJson": to_json,
    "toString": to_text,
    "toYaml": to_yaml,
    "trim": lambda text: text.strip(),
    "trimPrefix": lambda prefix, text: text.removeprefix(prefix),
    "trimSuffix": lambda suffix, text: text.removesuffix(suffix),
    "trunc": lambda length, text: text if UNKNOWN in text else text[:length] if length >= 0 else text[length:],
}

STRICT: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("ne", "lt", "le", "gt", "ge")},
    "add": _integers(sum),
    "add1": lambda value: to_integer(value) + 1,
    "all": lambda *values: all(values),
    "any": lambda *values: any(values),
    "atoi": to_integer,
    "b64dec": lambda text: base64.b64decode(text).decode(),
    "b64enc": lambda text: base64.b64encode(text.encode()).decode(),
    "base": posixpath.basename,
    "camelcase": lambda text: "".join(word.title() for word in _words(text)),
    "ceil": lambda value: float(math.ceil(float(value))),
    "clean": posixpath.normpath,
    "compact": lambda items: list(filter(None, items)),
    "concat": lambda *lists: [item for listed in lists for item in listed or []],
    "contains": lambda part, text: part in text,
    "deepCopy": lambda value: copied(checked(value)),
    "deepEqual": lambda left, right: checked(left) == right,
    "dig": _dig,
    "dir": posixpath.dirname,
    "div": _integers(lambda values: int(values[0] / values[1])),
    "eq": lambda first, *others: checked(first) in others,
    "ext": lambda path: posixpath.splitext(path)[1],
    "first": lambda items: next(iter(items), None),
    "float64": lambda value: float(value or 0),
    "floor": lambda value: float(math.floor(float(value))),
    "fromJson": _parsed(parse_json, dict),
    "fromJsonArray": _parsed(parse_json, list),
    "fromYaml": _parsed(parse_yaml, dict),
    "fromYamlArray": _parsed(parse_yaml, list),
    "get": lambda mapping, key: (mapping or {}).get(key, ""),
    "has": lambda item, items: checked(item) in (items or []),
    "hasKey": lambda mapping, key: key in (mapping or {}),
    "hasPrefix": lambda prefix, text: text.startswith(prefix),
    "hasSuffix": lambda suffix, text: text.endswith(suffix),
    "initial": lambda items: items[:-1],
    "int": to_integer,
    "int64": to_integer,
    "join": lambda separator, items: separator[:100].join(
        to_text(element.value) for element in sdk.Node(checked(items)).one_or_many() if element
    ),
    "kebabcase": lambda text: "-".join(_words(text)).lower(),
    "keys": lambda *mappings: [key for mapping in mappings for key in sorted(mapping or {})],
    "kindIs": lambda kind, value: kind_of(value) == kind,
    "kindOf": kind_of,
    "last": lambda items: next(reversed(items), None),
    "len": lambda value: len(value or ""),
    "lookup": lambda *_: {},  # As for `helm template`, which has no cluster either.
    "lower": lambda text: text.lower(),
    "max": _integers(max),
    "merge": lambda *mappings: _merge(False, *mappings),
    "mergeOverwrite": lambda *mappings: _merge(True, *mappings),
    "min": _integers(min),
    "mod": _integers(lambda values: int(math.fmod(*values))),
    "mul": _integers(math.prod),
    "nospace": lambda text: "".join(text.split()),
    "omit": lambda mapping, *keys: {key: value for key, value in (mapping or {}).items() if key not in keys},
    "pick": lambda mapping, *keys: {key: value for key, value in (mapping or {}).items() if key in keys},
    "pluck": lambda key, *mappings: [mapping[key] for mapping in mappings if key in (mapping or {})],
    "regexFind": lambda pattern, text: (go_regex(pattern).search(text) or [""])[0],
    "regexMatch": lambda pattern, text: go_regex(pattern).search(text) is not None,
    "regexReplaceAll": _regex_replace,
    "regexReplaceAllLiteral": lambda pattern, text, new: go_regex(pattern).sub(lambda _: new[:1000], text),
    "regexSplit": lambda pattern, text, most: go_regex(pattern).split(text, max(most - 1, 0)),
    "repeat": lambda times, text: _replace(".", text, "." * len(_sequence(0, times))),
    "rest": lambda items: items[1:],
    "reverse": lambda items: items[::-1],
    "semver": lambda text: dict(
        zip(("Major", "Minor", "Patch"), map(int, _version(text).partition("-")[0].split(".")), strict=True)
    ),
    "semverCompare": lambda wanted, text: bool(allows(wanted, _version(text), "helm")),
    "sha1sum": lambda text: hashlib.sha1(text.encode()).hexdigest(),
    "sha256sum": lambda text: hashlib.sha256(text.encode()).hexdigest(),
    "slice": lambda items, start=0, stop=None: items[start:stop],
    "snakecase": lambda text: "_".join(_words(text)).lower(),
    "sortAlpha": lambda items: sorted(map(to_text, items)),
    "split": lambda separator, text: {f"_{index}": part for index, part in enumerate(text.split(separator))},
    "splitList": lambda separator, text: text.split(separator),
    "sub": _integers(lambda values: values[0] - values[1]),
    "substr": lambda start, stop, text: text[max(start, 0) : stop if stop >= 0 else None],
    "title": lambda text: re.sub(r"\b\w", lambda letter: letter[0].upper(), text),
    "toStrings": lambda items: [to_text(item) for item in items],
    "trimAll": lambda characters, text: text.strip(characters),
    "typeIs": lambda name, value: _TYPES.get(kind_of(value), kind_of(value)) == name,
    "typeOf": lambda value: _TYPES.get(kind_of(value), kind_of(value)),
    "uniq": lambda items: list({to_json(item): item for item in items}.values()),
    "unset": _unset,
    "until": lambda stop: _sequence(0, stop),
    "untilStep": _sequence,
    "upper": lambda text: text.upper(),
    "values": lambda mapping: [mapping[key] for key in sorted(mapping)],
    "without": lambda items, *unwanted: [item for item in checked(items) if item not in unwanted],
}

ALIASES = {"tuple": "list", "push": "append", "toPrettyJson": "toJson", "toRawJson": "toJson", "toYamlPretty": "toYaml"}
