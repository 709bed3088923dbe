"""An answer, for a person at a terminal."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from codegenie.query import Answer, Trusted

_ENVELOPE = ("results", "total", "truncated", "confidence", "counts")
_COMMANDS = ("command", "entrypoint", "cmd", "healthcheck")
_ROW_KEYS = {"file", "package", "owner"}
_WIDEST_CELL = 70
_WIDEST_LINE = 100

Data = dict[str, Any]


def _is_simple(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    return not any(isinstance(item, (dict, list)) or "\n" in str(item) for item in items)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}={_inline(item)}" for key, item in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(_inline, value)) or "none"
    return ("yes" if value else "no") if isinstance(value, bool) else "none" if value is None else str(value)


def _outline(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from value.rstrip("\n").split("\n")
    elif isinstance(value, list):
        for item in value:
            lines = _outline(item) if isinstance(item, (dict, str)) else [_inline(item)]
            yield from (("  " if number else "- ") + line for number, line in enumerate(lines))
    else:
        for key, item in value.items():
            if key in _COMMANDS and isinstance(item, list):
                yield f"{key}: {json.dumps(item, ensure_ascii=False)}"
            elif _is_simple(item) and (isinstance(item, str) or len(_inline(item)) <= _WIDEST_LINE):
                yield f"{key}: {_inline(item)}"
            else:
                yield f"{key}:"
                yield from (f"  {line}" for line in _outline(item))


def _row(result: Data) -> Data:
    """A file and its line are one cell, which an editor can open. Of a chain, only the nearest link is shown."""
    row = result | ({"via": "".join(result["via"][:1])} if "via" in result else {})
    if "file" in row:
        row["file"] += "".join(f":{row.pop(key)}" for key in ("line", "col") if key in row)
    return {key: _inline(value) for key, value in row.items()}


def _table(results: list[Data]) -> Iterator[str]:
    rows = [_row(result) for result in results]
    columns = list(dict.fromkeys(key for row in rows for key in row))
    header = [{column: column.upper() for column in columns}] if len(columns) > 1 else []
    widths = {c: min(max(len(row.get(c, "")) for row in (*header, *rows)), _WIDEST_CELL) for c in columns}
    for row in (*header, *rows):
        yield "  ".join(row.get(column, "").ljust(widths[column]) for column in columns).rstrip()


def _affected(kind: str, count: int, results: list[Data]) -> Iterator[str]:
    """Each reason names what it is about, so things that share a name and a reason share a line."""
    yield f"{kind} ({count:,})"
    paths: dict[tuple[str, str], list[str]] = {}
    for result in results:
        paths.setdefault((result["name"], result["via"][-1]), []).append(result["path"])
    for (name, reason), places in paths.items():
        yield f"  {name}: {reason.removeprefix(f'{name} ')}"
        yield from (f"    in {place}" for place in places if kind == "workload")


def describe(answer: Data) -> str:
    """A table where results are rows, and otherwise an outline of each."""
    results: list[Data] = answer["results"]
    if "counts" in answer:
        kinds = groupby(results, key=lambda row: row["kind"])
        blocks = [_affected(kind, answer["counts"][kind], list(group)) for kind, group in kinds]
    elif results and _ROW_KEYS.intersection(results[0]) and "importers" not in results[0]:
        blocks = [_table(results)]
    else:
        blocks = [_outline(result) for result in results]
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
