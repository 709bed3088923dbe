"""Reads the line numbers, and nothing else, from the data flow traces in semgrep's text report."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

_CODE_LINE = re.compile(r"(\d+)┆")
_SECTIONS = {
    "Taint comes from:": "source",
    "Taint flows through these intermediate variables:": "steps",
    "This is how taint reaches the sink:": "rest",
}


class Trace(NamedTuple):
    file: str
    rule: str
    sink: int
    source: int
    steps: tuple[int, ...]


def _findings(
    report: str, files: Container[str], rules: Container[str]
) -> Iterator[tuple[str, str, dict[str, list[int]]]]:
    """A finding names its file and rule only where they differ from those of the one before."""
    file = rule = ""
    section, lines = "match", dict[str, list[int]]()
    for line in map(str.strip, report.split("\n")):
        named = line.lstrip("❯❱ ")
        if code := _CODE_LINE.match(line):
            lines.setdefault(section, []).append(int(code[1]))
        elif line in _SECTIONS:
            section = _SECTIONS[line]
        elif line in files or named in rules or line.startswith("⋮┆"):
            yield file, rule, lines
            file, rule = line if line in files else file, named if named in rules else rule
            section, lines = "match", {}
    yield file, rule, lines


def parse_traces(report: str, files: Container[str], rules: Container[str]) -> Iterator[Trace]:
    for file, rule, lines in _findings(report, files, rules):
        if file and rule and "match" in lines and "source" in lines:
            sink, source = lines["match"][0], lines["source"][0]
            steps = tuple(line for line in dict.fromkeys(lines.get("steps", ())) if line not in (source, sink))
            yield Trace(file, rule, sink, source, steps)
