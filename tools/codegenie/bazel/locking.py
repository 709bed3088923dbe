"""Makes processes take turns."""

import fcntl
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from codegenie.bazel.locations import cache_folder


@contextmanager
def locked(name: str, waiting_for: str | None) -> Iterator[None]:
    """The lock is a file in the cache, never one of the user's, and the system frees it if its holder is killed.

    With nothing to be `waiting_for`, it raises `BlockingIOError` if another process has the lock.
    """
    cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    (cache_folder() / "locks").mkdir(exist_ok=True)
    with open(cache_folder() / "locks" / name, "a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if waiting_for is None:
                raise
            print(f"Waiting for {waiting_for}", file=sys.stderr)
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield
