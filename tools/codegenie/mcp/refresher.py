"""Keeps a context fresh, by gathering shortly after edits settle and whenever a question needs it."""

import os
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

import watchfiles

from codegenie.bazel.locations import path_digest
from codegenie.bazel.locking import locked
from codegenie.gather.again import can_gather_again, command_to_gather_again, first_place
from codegenie.query import Context, NoContext
from codegenie.query.worktree import WorkTree
from codegenie.sources.errors import ListingError

_SETTLED_MILLISECONDS = 300
_LONGEST_BURST_MILLISECONDS = 5000
_STOP_SECONDS = 5


class Refresher:
    def __init__(self, context: Context, chosen: Path | None, *, with_tools: bool) -> None:
        self._context, self._chosen, self._with_tools = context, chosen, with_tools
        self._place: tuple[Path, Path] | None = None
        self._condition = threading.Condition()
        self._asked = self._done = 0
        self._closed = False
        self._folders_changed = threading.Event()
        self._process: subprocess.Popen[str] | None = None
        self._failed_at: object = None
        self.failure: str | None = None
        """Why the last gather failed, if it did."""
        self._threads = [threading.Thread(target=job, daemon=True) for job in (self._work, self._watch)]
        for thread in self._threads:
            thread.start()
        self.request()

    def request(self) -> int:
        """Returns a ticket for `wait`."""
        with self._condition:
            self._asked += 1
            self._condition.notify_all()
            return self._asked

    def wait(self, ticket: int, seconds: float) -> bool:
        """Whether all that had changed when the ticket was given has been gathered, or has failed to be."""
        with self._condition:
            return self._condition.wait_for(lambda: self._done >= ticket, seconds)

    def close(self) -> None:
        with self._condition:
            self._closed = True
            self._condition.notify_all()
            if self._process:
                self._process.terminate()
        self._folders_changed.set()
        for thread in self._threads:
            thread.join(_STOP_SECONDS)

    def _what_to_gather(self) -> object:
        """Tells this state of the repository from any other. None if the context describes it."""
        try:
            snapshot = self._context.snapshot()
        except NoContext:
            self._place = self._place or first_place(self._chosen)
            return ("no context", object()) if self._place else None
        if not (snapshot.root and can_gather_again(snapshot.root, snapshot.context)):
            return None
        self._place = root, _ = snapshot.root, snapshot.context
        if not (changes := snapshot.pending_changes()) and not snapshot.has_moved and not snapshot.changes.problem:
            return None
        times = [os.lstat(root / path).st_ctime_ns for _, path in changes if os.path.lexists(root / path)]
        return changes, times, snapshot.changes.head, snapshot.changes.problem

    def _gather(self, root: Path, out: Path) -> str | None:
        command = command_to_gather_again(root, out, with_tools=self._with_tools)
        with self._condition:
            if self._closed:
                return None
            self._process = process = subprocess.Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=PIPE, text=True)
        said = process.communicate()[1].strip()
        return said[said.rfind("error: ") :][:500].replace("\n", " ") if process.returncode else None

    def _refresh(self) -> None:
        if self._what_to_gather() in (None, self._failed_at) or self._place is None:
            return
        # Another server of this repository may be gathering the same changes.
        with locked(f"refresh-{path_digest(self._place[1])}", "another server's gather"):
            if (state := self._what_to_gather()) is not None:
                self.failure = self._gather(*self._place)
                self._failed_at = state if self.failure else None
                self._what_to_gather()  # So that the next question finds the index made.

    def _work(self) -> None:
        while True:
            with self._condition:
                self._condition.wait_for(lambda: self._asked > self._done or self._closed)
                if self._closed:
                    return
                ticket = self._asked
            try:
                self._refresh()
            except Exception as error:  # The last context stays in use, and the next change tries again.
                self.failure = f"error: {error}"
            self._folders_changed.set()
            with self._condition:
                self._done = ticket
                self._condition.notify_all()

    def _watch(self) -> None:
        """Only the folders that are listed are watched, and never `node_modules` or a build's output."""
        while self._folders_changed.wait() and not self._closed:
            self._folders_changed.clear()
            with suppress(OSError, ListingError):  # Each question still looks for changes itself.
                folders = list(filter(os.path.isdir, WorkTree(self._place[0]).landmarks())) if self._place else []
                bursts = watchfiles.watch(
                    *folders,
                    recursive=False,
                    watch_filter=None,
                    step=_SETTLED_MILLISECONDS,
                    debounce=_LONGEST_BURST_MILLISECONDS,
                    stop_event=self._folders_changed,
                    raise_interrupt=False,
                )
                for _ in bursts if folders else ():
                    self.request()
