"""Walks the import graph backward, and says what the graph's gaps could hide from that walk."""

import posixpath
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codegenie.query.answer import a_few, not_negative
from codegenie.query.index.store import Index
from codegenie.query.languages import family_of
from codegenie.query.snapshot import range_under
from codegenie_schemas.confidence import AdapterConfidence, Degraded, Trusted

_VERBS = {"value": "imports", "dynamic": "imports at run time", "type": "imports types from"}


class Step(NamedTuple):
    """How a file was reached. One that the walk started from has no `source`."""

    depth: int
    source: str | None = None
    verb: str = ""
    line: int | None = None


class Reach:
    """The files that depend on `starts`, each at its shortest distance.

    With `implicit`, a file also depends on what runs with it though it imports nothing: the rest of its Go package,
    the `__init__.py` above what it imports, and for a test its `conftest.py` and setup files.
    """

    def __init__(self, index: Index, starts: Iterable[str], depth: int = 0, *, implicit: bool = False) -> None:
        self._index, self._implicit, self._depth = index, implicit, not_negative("depth", depth)
        self._go_units: set[tuple[str, bool]] = set()
        self._setup_files = set(index.column("SELECT file FROM test_inputs") if implicit else ())
        self.steps = dict.fromkeys(starts, Step(0))
        level, distance = list(self.steps), 0
        while level and (distance := distance + 1) <= (depth or distance):
            found = []
            for source in level:
                for file, verb, line in self._dependents(source):
                    if file not in self.steps:
                        self.steps[file] = Step(distance, source, verb, line)
                        found.append(file)
            level = sorted(found)

    def _dependents(self, file: str) -> Iterator[tuple[str, str, int | None]]:
        for importer, kind, line in self._index.rows("SELECT importer, kind, line FROM imports WHERE target = ?", file):
            yield importer, _VERBS[kind], line
        if self._implicit and (file.endswith((".go", ".py")) or file in self._setup_files):
            yield from ((each, verb, None) for verb, files in self._unwritten(file) for each in files)

    def _unwritten(self, file: str) -> Iterator[tuple[str, list[str]]]:
        folder, name = posixpath.dirname(file) or ".", posixpath.basename(file)
        column = self._index.column
        if name.endswith(".go") and (unit := (folder, name.endswith("_test.go"))) not in self._go_units:
            self._go_units.add(unit)
            pattern = "*_test.go" if unit[1] else "*.go"
            yield (
                "is in one Go package with",
                column("SELECT path FROM files WHERE folder = ? AND path GLOB ?", folder, pattern),
            )
        if name == "__init__.py" and folder != ".":
            sql = "SELECT DISTINCT importer FROM imports WHERE target > ? AND target < ? AND target GLOB '*.py' ORDER BY 1"
            yield "imports a module under, and so runs,", column(sql, *range_under(folder))
        if name == "conftest.py" or (name == "__init__.py" and folder != "."):
            sql = "SELECT path FROM tests WHERE path > ? AND path < ? AND path GLOB '*.py'"
            yield "is run with", column(sql, *range_under(folder))
        if file in self._setup_files:
            sql = "SELECT path FROM test_inputs JOIN tests USING (project, framework) WHERE file = ? ORDER BY path"
            yield "is run with", column(sql, file)

    def chain(self, file: str) -> list[str]:
        """The files between this one and the start that it reaches, and that start."""
        chain = []
        while source := self.steps[file].source:
            chain.append(file := source)
        return chain

    def gaps(self) -> dict[str, str]:
        """The files outside the walk whose unresolved or unread imports could lead into it, each with its gap."""
        followed = defaultdict(list)
        for file in sorted(file for file, step in self.steps.items() if not self._depth or step.depth < self._depth):
            followed[family_of(file)].append(file)
        gaps: dict[str, str] = {}
        for importer, line, specifier, reason, prefix in self._index.rows(
            "SELECT * FROM import_gaps WHERE prefix NOT NULL"
        ):
            files = followed[family_of(importer)]
            at = bisect_left(files, prefix)
            if importer not in self.steps and at < len(files) and files[at].startswith(prefix):
                gaps.setdefault(
                    importer, f"{importer}:{line} ({reason}: {specifier})" if line else f"{importer} ({reason})"
                )
        return gaps


def gap_confidence(gaps: Iterable[str]) -> AdapterConfidence:
    listed = list(gaps)
    return Degraded(f"unresolved imports could add to this: {a_few(listed, 2)}") if listed else Trusted()


def language_confidence(index: Index, files: Iterable[str]) -> AdapterConfidence:
    sql = "SELECT language FROM files WHERE path = ? AND imports_read = 0"
    languages = sorted({language for file in files for language in index.column(sql, file)})
    return Degraded(f"imports are not read in {a_few(languages)}") if languages else Trusted()
