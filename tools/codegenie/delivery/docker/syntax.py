"""Splits a Dockerfile into instructions by BuildKit's rules, which a test checks against BuildKit's own parser.

That parser gives up on a whole file at its first error and has no wheel for every platform, so it is not used here.
"""

import json
import re
from collections.abc import Iterator
from itertools import tee
from typing import NamedTuple

from codegenie import sdk

_DIRECTIVE = re.compile(r"(?i)\s*#\s*(syntax|escape|check)\s*=\s*(\S.*?)\s*")
_FLAG = re.compile(r"""--([\w-]+)(?:=((?:"[^"]*"|'[^']*'|\S)*+))?(?:\s+|$)""")
_HEREDOC = re.compile(
    r""" "(?:[^"\\]|\\.)*+" | '[^']*+' | \\. | (?<!\S)\d*<<(?P<chomp>-?)\s*(?P<name>(?:"[^"]*"|'[^']*'|[^\s<])++)(?!\S)""",
    re.VERBOSE,
)
_TAKES_FLAGS = {"FROM", "RUN", "COPY", "ADD", "HEALTHCHECK"}
_TAKES_HEREDOCS = re.compile(r"(?i)(?:ONBUILD\s+)?(?:RUN|COPY|ADD)\s")


class Instruction(NamedTuple):
    keyword: str
    flags: list[tuple[str, str]]
    rest: str
    heredocs: list[str]
    line: int


class Parsed(NamedTuple):
    directives: dict[str, str]
    instructions: list[Instruction]
    warnings: list[sdk.ParseWarning]

    @property
    def escape(self) -> str:
        return "`" if self.directives.get("escape") == "`" else "\\"


def json_array(text: str) -> list[str] | None:
    """The exec form, which is a valid JSON array of strings and nothing else."""
    try:
        value = json.loads(text) if text.startswith("[") else None
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, list) and all(isinstance(item, str) for item in value) else None


def _directives(lines: list[str]) -> dict[str, str]:
    directives = {}
    for line in lines:
        if not (found := _DIRECTIVE.fullmatch(line[:1000])):
            break
        directives[found[1].lower()] = found[2]
    return directives


def _is_blank(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def _joined(first: str, lines: Iterator[tuple[int, str]], escape: str) -> str:
    pieces = [first]
    while (end := pieces[-1].rstrip(" \t")).endswith(escape) and not end.endswith(escape * 2):
        pieces[-1] = end[:-1]
        pieces.append(next((line for _, line in lines if not _is_blank(line)), ""))
    return "".join(pieces).strip()


def _heredoc_body(opening: re.Match[str], lines: Iterator[tuple[int, str]]) -> str | None:
    delimiter, body = re.sub(r"""["'\\]""", "", opening["name"]), list[str]()
    for _, raw in lines:
        line = raw.lstrip("\t") if opening["chomp"] else raw
        if line == delimiter:
            return "\n".join(body)
        body.append(line)
    return None


def parse(text: str) -> Parsed:
    all_lines = text.split("\n")
    parsed = Parsed(_directives(all_lines), [], [])
    lines: Iterator[tuple[int, str]] = enumerate(all_lines, start=1)
    while numbered := next(lines, None):
        number, first = numbered
        if _is_blank(first) or not (whole := _joined(first, lines, parsed.escape)):
            continue
        word = whole.split(maxsplit=1)[0]
        keyword, rest = word.upper(), whole[len(word) :].lstrip()
        flags = []
        while keyword in _TAKES_FLAGS and (flag := _FLAG.match(rest)):
            flags.append((flag[1].lower(), "true" if flag[2] is None else flag[2]))
            rest = rest[flag.end() :]
        if keyword in _TAKES_FLAGS and rest.split(maxsplit=1)[:1] == ["--"]:
            rest = rest[2:].lstrip()
        takes_heredocs = "<<" in rest and _TAKES_HEREDOCS.match(whole) and json_array(rest) is None
        lines, unread = tee(lines) if takes_heredocs else (lines, lines)
        bodies = [_heredoc_body(found, lines) for found in _HEREDOC.finditer(rest) if takes_heredocs and found["name"]]
        if None in bodies:
            lines = unread
            parsed.warnings.append(
                sdk.ParseWarning(number, "A heredoc is never closed, so the lines after it were read as instructions")
            )
        parsed.instructions.append(Instruction(keyword, flags, rest, [body or "" for body in bodies], number))
    return parsed
