"""Opens a context's index, and makes it first if the cache has no sound one."""

import json
import os
import sqlite3
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from blake3 import blake3

from codegenie.query import cache
from codegenie.query.errors import NoContext

if TYPE_CHECKING:
    from codegenie_schemas.base import Facts

F = TypeVar("F", bound="Facts")

_ATTEMPTS = 5
_RETRY_SECONDS = 0.05

Stamps = dict[str, tuple[int, ...]]


def _file_stamp(file: Path | None) -> tuple[int, ...]:
    try:
        status = file.stat() if file else None
    except OSError:
        return ()
    return (status.st_ino, status.st_size, status.st_mtime_ns) if status else ()


class Index:
    """All that queries know of one context. Nothing is read from the context folder once this exists."""

    def __init__(self, database: sqlite3.Connection, file: Path | None, stamps: Stamps) -> None:
        self._database, self._file, self._stamps = database, file, stamps
        self._own_stamp = _file_stamp(file)
        self._facts: dict[str, Any] = {}

    def is_current(self, folder: Path) -> bool:
        try:
            return _stamps(folder) == self._stamps and _file_stamp(self._file) == self._own_stamp
        except OSError:
            return False

    def rows(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(sql, values).fetchall()
        except UnicodeEncodeError:
            return []  # An argument that is not UTF-8 names nothing in a context.

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def note(self, name: str) -> Any:
        """A value that was worked out when the index was made."""
        return json.loads(self.column("SELECT json FROM notes WHERE name = ?", name)[0])

    def facts(self, model: type[F]) -> F | None:
        """A probe's raw file, if it ran and is one of those that the index keeps whole."""
        probe = model.__module__.rpartition(".")[2]
        if probe not in self._facts:
            found = self.column("SELECT json FROM facts WHERE probe = ?", probe)
            self._facts[probe] = model.model_validate_json(found[0], extra="ignore") if found else None
        facts: F | None = self._facts[probe]
        return facts

    @cached_property
    def envelope(self) -> dict[str, Any]:
        return dict(self.note("envelope"))

    @cached_property
    def digests(self) -> dict[str, str | None]:
        """Each file of the repository, with its digest if it was read."""
        return dict(self.rows("SELECT path, digest FROM files WHERE outside = 0 ORDER BY path"))

    def would_hold(self, new_file: str) -> bool:
        """A target's context takes in new files only from its own folder."""
        target = self.envelope.get("target")
        return not target or new_file.startswith(f"{target['path']}/".removeprefix("./"))

    def __del__(self) -> None:
        self._database.close()  # An adapter may outlive its context's turn to a newer index.


def _stamps(folder: Path) -> Stamps:
    statuses = {entry.name: entry.stat() for entry in os.scandir(folder / "raw") if entry.name.endswith(".json")}
    return {name: (s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in statuses.items()}


def _read_whole(folder: Path) -> tuple[dict[str, bytes], Stamps]:
    """A gather may replace the files as they are read, so the read counts only if none has changed by its end."""
    problem = "it keeps changing"
    for attempt in range(_ATTEMPTS):
        time.sleep(attempt * _RETRY_SECONDS)
        try:
            stamps = _stamps(folder)
            files = {name: (folder / "raw" / name).read_bytes() for name in sorted(stamps)}
            if _stamps(folder) == stamps:
                return files, stamps
        except OSError as error:
            problem = f"{error.filename}: {error.strerror}"
    raise NoContext(f"the context in {folder} cannot be read: {problem}", "run `codegenie gather`")


def _digest(pieces: Iterable[bytes]) -> str:
    hasher = blake3()
    for piece in pieces:
        hasher.update(b"%d:" % len(piece)).update(piece)
    return hasher.hexdigest()[:32]


def _key(files: dict[str, bytes]) -> str:
    """It covers the code that makes an index, so that another version never reads this one's."""
    makers = [file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py"))]
    return _digest([*makers, *(name.encode(errors="replace") for name in files), *files.values()])


def _open_cached(key: str, stamps: Stamps) -> Index | None:
    """An index is named by its own checksum too, since SQLite does not notice most damage."""
    for file in cache.queries_folder().glob(f"{key}-*.sqlite"):
        with suppress(OSError, sqlite3.Error):
            if file.stem.endswith(blake3().update_mmap(file).hexdigest()[:32]):
                cache.mark_used(file)
                return Index(
                    sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True, check_same_thread=False), file, stamps
                )
            file.unlink()
    return None


def open_index(folder: Path) -> Index:
    files, stamps = _read_whole(folder)
    key = _key(files)
    if cached := _open_cached(key, stamps):
        return cached

    from codegenie.query.index.build import build_database

    database = build_database(folder, files)
    content = database.serialize()
    cache.keep(f"{key}-{blake3(content).hexdigest()[:32]}.sqlite", content)
    return Index(database, None, stamps)
