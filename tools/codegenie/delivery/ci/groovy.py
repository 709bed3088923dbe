"""Groups Groovy's tokens into calls with their arguments and blocks."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field

from codegenie.syntax.braced_scripts import Token

_ESCAPES = {"n": "\n", "t": "\t", "\n": "\\\n"}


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
        is_one_map = len(self.arguments) == 1 and self.arguments[0].is_group("[")
        for token in self.arguments[0].inside if is_one_map else self.arguments:
            if token.is_mark(","):
                parts.append([])
            elif not token.is_mark("\n"):
                parts[-1].append(token)
        for position, part in enumerate(parts):
            named = len(part) > 2 and part[1].is_mark(":")
            if tokens := part[2:] if named else part:
                values[part[0].text if named else position] = Token("string", _joined(tokens), tokens[0].line, [])
        return values

    def value(self, *keys: str | int) -> str | None:
        values = self.values()
        return next((values[key].text for key in keys if key in values), None)


def _joined(tokens: list[Token]) -> str:
    """A concatenation. Method calls, such as `.trim()`, are passed over."""
    operands = [token for index, token in enumerate(tokens) if index == 0 or tokens[index - 1].is_mark("+")]
    return "".join(map(_value, operands))


def _value(token: Token) -> str:
    if token.kind != "string":
        return f"${{{token.text if token.kind == 'word' else '…'}}}"
    if token.quote.endswith("/"):
        return token.text
    body = textwrap.dedent(token.text) if len(token.quote) == 3 else token.text
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), body, flags=re.DOTALL)


def _statement_end(tokens: list[Token], start: int) -> int:
    for index in range(start, len(tokens)):
        if tokens[index].is_mark(";") or (
            tokens[index].is_mark("\n") and not tokens[index - 1].is_mark(",", "+", ":", "=")
        ):
            return index
    return len(tokens)


def calls(tokens: list[Token]) -> Iterator[Call]:
    """The outermost calls. A bare group is given as a call without a name."""
    index = 0
    while index < len(tokens):
        token, index = tokens[index], index + 1
        if token.kind == "group":
            yield Call("", token.line, block=list(token.inside))
        if token.kind != "word" or index == len(tokens) or token.text in ("def", "return", "else", "String", "final"):
            continue
        call, following = Call(token.text, token.line), tokens[index]
        if following.is_group("("):
            call.arguments, index = list(following.inside), index + 1
        elif following.kind in ("string", "word") or following.is_mark("="):
            call.assigns, end = following.is_mark("="), _statement_end(tokens, index)
            call.arguments, index = tokens[index + call.assigns : end], end
        after = index + (index < len(tokens) and tokens[index].is_mark("\n"))
        if after < len(tokens) and tokens[after].is_group("{"):
            call.block, index = list(tokens[after].inside), after + 1
        yield call
