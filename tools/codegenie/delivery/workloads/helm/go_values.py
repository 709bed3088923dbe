"""Values as Go's templates see and print them."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from codegenie import sdk

# Stands for what only a cluster, the clock or a missing chart could tell. It is plain text wherever YAML has it.
UNKNOWN = "codegenie-unknown-value"
LONGEST_TEXT = 5_000_000
_MOST_VALUES = 200_000
_PLAIN = re.compile(
    r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z_/][\w./@=+-]*+(?::[\w./@=+-]++)*+(?: [\w./-]++)*+"
)


def too_much(what: str) -> sdk.InputError:
    return sdk.InputError(f"Rendering it {what}", code="limit_exceeded")


def is_unknown(value: object) -> bool:
    """Whether nothing at all is known of it, not even that it is not empty."""
    return isinstance(value, str) and UNKNOWN in value and not value.replace(UNKNOWN, "").strip()


def leaves(value: object) -> Iterator[Any]:
    """Raises for a value that holds itself, or that is vast once its shared parts are spelled out."""
    pending, size = [(value, 0)], 0
    for _ in range(_MOST_VALUES):
        if not pending:
            return
        item, depth = pending.pop()
        size += len(item) if isinstance(item, str) else 0
        if depth > 64 or size > LONGEST_TEXT:
            break
        if isinstance(item, (dict, list)):
            pending += ((member, depth + 1) for member in (item.values() if isinstance(item, dict) else item))
        else:
            yield item
    raise too_much("makes too large a value")


def checked(value: object) -> Any:
    for _ in leaves(value):
        pass
    return value


def copied(value: object) -> Any:
    if isinstance(value, dict):
        return {key: copied(item) for key, item in value.items()}
    return [copied(item) for item in value] if isinstance(value, list) else value


def _float_text(number: float) -> str:
    """Go's %v, which writes a million or more with an exponent."""
    digits = Decimal(repr(number)).normalize()
    if -4 <= digits.adjusted() < 6 or not digits.is_finite():
        return f"{digits:f}"
    mantissa, _, exponent = f"{digits:e}".partition("e")
    return f"{mantissa}e{int(exponent):+03d}"


def _text(value: object) -> str:
    match value:
        case None:
            return "<nil>"
        case bool():
            return "true" if value else "false"
        case float():
            return _float_text(float(value))
        case list():
            return f"[{' '.join(map(_text, value))}]"
        case dict():
            return f"map[{' '.join(f'{key}:{_text(value[key])}' for key in sorted(value))}]"
    return str(value)


def to_text(value: object) -> str:
    return value if isinstance(value, str) else _text(checked(value))


def to_integer(value: Any) -> int:
    try:
        return max(-(2**63), min(int(value), 2**63 - 1))
    except (TypeError, ValueError):
        return 0


def kind_of(value: object) -> str:
    kinds = {bool: "bool", str: "string", int: "int", float: "float64", list: "slice", dict: "map"}
    return next((name for kind, name in kinds.items() if isinstance(value, kind)), "invalid")


def _for_json(value: object) -> object:
    if isinstance(value, dict):
        return {key: _for_json(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return [_for_json(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def to_json(value: object) -> str:
    return json.dumps(_for_json(checked(value)), separators=(",", ":"), ensure_ascii=False)


def _yaml_scalar(value: object) -> str:
    if isinstance(value, str) and "{{" in value and "\n" not in value:
        return "'" + value.replace("'", "''") + "'"  # It may go through `tpl`, where `\"` would not parse.
    return value if isinstance(value, str) and _PLAIN.fullmatch(value) else to_json(value)


def _yaml_lines(value: object) -> list[str]:
    if isinstance(value, str) and "\n" in value.rstrip("\n") and not value[0].isspace():
        return ["|" if value.endswith("\n") else "|-", *value.rstrip("\n").split("\n")]
    if not value or not isinstance(value, (dict, list)):
        return [_yaml_scalar(value)]
    lines = []
    for key in sorted(value) if isinstance(value, dict) else range(len(value)):
        item = value[key]
        first, *rest = _yaml_lines(item)
        if isinstance(value, list):
            lines += [f"- {first}", *(f"  {line}" for line in rest)]
        elif item and isinstance(item, (dict, list)):
            lines += [
                f"{_yaml_scalar(key)}:",
                *(f"  {line}" if isinstance(item, dict) else line for line in (first, *rest)),
            ]
        else:
            lines += [f"{_yaml_scalar(key)}: {first}", *(f"  {line}" for line in rest)]
    return lines


def to_yaml(value: object) -> str:
    first, *rest = _yaml_lines(checked(value))
    return "\n".join([first, *(f"  {line}" if isinstance(value, str) else line for line in rest)])


def printf(pattern: str, *arguments: object) -> str:
    remaining = list(arguments)

    def formatted(found: re.Match[str]) -> str:
        flags, verb = found[1], found[2]
        if verb == "%":
            return "%"
        if not remaining:
            return f"%!{verb}(MISSING)"
        value = remaining.pop(0)
        kinds = {
            "s": "string slice map",
            "q": "string",
            "d": "int",
            "x": "int",
            "f": "float64",
            "g": "float64",
            "t": "bool",
        }
        if is_unknown(value):
            return UNKNOWN
        if verb != "v" and kind_of(value) not in kinds[verb].split():
            return f"%!{verb}({'<nil>' if value is None else f'{kind_of(value)}={to_text(value)}'})"
        if verb in "dxf":
            return str(f"%{flags}{verb}" % value)
        return f"%{flags}s" % (to_json(value) if verb == "q" else to_text(value))

    return re.sub(r"%([-+0]?\d{0,3}(?:\.\d{0,2})?)(.)", formatted, pattern)
