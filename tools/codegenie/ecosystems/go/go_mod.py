"""The syntax that go.mod and go.work share: https://go.dev/ref/mod#go-mod-file-lexical."""

import re
from typing import NamedTuple

from codegenie import sdk

_TOKEN = re.compile(r'//.*|"(?:[^"\\]|\\.)*+"|`[^`]*+`|=>|[()]|(?:(?!//|=>)[^\s()])++')


class Directive(NamedTuple):
    """One line, with its block's verb if it stands in one."""

    verb: str
    arguments: list[str]
    comment: str
    line: int


def parse(text: str) -> list[Directive]:
    directives = []
    block: tuple[str, int] | None = None
    for line, raw in enumerate(text.split("\n"), start=1):
        tokens = _TOKEN.findall(raw)
        comment = tokens.pop()[2:].strip() if tokens and tokens[-1].startswith("//") else ""
        words = [token[1:-1] if token[0] in '"`' else token for token in tokens]
        if not words or tokens[1:] == ["(", ")"]:
            continue
        if raw.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise sdk.InputError("The file has an unresolved merge conflict", line)
        if block and tokens == [")"]:
            block = None
        elif block:
            directives.append(Directive(block[0], words, comment, line))
        elif tokens[1:] == ["("]:
            block = (words[0], line)
        else:
            directives.append(Directive(words[0], words[1:], comment, line))
    if block:
        raise sdk.InputError("A block is never closed", block[1])
    return directives
