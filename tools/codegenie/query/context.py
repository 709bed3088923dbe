"""The one door to every question, for Python programs, the CLI and the MCP server alike."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from codegenie.query import calls, documents
from codegenie.query.answer import DEFAULT_LIMIT, Answer
from codegenie.query.exercising import IndexedTestInventory
from codegenie.query.imports import IndexedImportGraph
from codegenie.query.index.store import Index, open_index
from codegenie.query.location import find_context, find_repository, find_target
from codegenie.query.owners import Owner, owners
from codegenie.query.packages import IndexedDepGraph
from codegenie.query.protocols import (
    DepGraphAdapter,
    ExercisingTest,
    Importer,
    ImportGraphAdapter,
    Occurrence,
    Package,
    ScipAdapter,
    TestInventoryAdapter,
)
from codegenie.query.references import IndexedScip
from codegenie.query.snapshot import Snapshot
from codegenie.query.staleness import Staleness
from codegenie.query.summary import RepoSummary, summary
from codegenie_schemas.confidence import Degraded

# The modules behind these load the SDK or pydantic, so each is imported by the question that needs it.
if TYPE_CHECKING:
    from codegenie.query.blast.radius import BlastRadius
    from codegenie.query.bundle import Bundle
    from codegenie.query.constraints import Constraint
    from codegenie.query.dockerfiles import DockerfileView
    from codegenie.query.flows import Sink, Taint
    from codegenie.query.runtime import RuntimeRequirements
    from codegenie.query.validation import Check
    from codegenie.query.watch import Watch
    from codegenie_schemas.slices.policy import PolicyOverview
    from codegenie_schemas.tccm import TCCM

_NO_REPOSITORY = Degraded("the repository was not found, so changes to it cannot be seen: ask from inside it")


@dataclass(frozen=True)
class _Opened:
    context: Path
    folder: Path  # The context's own, or its target's.
    index: Index


def _several(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


class Context:
    """Each question is answered from the newest gather, and judged against the repository as it then is.

    Args:
        folder: A context folder, or a repository that has one. By default it is looked for from here upward.
        target: The name or path of one target, in a context that was gathered per target.
        relative_to: A folder from which paths are tried, before they are tried from the repository's root.
        watch: Has the system report changes, so that many questions are cheap. Close the context when done.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        target: str | None = None,
        relative_to: Path | None = None,
        watch: bool = False,
    ) -> None:
        self._chosen, self._start = Path(folder) if folder else None, Path.cwd()
        self._target, self._relative_to = target, relative_to
        self._lock = threading.Lock()
        self._opened: _Opened | None = None
        self._staleness: Staleness | None = None
        self._watch: Watch | None = None
        if watch:
            from codegenie.query import watch as watching

            self._watch = watching.Watch()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._watch:
            self._watch.close()

    def _snapshot(self) -> Snapshot:
        with self._lock:
            if not (self._opened and self._opened.index.is_current(self._opened.folder)):
                context = find_context(self._chosen, self._start)
                folder = find_target(context, self._target)
                self._opened, self._staleness = _Opened(context, folder, open_index(folder)), None
            context, index = self._opened.context, self._opened.index
            # Until it is found it is sought each time, since a gather writes its run record last.
            if not self._staleness and (root := find_repository(context, self._start, lambda: list(index.digests))):
                self._staleness = Staleness(root, self._watch)
            if not self._staleness:
                return Snapshot(index, context, None, _NO_REPOSITORY, self._relative_to)
            return Snapshot(index, context, self._staleness.root, self._staleness.judge(index), self._relative_to)

    # Each adapter keeps to the gather, and to the state of the repository, of the moment at which it was made.

    def dep_graph(self) -> DepGraphAdapter:
        return IndexedDepGraph(self._snapshot())

    def import_graph(self) -> ImportGraphAdapter:
        return IndexedImportGraph(self._snapshot())

    def scip(self) -> ScipAdapter:
        return IndexedScip(self._snapshot())

    def test_inventory(self) -> TestInventoryAdapter:
        return IndexedTestInventory(self._snapshot())

    # For `depth` and `limit`, 0 means none.

    def consumers(self, pkg: str, *, depth: int = 1, limit: int = DEFAULT_LIMIT) -> Answer[Package]:
        return self.dep_graph().consumers(pkg, depth).limited(limit)

    def producers(self, pkg: str, *, depth: int = 1, limit: int = DEFAULT_LIMIT) -> Answer[Package]:
        return self.dep_graph().producers(pkg, depth).limited(limit)

    def reverse_lookup(self, module: str, *, depth: int = 1, limit: int = DEFAULT_LIMIT) -> Answer[Importer]:
        return self.import_graph().reverse_lookup(module, depth).limited(limit)

    def refs(self, symbol: str, *, limit: int = DEFAULT_LIMIT) -> Answer[Occurrence]:
        return self.scip().refs(symbol).limited(limit)

    def tests_exercising(self, symbol: str, *, limit: int = DEFAULT_LIMIT) -> Answer[ExercisingTest]:
        return self.test_inventory().tests_exercising(symbol).limited(limit)

    def callers(self, symbol: str, *, depth: int = 1, limit: int = DEFAULT_LIMIT) -> Answer[calls.Call]:
        return calls.callers(self._snapshot(), symbol, depth).limited(limit)

    def traverse_call_graph(
        self, symbol: str, *, direction: calls.Direction = "callees", depth: int = 1, limit: int = DEFAULT_LIMIT
    ) -> Answer[calls.Call]:
        return calls.traverse_call_graph(self._snapshot(), symbol, direction, depth).limited(limit)

    def owners(self, path: str, *, limit: int = DEFAULT_LIMIT) -> Answer[Owner]:
        return owners(self._snapshot(), path).limited(limit)

    def summary(self) -> Answer[RepoSummary]:
        return summary(self._snapshot())

    def docs(self, text: str, *, limit: int = 10) -> Answer[documents.Passage]:
        return documents.search(self._snapshot(), text, limit)

    def document(
        self,
        name: str | None = None,
        *,
        kind: documents.Kind | None = None,
        offset: int = 0,
        limit: int = DEFAULT_LIMIT,
    ) -> Answer[documents.Document]:
        return documents.document(self._snapshot(), kind, name, offset).limited(limit)

    def blast_radius(
        self, files: str | Sequence[str] = (), *, since: str | None = None, limit: int = DEFAULT_LIMIT
    ) -> "BlastRadius":
        from codegenie.query.blast.radius import blast_radius

        return blast_radius(self._snapshot(), _several(files), since, limit)

    def validation_plan(
        self, files: str | Sequence[str] = (), *, since: str | None = None, limit: int = DEFAULT_LIMIT
    ) -> "Answer[Check]":
        from codegenie.query.validation import validation_plan

        return validation_plan(self._snapshot(), _several(files), since).limited(limit)

    def dockerfile(self, name: str | None = None, *, limit: int = DEFAULT_LIMIT) -> "Answer[DockerfileView]":
        from codegenie.query.dockerfiles import dockerfile

        return dockerfile(self._snapshot(), name).limited(limit)

    def runtime_requirements(
        self, name: str | None = None, *, limit: int = DEFAULT_LIMIT
    ) -> "Answer[RuntimeRequirements]":
        from codegenie.query.runtime import runtime_requirements

        return runtime_requirements(self._snapshot(), name).limited(limit)

    def constraints(
        self, paths: str | Sequence[str] = (), *, task: str | None = None, limit: int = DEFAULT_LIMIT
    ) -> "Answer[Constraint]":
        from codegenie.query.constraints import constraints

        return constraints(self._snapshot(), _several(paths), task).limited(limit)

    def policy(self) -> "Answer[PolicyOverview]":
        from codegenie.query.constraints import policy

        return policy(self._snapshot())

    def find_sinks(self, category: str | None = None, *, limit: int = DEFAULT_LIMIT) -> "Answer[Sink]":
        from codegenie.query.flows import find_sinks

        return find_sinks(self._snapshot(), category).limited(limit)

    def track_taint(self, place: str, *, limit: int = DEFAULT_LIMIT) -> "Answer[Taint]":
        from codegenie.query.flows import track_taint

        return track_taint(self._snapshot(), place).limited(limit)

    def bundle(self, manifest: "TCCM | str | Path", *, limit: int = DEFAULT_LIMIT) -> "Bundle":
        from codegenie.query.bundle import load_manifest, run_bundle

        snapshot = self._snapshot()
        loaded = load_manifest(snapshot, manifest) if isinstance(manifest, (str, Path)) else manifest
        return run_bundle(snapshot, loaded, limit)
