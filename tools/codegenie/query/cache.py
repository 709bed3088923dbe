"""The folder `<cache>/queries`. All in it can be made again, so a failure to write there is no error."""

import os
import time
from contextlib import suppress
from pathlib import Path

from codegenie.bazel.locations import cache_folder

MOST_FILES = 64
MOST_BYTES = 1_000_000_000


def queries_folder() -> Path:
    return cache_folder() / "queries"


def keep(name: str, content: bytes) -> None:
    """Writes the file whole or not at all, and drops the least recently used ones that are past the bounds."""
    folder = queries_folder()
    unfinished = folder / f".{os.urandom(8).hex()}"
    with suppress(OSError):
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        try:
            unfinished.write_bytes(content)
            unfinished.replace(folder / name)
        finally:
            unfinished.unlink(missing_ok=True)
        _evict(folder, name)


def mark_used(file: Path) -> None:
    with suppress(OSError):
        os.utime(file, ns=(time.time_ns(), file.stat().st_mtime_ns))


def _evict(folder: Path, newest: str) -> None:
    files = [(entry.stat(), entry) for entry in os.scandir(folder)]
    files.sort(key=lambda pair: (pair[1].name != newest, -pair[0].st_atime_ns))
    size = 0
    for position, (status, entry) in enumerate(files):
        size += status.st_size
        if position and (position >= MOST_FILES or size > MOST_BYTES):
            os.unlink(entry)
