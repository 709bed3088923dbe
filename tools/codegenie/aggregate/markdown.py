"""Builds Markdown in which a repository's text stays text."""

import re
from collections.abc import Iterable, Sequence

_MOST_ROWS = 20
_LONGEST_TEXT = 300
_SPECIAL = re.compile(r"[\\`*\[\]<>|~&$!#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


class Code(str):
    """Shown as a code span."""

    __slots__ = ()


# A tuple's parts are joined as they are, and a list's with commas.
Text = str | int | None | tuple["Text", ...] | Sequence["Text"]


def code(text: str | None) -> Code | None:
    return Code(text) if text else None


def codes(texts: Iterable[str]) -> list[Code]:
    return [Code(text) for text in texts]


def place(path: str | None, line: int | None = None) -> Code | None:
    return code(f"{path}:{line}" if path and line else path)


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _inline(text: Text, in_table: bool = False) -> str:
    if text is None:
        return ""
    if isinstance(text, int):
        return ("yes" if text else "no") if isinstance(text, bool) else f"{text:,}"
    if isinstance(text, tuple):
        return "".join(_inline(part, in_table) for part in text)
    if not isinstance(text, str):
        more = f" and {len(text) - 10} more" if len(text) > 10 else ""
        return ", ".join(_inline(part, in_table) for part in text[:10]) + more
    flat = "".join(c if c.isprintable() else " " for c in text[:_LONGEST_TEXT])
    flat += "…" if len(text) > _LONGEST_TEXT else ""
    if not isinstance(text, Code):
        return _SPECIAL.sub(r"\\\g<0>", flat)
    fence = "`" * (1 + max(map(len, re.findall("`+", flat)), default=0))
    padding = " " if "`" in flat or not flat else ""
    return fence + padding + (flat.replace("|", "\\|") if in_table else flat) + padding + fence


class Page:
    def __init__(self) -> None:
        self._blocks: list[str] = []

    def heading(self, *parts: Text, level: int = 2) -> None:
        self._blocks.append(f"{'#' * level} {_inline(parts)}")

    def paragraph(self, *parts: Text) -> None:
        self._blocks.append(_inline(parts))

    def bullets(self, items: Iterable[Text], total: int | None = None) -> None:
        self._limited([], [f"- {_inline(item)}" for item in items], total)

    def table(self, header: Sequence[str], rows: Iterable[Sequence[Text]], total: int | None = None) -> None:
        """Leaves out empty columns. `total` is the number of rows that there would be, if `rows` is a sample."""
        cells = [[_inline(cell, in_table=True) for cell in row] for row in rows]
        used = [column for column in range(len(header)) if any(row[column] for row in cells[:_MOST_ROWS])]
        lines = [
            "| " + " | ".join(row[column] for column in used) + " |" for row in [header, ["---"] * len(header), *cells]
        ]
        self._limited(lines[:2], lines[2:], total)

    def _limited(self, top: list[str], lines: list[str], total: int | None) -> None:
        if lines:
            self._blocks.append("\n".join(top + lines[:_MOST_ROWS]))
        if (left := (total or len(lines)) - len(lines[:_MOST_ROWS])) > 0:
            self.paragraph(f"And {left:,} more, in ", Code("raw/"), ".")

    def render(self) -> str:
        return "\n\n".join(self._blocks) + "\n"
