"""Parses Go's text/template language."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from codegenie import sdk

_DEEPEST = 64
_TOKEN = re.compile(
    r"""(?P<close> \s++-\}\} | \s*+\}\} ) | (?P<space> \s++ )
    | (?P<comment> /\*.*?\*/ ) | (?P<string> "(?:[^"\\\n]|\\.)*+" | `[^`]*+` ) | (?P<character> '(?:[^'\\]|\\.)' )
    | (?P<number> [-+]?(?:0[xX][0-9a-fA-F]++ | \d[\d_]*+(?:\.\d*+)?(?:[eE][-+]?\d++)? | \.\d++) )
    | (?P<path> \$\w*+(?:\.\w++)*+ | (?:\.\w++)++ | \. ) | (?P<word> (?:if|with|range)\b | \w++(?:\.\w++)*+ )
    | (?P<mark> := | [=|,(] | \)(?:\.\w++)*+ )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_CONSTANTS = {"true": True, "false": False, "nil": None}
_BLOCKS = ("if", "with", "range", "define", "block")


class Constant(NamedTuple):
    value: Any


class Function(NamedTuple):
    name: str


class Field(NamedTuple):
    root: "str | Pipeline"  # ".", a variable, or a pipeline in brackets.
    keys: tuple[str, ...]


Term = Constant | Function | Field


class Pipeline(NamedTuple):
    commands: list[list[Term]]
    variables: tuple[str, ...] = ()
    declares: bool = False


class Text(NamedTuple):
    text: str
    line: int


class Action(NamedTuple):
    keyword: str  # Empty for one that prints or assigns.
    pipeline: Pipeline
    line: int
    body: "list[Text | Action]"
    otherwise: "list[Text | Action]"


Body = list[Text | Action]
_Tokens = list[tuple[str, str]]


def _invalid(problem: str, line: int) -> sdk.InputError:
    return sdk.InputError(f"Invalid template: {problem}", line)


def _pieces(source: str) -> Iterator[Text | tuple[_Tokens, int]]:
    position, line, trim_start = 0, 1, False
    while position < len(source):
        start = source.find("{{", position)
        text = source[position:] if start < 0 else source[position:start]
        trim_end = start >= 0 and re.match(r"-\s", source[start + 2 : start + 4]) is not None
        kept = text.lstrip(" \t\r\n") if trim_start else text
        if shown := kept.rstrip(" \t\r\n") if trim_end else kept:
            yield Text(shown, line + text.count("\n") - kept.count("\n"))
        if start < 0:
            return
        line, position, tokens = line + text.count("\n"), start + 2 + trim_end, []
        while (token := _TOKEN.match(source, position)) and not token["close"]:
            tokens += [] if token["space"] or token["comment"] else [(token.lastgroup or "", token[0])]
            position = token.end()
        if not token:
            raise _invalid("an action is not closed, or holds something unexpected", line)
        if tokens:
            yield tokens, line
        position, trim_start = token.end(), "-" in token[0]
        line += source.count("\n", start, position)


def _unquoted(written: str) -> str:
    if written[0] == "`":
        return written[1:-1]
    return re.sub(
        r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.)",
        lambda found: chr(int(found[1][1:], 16)) if len(found[1]) > 1 else _ESCAPES.get(found[1], found[1]),
        written[1:-1],
    )


def _term(kind: str, text: str, line: int) -> Term:
    name, *keys = text.split(".")
    match kind:
        case "string":
            return Constant(_unquoted(text))
        case "character":
            return Constant(ord(_unquoted(text)))
        case "number" if len(text) < 40:
            base = 16 if "x" in text.lower() else 8 if re.fullmatch("0[0-7]+", text) else 10
            return Constant(float(text) if base == 10 and re.search("[.eE]", text) else int(text, base))
        case "path":
            return Field(name or ".", tuple(filter(None, keys)))
        case "word" if keys:
            return Field(Pipeline([[Function(name)]]), tuple(keys))
        case "word":
            return Constant(_CONSTANTS[text]) if text in _CONSTANTS else Function(text)
    raise _invalid("an action holds something unexpected", line)


def _declared(tokens: _Tokens) -> tuple[Pipeline, int]:
    """An empty pipeline with the variables that the tokens start by setting, and how many tokens that took."""
    for length in (2, 4):
        head = [text for _, text in tokens[:length]]
        if len(head) == length and head[-1] in (":=", "=") and all(name.startswith("$") for name in head[::2]):
            return Pipeline([[]], tuple(head[::2]), head[-1] == ":="), length
    return Pipeline([[]]), 0


def _pipeline(tokens: _Tokens, line: int) -> Pipeline:
    outermost, position = _declared(tokens)
    opened = [outermost]
    while position < len(tokens):
        (kind, text), position = tokens[position], position + 1
        if kind != "mark":
            opened[-1].commands[-1].append(_term(kind, text, line))
        elif text == "|":
            opened[-1].commands.append([])
        elif text == "(" and len(opened) < _DEEPEST:
            inner, used = _declared(tokens[position : position + 4])
            opened.append(inner)
            position += used
        elif text.startswith(")") and len(opened) > 1:
            inner = opened.pop()
            opened[-1].commands[-1].append(Field(inner, tuple(text.split(".")[1:])))
        else:
            raise _invalid("an action holds something unexpected", line)
    if len(opened) > 1:
        raise _invalid("a bracket is not closed", line)
    return outermost


def parse_template(source: str) -> Body:
    top: Body = []
    opened: list[tuple[Action, Body]] = []  # Each open block's latest branch, and the body that is being filled.
    for piece in _pieces(source):
        body = opened[-1][1] if opened else top
        if isinstance(piece, Text):
            body.append(piece)
            continue
        tokens, line = piece
        word = tokens[0][1] if tokens[0][0] == "word" else ""
        if word in ("else", "end"):
            if not opened:
                raise _invalid(f"`{word}` belongs to no block", line)
            branch, _ = opened.pop()
            if word == "else" and tokens[1:]:
                chained = Action(tokens[1][1], _pipeline(tokens[2:], line), line, [], [])
                branch.otherwise.append(chained)
                opened.append((chained, chained.body))
            elif word == "else":
                opened.append((branch, branch.otherwise))
            continue
        keyword = word if word in (*_BLOCKS, "template", "break", "continue") else ""
        body.append(action := Action(keyword, _pipeline(tokens[bool(keyword) :], line), line, [], []))
        if keyword in _BLOCKS:
            opened.append((action, action.body))
        if len(opened) > _DEEPEST:
            raise sdk.InputError(f"The file nests more than {_DEEPEST} levels deep", line, "limit_exceeded")
    if opened:
        raise _invalid("a block has no `end`", opened[-1][0].line)
    return top
