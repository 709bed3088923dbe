"""Evaluates the conditions of GitHub and GitLab, in which some values are known only in part."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from codegenie_schemas.conditions import ALWAYS, NEVER, Condition, all_of, any_of, known, negated, unknown

_TOKEN = re.compile(
    r"""'(?:[^']|'')*+'|"[^"]*+"|/(?:[^/\\]|\\.)*+/[a-z]*|&&|\|\||[=!<>]=|[=!]~|\$\{\w+\}|[$\w](?:[\w.*-]|\[[^\]]*+\])*+|\S"""
)
_COMPARISONS = ("==", "!=", "=~", "!~", "<", ">", "<=", ">=")
_LITERALS: dict[str, bool | None] = {"true": True, "false": False, "null": None}
_MOST_TOKENS = 400
_LONGEST_SUBJECT = 20  # No pattern takes long on this.


class Open(NamedTuple):
    """A text that only a run could tell."""

    prefix: str = ""
    is_set: bool = False
    is_unnamed: bool = False  # It is none that a condition could name, as a pull request's own branch is not.


class Flag(NamedTuple):
    """The text `true` where a condition holds, and else `false`."""

    condition: Condition


class _Items(NamedTuple):
    texts: tuple[str, ...]


Value = str | float | bool | None | Open | Flag | _Items | Condition


class _Malformed(Exception):
    pass


def _number(value: str | float | bool | None) -> float:
    with suppress(ValueError):
        return float(value or 0)
    return math.nan


class Expression:
    """`is_loose` selects GitHub's comparison, which ignores case and turns other types into numbers."""

    def __init__(self, text: str, look_up: Callable[[str], Value], *, is_loose: bool) -> None:
        self._look_up, self._is_loose = look_up, is_loose
        self._tokens = _TOKEN.findall(text)[::-1]
        self._doubt = unknown(f"its condition `{text.strip()}` cannot be worked out")

    def value(self) -> Value:
        with suppress(_Malformed, RecursionError):
            if len(self._tokens) <= _MOST_TOKENS:
                value = self._either()
                return Open() if self._tokens else value
        return Open()

    def condition(self) -> Condition:
        return self._truth(self.value())

    def _truth(self, value: Value) -> Condition:
        if isinstance(value, Open):
            return ALWAYS if value.is_set else self._doubt
        if isinstance(value, Flag):
            return any_of(value.condition, self._doubt)
        return value if isinstance(value, Condition) else known(bool(value))

    def _take(self, *tokens: str) -> str | None:
        return str(self._tokens.pop()) if self._tokens and self._tokens[-1] in tokens else None

    def _chain(self, operator: str, operand: Callable[[], Value], join: Callable[..., Condition]) -> Value:
        values = [operand()]
        while self._take(operator):
            values.append(operand())
        return values[0] if len(values) == 1 else join(*map(self._truth, values))

    def _either(self) -> Value:
        return self._chain("||", lambda: self._chain("&&", self._comparison, all_of), any_of)

    def _comparison(self) -> Value:
        left = self._operand()
        if not (operator := self._take(*_COMPARISONS)):
            return left
        right = self._operand()
        if operator[0] in "<>":
            return self._doubt
        result = self._equal(left, right) if operator[1] == "=" else self._matches(left, right)
        return negated(result) if operator[0] == "!" else result

    def _equal(self, left: Value, right: Value) -> Condition:
        if isinstance(left, _Items) or isinstance(right, _Items):
            return self._doubt
        if isinstance(right, Open | Flag | Condition) and not isinstance(left, Open | Flag | Condition):
            left, right = right, left
        if isinstance(right, Open | Flag | Condition):
            return (
                NEVER
                if any(isinstance(side, Open) and side.is_unnamed for side in (left, right)) and left != right
                else self._doubt
            )
        if isinstance(left, Open):
            is_other = not right or left.is_unnamed or not str(right).startswith(left.prefix)
            return NEVER if left.is_set and is_other else self._doubt
        if isinstance(left, Flag):
            return {"true": left.condition, "false": negated(left.condition)}.get(str(right), self._doubt)
        if isinstance(left, Condition):
            return self._doubt if not isinstance(right, bool) else left if right else negated(left)
        if not self._is_loose:
            return known(left == right)
        if isinstance(left, str) and isinstance(right, str):
            return known(left.lower() == right.lower())
        return known(_number(left) == _number(right))

    def _matches(self, subject: Value, pattern: Value) -> Condition:
        text, found = subject or "", re.fullmatch(r"/(.*)/([a-z]*)", pattern) if isinstance(pattern, str) else None
        if found and isinstance(text, str) and len(text) <= _LONGEST_SUBJECT:
            with suppress(re.error):
                return known(bool(re.search(found[1], text, re.IGNORECASE if "i" in found[2] else 0)))
        return self._doubt

    def _call(self, name: str, arguments: list[Value]) -> Value:
        match name.lower(), arguments:
            case function, []:
                return self._look_up(f"{function}()")
            case "startswith", [Open(prefix=prefix), str(start)] if prefix and not start.startswith(prefix):
                return prefix.startswith(start)
            case "startswith" | "contains", [Open(prefix=prefix), str(part)] if part and prefix.startswith(part):
                return True
            case "contains", [Open(prefix=prefix), str(part)] if prefix and re.match(r"refs/\w+", part):
                return self._doubt if part.startswith(prefix) else False
            case "startswith" | "endswith" | "contains" as function, [str() | None as text, str(part)]:
                whole, part = (text or "").lower(), part.lower()
                return {"startswith": whole.startswith(part), "endswith": whole.endswith(part)}.get(
                    function, part in whole
                )
            case "fromjson", [Flag(condition=condition)]:
                return condition
            case "fromjson", [str(text)] if text.lstrip().startswith("["):
                return _Items(tuple(map(str.lower, re.findall(r'"([^"]*)"', text))))
            case "contains", [_Items(texts=texts), str(item)]:
                return item.lower() in texts
        return Open()

    def _operand(self) -> Value:
        if self._take("!"):
            return negated(self._truth(self._operand()))
        if self._take("("):
            value = self._either()
            if not self._take(")"):
                raise _Malformed
            return value
        if not self._tokens:
            raise _Malformed
        token: str = self._tokens.pop()
        if token[0] in "'\"/" and len(token) > 1:
            return token if token[0] == "/" else token[1:-1].replace("''", "'")
        if self._take("("):
            arguments = []
            while not self._take(")"):
                arguments.append(self._either())
                self._take(",")
            return self._call(token, arguments)
        if token in _LITERALS:
            return _LITERALS[token]
        return _number(token) if token[0].isdigit() else self._look_up(token)
