"""Finds the frontmatter and the headings of Markdown, reStructuredText, AsciiDoc and HTML documents."""

import html
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from codegenie import sdk

FRONTMATTER_CHARACTERS = 64_000
_LONGEST_HEADING = 200

_ATX = re.compile(r" {0,3}(#{1,6})(?:\s+(.*))?")
_ASCIIDOC = re.compile(r"(={1,6})\s+(.*)")
_FENCE = re.compile(r"\s*+(`{3,}+(?!.*`)|~{3,}+)")
_UNDERLINE = re.compile(r" {0,3}([=~^\"'*+#-])\1+\s*")
_HTML = re.compile(r"(?is)<h([1-6])\b[^<>]*+>(.{0,1000}?)</h\1>")
_NO_PARAGRAPH = re.compile(r"\s*(?:[-*+>|<]|\d+\.\s|$)")
# Agents read these values although YAML refuses them, so many files have them.
_UNQUOTED = re.compile(
    r"""(description:[ \t]++)([^\s"'|>\[{!&*].*:(?: .*)?)|((?:globs|applyTo):[ \t]++)(\*.*)|(argument-hint:[ \t]++)(.+)"""
)


class Heading(NamedTuple):
    text: str
    level: int
    start: int  # The index of its first line.
    end: int  # The index of the line after it.


def frontmatter_end(lines: list[str]) -> int:
    """The index of the first line after the frontmatter; 0 if there is none."""
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if lines[start].rstrip() != "---":
        return 0
    return next((index + 1 for index in range(start + 1, len(lines)) if lines[index].rstrip() in ("---", "...")), 0)


def _quoted(line: str) -> str:
    found = _UNQUOTED.fullmatch(line)
    if not found:
        return line
    key, value = filter(None, found.groups())
    return key + json.dumps(value.strip(), ensure_ascii=False)


def frontmatter(lines: list[str]) -> sdk.Node:
    """Its nodes have the lines of the whole file."""
    own = lines[: max(0, frontmatter_end(lines) - 1)]
    if sum(map(len, own)) > FRONTMATTER_CHARACTERS:
        raise sdk.InputError(
            f"The frontmatter is longer than {FRONTMATTER_CHARACTERS:,} characters", code="limit_exceeded"
        )
    try:
        return sdk.parse_yaml("\n".join(own))
    except sdk.InputError as error:
        if error.code != "parse_error":
            raise
    return sdk.parse_yaml("\n".join(map(_quoted, own)))


def plain(text: str) -> str:
    """A heading's words without their markup."""
    text = re.sub(
        r"!\[[^\]]*\]\([^)]*\)|</?(?:a|img|b|i|em|strong|code|span|br|sup|small)\b[^<>]*>|<!--.*?-->|\{#[\w-]+\}",
        "",
        text[:2000],
    )
    text = re.sub(r"\[([^\[\]]*)\]\([^)]*\)", r"\1", text).replace("**", "").replace("`", "")
    return " ".join(html.unescape(re.sub(r"\s#+\s*$", "", text)).split())[:_LONGEST_HEADING]


def prose_lines(lines: list[str]) -> list[str]:
    """The lines of a Markdown file, with its frontmatter, code blocks and comments blanked."""
    start = frontmatter_end(lines)
    prose, closer = [""] * start, ""
    for line in lines[start:]:
        stripped = line.strip()
        prose.append("")
        if closer == "-->":
            closer = "" if closer in line else closer
        elif closer:
            closer = "" if stripped.startswith(closer) and not stripped.strip(closer[0]) else closer
        elif fence := _FENCE.match(line):
            closer = fence[1]
        elif stripped.startswith("<!--"):
            closer = "" if "-->" in line else "-->"
        else:
            prose[-1] = line
    return prose


def _markdown(lines: list[str]) -> Iterator[Heading]:
    prose = prose_lines(lines)
    for index, line in enumerate(prose):
        if found := _ATX.fullmatch(line):
            yield Heading(found[2] or "", len(found[1]), index, index + 1)
        elif found := _HTML.match(line.lstrip()):
            yield Heading(found[2], int(found[1]), index, index + 1)
        elif index and (found := _UNDERLINE.fullmatch(line)) and found[1] in "=-":
            above = prose[index - 1]
            stands_alone = index == 1 or not prose[index - 2].strip()
            if stands_alone and not (_NO_PARAGRAPH.match(above) or _ATX.fullmatch(above) or above.startswith("    ")):
                yield Heading(above, 1 if found[1] == "=" else 2, index - 1, index + 1)


def _restructured(lines: list[str]) -> Iterator[Heading]:
    levels: dict[tuple[str, bool], int] = {}  # A style's level is given by when it is first used.
    for index, line in enumerate(lines[1:], start=1):
        above = lines[index - 1]
        found = _UNDERLINE.fullmatch(line)
        if (
            found
            and line[0] != " "
            and above.strip()
            and len(line) >= min(len(above.strip()), 4)
            and not _UNDERLINE.fullmatch(above)
        ):
            overlined = index > 1 and lines[index - 2] == line
            yield Heading(
                above, levels.setdefault((found[1], overlined), len(levels) + 1), index - 1 - overlined, index + 1
            )


def _asciidoc(lines: list[str]) -> Iterator[Heading]:
    in_listing = False
    for index, line in enumerate(lines):
        in_listing ^= line.rstrip() in ("----", "....")
        if not in_listing and (found := _ASCIIDOC.fullmatch(line)):
            yield Heading(found[2], len(found[1]), index, index + 1)


def _html(lines: list[str]) -> Iterator[Heading]:
    text = "\n".join(lines)
    index = position = 0
    for found in _HTML.finditer(text):
        moved = text.count("\n", position, found.start())
        if moved or not position:  # A section starts with a line, so a line has one heading at most.
            index, position = index + moved, found.start() + 1
            yield Heading(found[2], int(found[1]), index, index + 1)


_FINDERS = {"rst": _restructured, "adoc": _asciidoc, "asciidoc": _asciidoc, "html": _html, "htm": _html}
EXTENSIONS = ("md", "mdx", "mdc", "markdown", "txt", *_FINDERS)


def is_markdown(path: str) -> bool:
    return path.rpartition(".")[2].lower() not in _FINDERS


def headings(path: str, lines: list[str]) -> list[Heading]:
    found = _FINDERS.get(path.rpartition(".")[2].lower(), _markdown)(lines)
    return [heading._replace(text=text) for heading in found if (text := plain(heading.text))]
