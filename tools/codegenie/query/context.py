"""The one door to every question, for Python programs, the CLI and the MCP server alike."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from codegenie.query import adapters
from codegenie.query.answer import Answer
from codegenie.query.location import find_context, find_repository, find_target
from codegenie.query.protocols import DepGraphAdapter, ImportGraphAdapter, ScipAdapter, TestInventoryAdapter
from codegenie.query.snapshot import Snapshot
from codegenie.query.staleness import Changes, Staleness
from codegenie.query.store.index import Index
from codegenie.query.store.opening import open_index
from codegenie.query.verbs import VERBS, verb_named

if TYPE_CHECKING:
    from codegenie.query.watch import Watch

_NO_REPOSITORY = Changes(problem="the repository was not found, so changes to it cannot be seen: ask from inside it")


@dataclass(frozen=True)
class _Opened:
    context: Path
    folder: Path  # The context's own, or its target's.
    index: Index


class Context:
    """Each question is answered from the newest gather, and judged against the repository as it then is.

    It has a method for each verb, with `_` for `-` and the options as keywords.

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

    def snapshot(self) -> Snapshot:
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
            return Snapshot(index, context, self._staleness.root, self._staleness.changes(index), self._relative_to)

    def dep_graph(self) -> DepGraphAdapter:
        return adapters.DepGraph(self.snapshot())

    def import_graph(self) -> ImportGraphAdapter:
        return adapters.ImportGraph(self.snapshot())

    def scip(self) -> ScipAdapter:
        return adapters.Scip(self.snapshot())

    def test_inventory(self) -> TestInventoryAdapter:
        return adapters.TestInventory(self.snapshot())

    if TYPE_CHECKING:

        def __getattr__(self, verb: str) -> Callable[..., Answer[Any]]: ...


def _add_method(verb: str) -> None:
    def method(self: Context, *subject: object, **options: object) -> Answer[Any]:
        return verb_named(verb).ask(self.snapshot(), *subject, **options)

    method.__name__ = verb.replace("-", "_")
    setattr(Context, method.__name__, method)


for _verb in VERBS:
    _add_method(_verb)
