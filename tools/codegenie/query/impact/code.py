"""From a file to the files and tests that load it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from codegenie.query.graph import Edge
from codegenie.query.impact.imports import GapFinder, embedded_importers, importers_of, runs_with
from codegenie.query.impact.layout import Layout
from codegenie.query.impact.nodes import Edges, Node, file_node
from codegenie.query.snapshot import Snapshot, range_under
from codegenie.query.store.index import Index
from codegenie.syntax.languages import family_of


def _stem(path: str) -> str:
    return re.sub(r"(/(index|__init__|mod))?(\.d)?\.\w+$", "", path)


def _could_mean(importer: str, specifier: str, file: str) -> bool:
    if specifier.startswith(("./", "../")):
        meant = posixpath.normpath(posixpath.join(posixpath.dirname(importer), specifier))
        return _stem(file) in (meant, _stem(meant))
    is_dotted = family_of(importer) != "ecmascript"
    names = re.split(r"[./]|::", specifier) if is_dotted else [posixpath.basename(_stem(specifier))]
    return family_of(importer) == family_of(file) and posixpath.basename(_stem(file)) in names[-2:]


def suite_inputs(index: Index) -> dict[str, list[tuple[str, str]]]:
    """For each file that a runner loads before its tests, the project and framework of those suites."""
    suites = defaultdict(list)
    for file, project, framework in index.rows("SELECT file, project, framework FROM test_inputs"):
        suites[file].append((project, framework))
    return dict(suites)


def is_gone(snapshot: Snapshot, file: str) -> bool:
    return not snapshot.has_file(file) and not snapshot.find_new_file(file)


class CodeRule:
    def __init__(self, snapshot: Snapshot, changed: Collection[str]) -> None:
        self._index = snapshot.index
        self._gone = {file for file in changed if is_gone(snapshot, file)}
        self._gaps = GapFinder(snapshot.index)
        self._suite_inputs = snapshot.index.view(suite_inputs)
        self._tests = snapshot.index.view(Layout).tests

    def _loaded_by_runner(self, file: str) -> Iterator[str]:
        folder, _, name = file.rpartition("/")
        if name == "conftest.py":
            sql = "SELECT path FROM tests WHERE path > ? AND path < ? AND path GLOB '*.py'"
            yield from self._index.column(sql, *range_under(folder or "."))
        for suite in self._suite_inputs.get(file, ()):
            yield from (path for path, test in self._tests.items() if (test.project, test.framework) == suite)

    def _importers_of_deleted(self, file: str) -> Iterator[str]:
        """Once a file is gone from the context too, what imported it shows as imports that lead nowhere."""
        sql = "SELECT DISTINCT importer, specifier FROM import_gaps WHERE line AND reason != 'computed'"
        return (importer for importer, specifier in self._index.rows(sql) if _could_mean(importer, specifier, file))

    def exact_edges(self, file: str) -> Edges:
        for importer, verb, line in importers_of(self._index, file):
            yield Edge(file_node(importer), f"{importer} {verb} {file}", line=line)
        for other, verb in runs_with(self._index, file):
            yield Edge(file_node(other), f"{other} {verb} {file}")
        for test in self._loaded_by_runner(file):
            yield Edge(file_node(test), f"{test} is run with {file}", "reads")
        for importer in self._importers_of_deleted(file) if file in self._gone else ():
            yield Edge(file_node(importer), f"{importer} has an import of {file}, which is gone")

    def follow(self, node: Node) -> Edges:
        if node.kind == "file":
            yield from self.exact_edges(node.path)
            # A page or a script that no code loads is an end in itself, and would only widen the answer.
            for user in embedded_importers(self._index, node.path):
                if any(self.exact_edges(user)):
                    yield Edge(file_node(user), f"{user} may import {node.path}", "reads")
            for gap in self._gaps.new_gaps(node.path):
                why = (
                    f"{gap.importer}:{gap.line} imports `{gap.specifier}`" if gap.line else f"{gap.importer} is unread"
                )
                yield Edge(file_node(gap.importer), f"{why}, and so may import {node.path}", "package", gap.line)
