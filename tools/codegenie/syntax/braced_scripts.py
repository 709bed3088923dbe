"""Splits Jenkinsfiles and build scripts, in Groovy, Kotlin and Swift, into strings, words and bracketed groups.

Build scripts use few forms, and this reads them alike in all three languages, where a grammar would give three trees.
tree-sitter's Groovy grammar also rejects much of what scripted pipelines hold.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from codegenie import sdk

_TEMPLATE = r"\$\{(?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]{0,300}+\}){0,300}+\}){0,300}+\}"  # It may hold quotes of its own.
_TOKEN = re.compile(
    rf'''(?P<skip> [^\S\n]++ | //[^\n]*+ | \A\#![^\n]*+ | /\*.*?(?:\*/|\Z) | \\\n )
    | (?P<string> """.*?(?:"""+|\Z) | \'\'\'.*?(?:\'\'\'|\Z) | "(?:{_TEMPLATE}|[^"\\\n]|\\.)*+"? | '(?:[^'\\\n]|\\.)*+'?
        | \$/.{{0,5000}}?/\$ | (?:(?<=[~(,=])|(?<=[~(,=][ ])) /(?:[^/\\\n]|\\.){{1,300}}+/ )
    | (?P<word> [\w$@]++(?:\.[\w$]++)*+ | `[^`\n]*+` )
    | (?P<mark> \.\.[.<] | . )''',
    re.VERBOSE | re.DOTALL,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_MOST_LEVELS = 64


class Token(NamedTuple):
    kind: Literal["string", "word", "mark", "group"]
    text: str  # A string without its quotes; a group's opening bracket.
    line: int
    inside: list["Token"]
    quote: str = ""  # A string's opening one.

    def is_group(self, bracket: str) -> bool:
        return self.kind == "group" and self.text == bracket

    def is_mark(self, *marks: str) -> bool:
        return self.kind == "mark" and self.text in marks


def parse(text: str) -> list[Token]:
    """Line ends are kept, as marks, except directly within round and square brackets."""
    groups = [Token("group", "{", 1, [])]
    line = 1
    for found in _TOKEN.finditer(text):
        piece, inside = found[0], groups[-1].inside
        if found.lastgroup == "string":
            quote = next(filter(piece.startswith, ('"""', "'''", "$/", piece[0])))
            if len(piece) < 2 * len(quote) or not piece.endswith(quote[::-1]):
                raise sdk.InputError("A string is never closed", line)
            inside.append(Token("string", piece[len(quote) : -len(quote)], line, [], quote))
        elif found.lastgroup == "word":
            inside.append(Token("word", piece.strip("`"), line, []))
        elif piece in _CLOSERS:
            if len(groups) > _MOST_LEVELS:
                raise sdk.InputError(f"The file nests more than {_MOST_LEVELS} levels deep", line, "limit_exceeded")
            groups.append(Token("group", piece, line, []))
            inside.append(groups[-1])
        elif piece in (")", "]", "}"):
            if len(groups) == 1 or _CLOSERS[groups.pop().text] != piece:
                raise sdk.InputError("A bracket closes nothing", line)
        elif found.lastgroup == "mark" and (piece != "\n" or groups[-1].text == "{"):
            inside.append(Token("mark", piece, line, []))
        line += piece.count("\n")
    if len(groups) > 1:
        raise sdk.InputError("A bracket is never closed", groups[-1].line)
    return groups[0].inside


def statements(tokens: list[Token]) -> Iterator[list[Token]]:
    current: list[Token] = []
    for token in tokens:
        if not token.is_mark("\n", ";"):
            current.append(token)
        elif current and not current[-1].is_mark(",", "=", "+", ".", ":"):
            yield current
            current = []
    if current:
        yield current


def arguments(tokens: list[Token]) -> tuple[list[list[Token]], dict[str, list[Token]]]:
    """Splits at commas, into those without a label and those with `label:` or `label =`."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.is_mark(","):
            parts.append([])
        else:
            parts[-1].append(token)
    plain, labelled = [], {}
    for part in filter(None, parts):
        if len(part) > 2 and part[1].is_mark(":", "="):
            labelled[part[0].text] = part[2:]
        else:
            plain.append(part)
    return plain, labelled


def strings(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield from [token] if token.kind == "string" else strings(token.inside)


def calls(tokens: list[Token]) -> Iterator[tuple[Token, list[Token]]]:
    """Each `name(...)` at any depth: the name, and what is in the brackets."""
    for index, token in enumerate(tokens):
        if token.is_group("(") and index and tokens[index - 1].kind == "word":
            yield tokens[index - 1], token.inside
        yield from calls(token.inside)
