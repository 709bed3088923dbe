"""Vue, Svelte and Astro files: their scripts, and the names that their markup uses."""

import re
from collections.abc import Iterator

from codegenie.languages.extraction.reading import Reading
from codegenie.languages.records import CALL

LANGUAGES = ("vue", "svelte", "astro")

_SCRIPT_BLOCK = re.compile(
    r"""<!--.*?(?:-->|\Z)|^<docs\b.*?(?:</docs>|\Z)|(?:^|(?<=>))[ \t]*<script\b(?P<attributes>(?:"[^"]*"|'[^']*'|[^<>"'])*+)(?<!/)>(?P<code>.*?)(?:</script\s*>|\Z)""",
    re.DOTALL | re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---", re.DOTALL | re.MULTILINE)
_STYLE = re.compile(r"<style\b.*?(?:</style\s*>|\Z)", re.DOTALL)
_TAG = re.compile(rb"<([A-Z][\w.]*|[a-z]\w*(?:-\w+)+)")
_VUE_CODE = re.compile(rb"""\{\{([^\0]{0,4000}?)\}\}|\s(?:[:@#]|v-)[^\s="'<>]*+=(?:"([^"]*)"|'([^']*)')""")
_BRACED_CODE = re.compile(rb"[{}]|\s(?:use|transition|in|out|animate|bind):(\w+)")


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def split(text: str, language: str) -> tuple[str, str, str]:
    """Its grammar, its code and its markup. In each the rest is blanked, so that places hold."""
    grammar = "typescript" if language == "astro" else "javascript"
    front = _FRONT_MATTER.match(text) if language == "astro" else None
    position = front.end(1) if front else 0
    code, markup = [_blank(text[: front.start(1)]) + front[1] if front else ""], [_blank(text[:position])]
    for block in _SCRIPT_BLOCK.finditer(text, position):
        markup += [text[position : block.start()], _blank(block[0])]
        start, end = block.span("code") if block["code"] is not None else (block.end(), block.end())
        code += [_blank(text[position:start]), text[start:end], _blank(text[end : block.end()])]
        position = block.end()
        if found := re.search(r"""\blang\s*=\s*["']?(tsx|ts|typescript)\b""", block["attributes"] or ""):
            grammar = "tsx" if found[1] == "tsx" else "typescript"
    return grammar, "".join(code), _STYLE.sub(lambda style: _blank(style[0]), "".join([*markup, text[position:]]))


def _code_spans(markup: bytes, language: str) -> Iterator[tuple[int, int]]:
    if language == "vue":
        yield from (found.span(found.lastindex or 0) for found in _VUE_CODE.finditer(markup))
        return
    depth = start = 0
    for found in _BRACED_CODE.finditer(markup):
        if found[0] == b"{":
            depth, start = depth + 1, start if depth else found.end()
        elif found[0] == b"}" and depth:
            depth -= 1
            if not depth:
                yield start, found.start()
        elif found[1] and not depth:
            yield found.span(1)


def _places(markup: bytes, offsets: list[int]) -> Iterator[tuple[int, int]]:
    line, column, position = 1, 1, 0
    for offset in offsets:
        passed, position = markup[position:offset].decode(errors="replace"), offset
        line += passed.count("\n")
        column = len(passed) - passed.rfind("\n") if "\n" in passed else column + len(passed)
        yield line, column


def use_markup(reading: Reading, text: str, language: str) -> None:
    """Its names are those of the scripts' outermost scope."""
    markup, outermost = text.encode(errors="replace"), len(reading.code) + 1
    if language == "svelte":  # `$cart` reads the store `cart`.
        markup = re.sub(rb"(?<![\w$])\$(?=\w)", b" ", markup)
    tags = list(_TAG.finditer(markup))
    for tag, place in zip(tags, _places(markup, [tag.start(1) for tag in tags]), strict=True):
        first, *members = re.sub(r"(?:^|-)(\w)", lambda found: found[1].upper(), tag[1].decode()).split(".")
        for expression in reading.meanings(first, outermost):
            reading.use_at(outermost, *place, expression, 0 if members else CALL)
            if members:
                reading.use_at(outermost, *place, reading.expressions.member(expression, *members), CALL)
    spans = list(_code_spans(markup, language))
    for (start, end), place in zip(spans, _places(markup, [start for start, _ in spans]), strict=True):
        reading.use_words(markup[start:end], outermost, *place)
