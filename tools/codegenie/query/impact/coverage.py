"""The tests that a coverage report saw running a file."""

import json
from collections.abc import Collection, Iterator

from codegenie.query.graph import Edge
from codegenie.query.impact.nodes import Edges, Node, file_node
from codegenie.query.snapshot import Snapshot

Lines = tuple[int, int]


def covering_tests(snapshot: Snapshot, file: str, lines: Lines | None = None) -> Iterator[str]:
    """Only a report that is shown to be current narrows them to those that ran some `lines`."""
    health = snapshot.index.envelope["index_health"].get("coverage")
    lines_hold = bool(health and health["confidence"] == "high")
    for test, ran in snapshot.index.rows("SELECT test, lines FROM coverage WHERE file = ?", file):
        if not (lines and lines_hold) or any(first <= lines[1] and lines[0] <= last for first, last in json.loads(ran)):
            yield test


class CoverageRule:
    def __init__(self, snapshot: Snapshot, changed: Collection[str]) -> None:
        self._snapshot, self._changed = snapshot, changed

    def follow(self, node: Node) -> Edges:
        tests = covering_tests(self._snapshot, node.path) if node.kind == "file" and node.path in self._changed else ()
        return (Edge(file_node(test), f"coverage shows that {test} runs {node.path}") for test in tests)
