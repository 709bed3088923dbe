"""Which tests exercise a file or a symbol."""

import json
from collections.abc import Iterator

from codegenie.query.answer import Answer, answer, at_worst_degraded, weakest
from codegenie.query.imports import find_module
from codegenie.query.protocols import ExercisingTest
from codegenie.query.reach import Reach, gap_confidence, language_confidence
from codegenie.query.snapshot import Snapshot
from codegenie.query.subjects import indexed_symbol, parse_name, the_one, unknown_symbol, written_definitions
from codegenie_schemas.confidence import AdapterConfidence, Trusted

Lines = tuple[int, int]


def covering_tests(snapshot: Snapshot, file: str, lines: Lines | None = None) -> Iterator[str]:
    """Those that a coverage report saw running the file, or any of these lines."""
    for test, ran in snapshot.index.rows("SELECT test, lines FROM coverage WHERE file = ?", file):
        if not lines or any(first <= lines[1] and lines[0] <= last for first, last in json.loads(ran)):
            yield test


class IndexedTestInventory:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def confidence(self) -> AdapterConfidence:
        snapshot = self._snapshot
        gathered_coverage = "test_coverage_mapping" in snapshot.index.envelope["probes"]
        return weakest(
            snapshot.confidence("test_inventory"),
            snapshot.confidence("import_graph", heed_warnings=False),
            at_worst_degraded(snapshot.confidence("test_coverage_mapping")) if gathered_coverage else Trusted(),
        )

    def _subject(self, text: str) -> tuple[str, Lines | None]:
        snapshot = self._snapshot
        if file := snapshot.find_file(text):
            return file, None
        is_path = ":" not in text and " " not in text and "/" in text
        found = [] if is_path else indexed_symbol(snapshot, text)
        found = [each for each in found if each.file] or the_one(
            text, written_definitions(snapshot, parse_name(snapshot, text))
        )
        if found and (file := found[0].file):
            ends = [each.end_line for each in found if each.end_line]
            return file, (min(each.line or 1 for each in found), max(ends)) if ends else None
        if file := find_module(snapshot, text):
            return file, None
        if is_path or snapshot.find_new_file(text):
            raise snapshot.unknown_file(text)
        raise unknown_symbol(snapshot, text, "file or symbol")

    def tests_exercising(self, symbol: str) -> Answer[ExercisingTest]:
        """`symbol` may be a file too. Imports lead only to a symbol's file; coverage can tell its own lines."""
        snapshot, index = self._snapshot, self._snapshot.index
        file, lines = self._subject(symbol)
        found = {test: ExercisingTest(test, "coverage", [file]) for test in covering_tests(snapshot, file, lines)}
        tests, reach = set(index.column("SELECT path FROM tests")), Reach(index, [file], implicit=True)
        for test in sorted(tests.intersection(reach.steps), key=lambda test: (reach.steps[test].depth, test)):
            found.setdefault(test, ExercisingTest(test, "imports", reach.chain(test)))

        # A gap matters only if some further test lies behind it.
        gaps = reach.gaps()
        behind = Reach(index, gaps, implicit=True)
        telling = {(behind.chain(test) or [test])[-1] for test in tests.intersection(behind.steps) - found.keys()}
        doubts = gap_confidence(gaps[importer] for importer in sorted(telling)), language_confidence(index, [file])
        return answer(found.values(), self.confidence(), *doubts)
