"""An answer, for a person at a terminal."""

from collections.abc import Iterator
from typing import Any

from codegenie.query import Answer, Trusted

_ENVELOPE = ("results", "total", "truncated", "confidence", "counts")
_WIDEST_CELL = 70
_WIDEST_LINE = 100

Data = dict[str, Any]


def _is_simple(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    return not any(isinstance(item, (dict, list)) or "\n" in str(item) for item in items)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_inline(item)}" for key, item in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(_inline, value)) or "none"
    return ("yes" if value else "no") if isinstance(value, bool) else "none" if value is None else str(value)


def _outline(value: Any, indent: str = "") -> Iterator[str]:
    if isinstance(value, str):
        yield from (indent + line for line in value.rstrip("\n").split("\n"))
        return
    pairs = ((f"{key}:", item) for key, item in value.items()) if isinstance(value, dict) else (("-", i) for i in value)
    for label, item in pairs:
        if _is_simple(item) and (not isinstance(item, (dict, list)) or len(_inline(item)) <= _WIDEST_LINE):
            yield f"{indent}{label} {_inline(item)}"
        else:
            yield indent + label
            yield from _outline(item, f"{indent}  ")


def _row(result: Data) -> Data:
    """A file and its line are one cell, which an editor can open. Of a chain, only the nearest link is shown."""
    row = dict(result)
    if "file" in row:
        row["file"] = ":".join(
            str(row.pop(key) if key != "file" else row[key]) for key in ("file", "line", "col") if key in row
        )
    if "via" in row:
        row["via"] = "".join(row["via"][-1:] if "kind" in row else row["via"][:1])
    if "name" in row and row.get("path", "\0") in row["name"]:
        row["path"] = ""
    return {key: _inline(value) for key, value in row.items()}


def _table(results: list[Data]) -> Iterator[str]:
    rows = [_row(result) for result in results]
    columns = list(dict.fromkeys(key for row in rows for key in row))
    header = [{column: column.upper() for column in columns}] if len(columns) > 1 else []
    widths = {c: min(max(len(row.get(c, "")) for row in (*header, *rows)), _WIDEST_CELL) for c in columns}
    for row in (*header, *rows):
        yield "  ".join(row.get(column, "").ljust(widths[column]) for column in columns).rstrip()


def describe(answer: Data) -> str:
    """A table where results are rows, and otherwise an outline of each."""
    results: list[Data] = answer["results"]
    is_flat = all(("file" in each or "via" in each or "owner" in each or "package" in each) for each in results)
    blocks = [_table(results)] if is_flat and results else [_outline(result) for result in results]
    if others := {key: value for key, value in answer.items() if key not in _ENVELOPE}:
        blocks.append(_outline(others))
    return "\n\n".join("\n".join(block) for block in blocks)


def remarks(answer: Answer[Any]) -> Iterator[str]:
    if not answer.total:
        yield "No results."
    elif len(answer.results) < answer.total:
        yield f"Showing {len(answer.results):,} of {answer.total:,}; --limit 0 shows all."
    if not isinstance(answer.confidence, Trusted):
        yield from (f"{answer.confidence.kind}: {reason}" for reason in answer.confidence.reason.split("; "))
