"""The folder `<cache>/queries`. All in it can be made again, so a failure to write there is no error."""

import os
import time
from contextlib import suppress
from pathlib import Path

from codegenie.bazel.ownership import own_entries, own_folder

MOST_FILES = 64
MOST_BYTES = 1_000_000_000
_NAMES = r"[0-9a-f]{16}(?:-[0-9a-f]{32}-[0-9a-f]{32}\.sqlite|\.tree)"


def kept(pattern: str = _NAMES) -> list[Path]:
    """The files whose names match this regex."""
    try:
        return own_entries("queries", pattern)
    except OSError:
        return []


def keep(name: str, content: bytes) -> Path | None:
    """Writes the file whole or not at all, and drops the least recently used ones that are past the bounds."""
    try:
        folder = own_folder("queries")
        unfinished = folder / f".{os.urandom(8).hex()}"
        try:
            unfinished.write_bytes(content)
            unfinished.replace(folder / name)
        finally:
            unfinished.unlink(missing_ok=True)
        _evict(name)
    except OSError:
        return None
    return folder / name


def mark_used(file: Path) -> None:
    with suppress(OSError):
        os.utime(file, ns=(time.time_ns(), file.stat().st_mtime_ns))


def _evict(newest: str) -> None:
    files = [(file.stat(), file) for file in kept()]
    files.sort(key=lambda pair: (pair[1].name != newest, -pair[0].st_atime_ns))
    size = 0
    for position, (status, entry) in enumerate(files):
        size += status.st_size
        if position and (position >= MOST_FILES or size > MOST_BYTES):
            os.unlink(entry)
