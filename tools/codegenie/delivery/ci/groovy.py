"""Splits Groovy into calls with their arguments and blocks.

A Jenkinsfile needs no more, and the tree-sitter grammar rejects much of what scripted pipelines hold.
"""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from codegenie import sdk

_INTERPOLATION = r"\$\{(?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]*+\})*+\})*+\}"
_TOKEN = re.compile(
    rf"""(?P<skip> [ \t\r\f]++ | \\\n | //[^\n]*+ | /\*.*?\*/ | \A\#![^\n]*+ )
    | (?P<string> '''(?:\\.|[^\\])*?''' | \"\"\"(?:\\.|[^\\])*?\"\"\" | '(?:\\.|[^'\\\n])*+'
        | "(?:\\.|{_INTERPOLATION}|[^"\\\n])*+" | \$/.*?/\$ | (?:(?<=[~(,=])|(?<=[~(,=][ ]))/(?:\\.|[^/\\\n])++/ )
    | (?P<unclosed> /\* | ['"] ) | (?P<name> [\w$@]++(?:\.[\w$]++)*+ ) | (?P<mark> . )""",
    re.VERBOSE | re.DOTALL,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_ESCAPES = {"n": "\n", "t": "\t", "\n": "\\\n"}
_DEEPEST = 64


class Token(NamedTuple):
    kind: Literal["string", "name", "mark", "group"]
    text: str  # A string's value, or a group's opening bracket.
    line: int
    inner: tuple["Token", ...] = ()

    def is_mark(self, marks: str) -> bool:
        return self.kind in ("mark", "group") and self.text in marks


@dataclass
class Call:
    """`name(arguments) { block }`, `name arguments`, or `name = arguments`."""

    name: str
    line: int
    arguments: list[Token] = field(default_factory=list)
    block: list[Token] = field(default_factory=list)
    assigns: bool = False

    def values(self) -> dict[str | int, Token]:
        """By name or position. What is not a literal is written as `${…}` within the string."""
        values: dict[str | int, Token] = {}
        parts: list[list[Token]] = [[]]
        is_one_map = len(self.arguments) == 1 and self.arguments[0].is_mark("[")
        for token in self.arguments[0].inner if is_one_map else self.arguments:
            if token.is_mark(","):
                parts.append([])
            elif not token.is_mark("\n"):
                parts[-1].append(token)
        for position, part in enumerate(parts):
            named = len(part) > 2 and part[1].is_mark(":")
            if tokens := part[2:] if named else part:
                values[part[0].text if named else position] = Token("string", _joined(tokens), tokens[0].line)
        return values

    def value(self, *keys: str | int) -> str | None:
        values = self.values()
        return next((values[key].text for key in keys if key in values), None)


def _joined(tokens: list[Token]) -> str:
    """A concatenation. Method calls, such as `.trim()`, are passed over."""
    operands = [token for index, token in enumerate(tokens) if index == 0 or tokens[index - 1].is_mark("+")]
    return "".join(
        each.text if each.kind == "string" else f"${{{each.text if each.kind == 'name' else '…'}}}" for each in operands
    )


def _string(written: str) -> str:
    if written.startswith(("/", "$/")):
        return written.strip("$")[1:-1]
    body = textwrap.dedent(written[3:-3]) if written[:3] in ("'''", '"""') else written[1:-1]
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), body, flags=re.DOTALL)


def parse(text: str) -> list[Token]:
    groups: list[tuple[str, int, list[Token]]] = [("", 1, [])]
    line = 1
    for found in _TOKEN.finditer(text):
        written = found[0]
        if found["unclosed"]:
            raise sdk.InputError("Invalid Groovy: a string or comment is not closed", line)
        if found["string"]:
            groups[-1][2].append(Token("string", _string(written), line))
        elif written in _CLOSERS:
            if len(groups) > _DEEPEST:
                raise sdk.InputError(f"The file nests more than {_DEEPEST} levels deep", line, "limit_exceeded")
            groups.append((written, line, []))
        elif written in _CLOSERS.values():
            opener, start, inner = groups.pop()
            if _CLOSERS.get(opener) != written:
                raise sdk.InputError("Invalid Groovy: a bracket closes nothing", line)
            groups[-1][2].append(Token("group", opener, start, tuple(inner)))
        elif not found["skip"]:
            groups[-1][2].append(Token("name" if found["name"] else "mark", written, line))
        line += written.count("\n")
    if len(groups) > 1:
        raise sdk.InputError("Invalid Groovy: a bracket is not closed", groups[-1][1])
    return groups[0][2]


def _statement_end(tokens: list[Token], start: int) -> int:
    for index in range(start, len(tokens)):
        if tokens[index].is_mark(";") or (tokens[index].is_mark("\n") and not tokens[index - 1].is_mark(",+:=")):
            return index
    return len(tokens)


def calls(tokens: list[Token]) -> Iterator[Call]:
    """The outermost calls. A bare group is given as a call without a name."""
    index = 0
    while index < len(tokens):
        token, index = tokens[index], index + 1
        if token.kind == "group":
            yield Call("", token.line, block=list(token.inner))
        if token.kind != "name" or index == len(tokens) or token.text in ("def", "return", "else", "String", "final"):
            continue
        call, following = Call(token.text, token.line), tokens[index]
        if following.is_mark("("):
            call.arguments, index = list(following.inner), index + 1
        elif following.kind in ("string", "name") or following.is_mark("="):
            call.assigns, end = following.is_mark("="), _statement_end(tokens, index)
            call.arguments, index = tokens[index + call.assigns : end], end
        after = index + (index < len(tokens) and tokens[index].is_mark("\n"))
        if after < len(tokens) and tokens[after].is_mark("{"):
            call.block, index = list(tokens[after].inner), after + 1
        yield call
