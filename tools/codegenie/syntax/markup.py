"""Finds the frontmatter and the headings of Markdown, reStructuredText, AsciiDoc and HTML documents."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from codegenie import sdk
from codegenie.sdk.yaml_reader import parse_yaml

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

FRONTMATTER_CHARACTERS = 64_000
_LONGEST_HEADING = 200

_ASCIIDOC = re.compile(r"(={1,6})\s+(.*)")
_UNDERLINE = re.compile(r" {0,3}([=~^\"'*+#-])\1+\s*")
_HTML = re.compile(r"(?is)<h([1-6])\b[^<>]*+>(.{0,1000}?)</h\1>")
_INLINE_TAG = re.compile(r"</?(?:a|img|b|i|em|strong|code|span|br|sup|small)\b|<!--")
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
        return parse_yaml("\n".join(own))
    except sdk.InputError as error:
        if error.code != "parse_error":
            raise
    return parse_yaml("\n".join(map(_quoted, own)))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # On demand: it is slow to import.

    return MarkdownIt("commonmark")


def plain(text: str) -> str:
    """A heading's words without their markup. What only looks like a tag, as in `List<T>`, stays."""
    tokens = _parser().parseInline(re.sub(r"\{#[\w-]+\}", "", text[:2000]))[0].children or []
    words = (
        " " if token.type == "softbreak" else token.content
        for token in tokens
        if token.type != "image" and not (token.type == "html_inline" and _INLINE_TAG.match(token.content))
    )
    return " ".join("".join(words).split())[:_LONGEST_HEADING]


def _blocks(lines: list[str]) -> list["Token"]:
    """Their inline markup is left unparsed, which halves the time."""
    start, tokens = frontmatter_end(lines), list["Token"]()
    text = "\n".join([""] * start + lines[start:]).replace("#\xa0", "# ")  # As a Mac's keyboard easily types it.
    _parser().block.parse(text, _parser(), {}, tokens)
    return tokens


def prose_lines(lines: list[str]) -> list[str]:
    """The lines of a Markdown file, with its frontmatter, code blocks and comments blanked."""
    hidden = set(range(frontmatter_end(lines)))
    for token in _blocks(lines):
        is_comment = token.type == "html_block" and token.content.lstrip().startswith("<!--")
        if token.map and (token.type == "fence" or is_comment):
            hidden.update(range(*token.map))
    return ["" if index in hidden else line for index, line in enumerate(lines)]


def _markdown(lines: list[str]) -> Iterator[Heading]:
    tokens = _blocks(lines)
    for position, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.type == "heading_open" and not token.level:
            yield Heading(tokens[position + 1].content, int(token.tag[1]), start, end)
        elif token.type == "html_block" and not token.content.lstrip().startswith("<!--"):
            for found in _html(lines[start:end]):
                yield found._replace(start=start + found.start, end=start + found.end)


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
