"""A context's SQLite index, as queries read it."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar

from blake3 import blake3

from codegenie.query.store.cache import kept, mark_used

if TYPE_CHECKING:
    from codegenie_schemas.base import Facts

F = TypeVar("F", bound="Facts")
T = TypeVar("T")

Stamps = dict[str, tuple[int, ...]]


class Inputs(TypedDict):
    """As `codegenie_schemas.envelope.ProbeInputs`."""

    contents: list[list[str]]
    home: list[str]
    names: list[str]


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
        self._views: dict[object, Any] = {}

    def is_current(self, folder: Path) -> bool:
        try:
            return stamps_of(folder / "raw") == self._stamps and _file_stamp(self._file) == self._own_stamp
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
            found = self.column("SELECT json FROM notes WHERE name = ?", f"facts of {probe}")
            self._facts[probe] = model.model_validate_json(found[0], extra="ignore") if found else None
        facts: F | None = self._facts[probe]
        return facts

    def view(self, make: Callable[["Index"], T]) -> T:
        """`make(self)`, made once for all the questions that this index answers."""
        if make not in self._views:
            self._views[make] = make(self)
        view: T = self._views[make]
        return view

    @cached_property
    def envelope(self) -> dict[str, Any]:
        return dict(self.note("envelope"))

    @cached_property
    def _inputs(self) -> dict[str, Inputs]:
        return dict(self.note("inputs"))

    def inputs_of(self, probe: str) -> Inputs:
        return self._inputs.get(probe, Inputs(contents=[], home=[], names=[]))

    @cached_property
    def digests(self) -> dict[str, str | None]:
        """Each file of the repository, with its digest if it was read."""
        return dict(self.rows("SELECT path, digest FROM files LEFT JOIN digests USING (path) WHERE NOT outside"))

    def would_hold(self, new_file: str) -> bool:
        """A target's context takes in new files only from its own folder."""
        target = self.envelope.get("target")
        return not target or new_file.startswith(f"{target['path']}/".removeprefix("./"))

    def __del__(self) -> None:
        self._database.close()  # An adapter may outlive its context's turn to a newer index.


def stamps_of(folder: Path, prefix: str = "") -> Stamps:
    stamps: Stamps = {}
    for entry in os.scandir(folder):
        if entry.name.endswith(".json"):
            status = entry.stat()
            stamps[prefix + entry.name] = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        elif entry.is_dir(follow_symlinks=False):
            stamps |= stamps_of(Path(entry), f"{prefix}{entry.name}/")
    return stamps


def digest_of(texts: Iterable[str]) -> str:
    return blake3("\0".join(texts).encode(errors="replace")).hexdigest()[:32]


def sound_file(pattern: str) -> Path | None:
    """SQLite does not notice most damage."""
    for file in kept(rf"{pattern}-\w+\.sqlite"):
        with suppress(OSError):
            if file.stem.endswith(blake3().update_mmap(file).hexdigest()[:32]):
                mark_used(file)
                return file
            file.unlink()
    return None


def open_read_only(file: Path | None) -> sqlite3.Connection | None:
    """None also if another process has just replaced it."""
    with suppress(sqlite3.Error):
        if file:
            return sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True, check_same_thread=False)
    return None
