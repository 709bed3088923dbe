"""Knows which files of a context folder are already what Bazel built, so that they are neither read nor written again."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

_PIECE_BYTES = 1 << 20


def _stamp(*files: str | Path) -> list[int]:
    return [
        number
        for status in map(os.lstat, files)
        for number in (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    ]


def _have_same_bytes(built: str, copy: str) -> bool:
    if os.path.islink(copy) or os.path.getsize(built) != os.path.getsize(copy):
        return False
    with open(built, "rb", buffering=0) as first, open(copy, "rb", buffering=0) as second:
        return all(piece == second.read(_PIECE_BYTES) for piece in iter(lambda: first.read(_PIECE_BYTES), b""))


class Copies:
    """`memory` is a file in the cache. It holds the stamps that each pair of files had when they were last alike."""

    def __init__(self, out: Path, built: Mapping[str, str], memory: Path) -> None:
        self._out, self._built, self._memory = out, built, memory
        self._stamps: dict[str, list[int]] = {}
        with suppress(OSError, ValueError):
            self._stamps = json.loads(memory.read_bytes())

    def _is_current(self, name: str) -> bool:
        pair = self._built[name], f"{self._out}/{name}"
        try:
            return _stamp(*pair) == self._stamps.get(name) or _have_same_bytes(*pair)
        except OSError:
            return False

    def current(self) -> set[str]:
        return set(filter(self._is_current, self._built))

    def remember(self) -> None:
        stamps = {name: _stamp(source, f"{self._out}/{name}") for name, source in self._built.items()}
        if stamps != self._stamps:
            self._memory.write_text(json.dumps(stamps))
