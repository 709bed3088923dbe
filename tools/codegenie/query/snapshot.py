"""What one question is answered from: one whole context, and how the repository stood when it was asked."""

import os
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from codegenie.query.errors import UnknownSubject
from codegenie.query.staleness import Change, Changes, home_changes
from codegenie.query.store.index import Index
from codegenie.sources.patterns import selects

_CONFIG = ".codegenie/config.yaml"


def range_under(folder: str) -> tuple[str, str]:
    """The bounds between which the paths in a folder sort."""
    return ("", "\U0010ffff") if folder == "." else (f"{folder}/", f"{folder}0")


def with_folders(path: str) -> Iterator[str]:
    """The path, and then the folders above it, nearest first."""
    while path and path != ".":
        yield path
        path = path.rpartition("/")[0]
    yield "."


@dataclass(frozen=True)
class Snapshot:
    index: Index
    context: Path
    root: Path | None
    changes: Changes
    relative_to: Path | None  # A path is tried from here before it is tried from the root.

    def ran(self, probe: str) -> bool:
        return bool(self.index.envelope["probes"].get(probe, {}).get("status") == "ran")

    @property
    def has_moved(self) -> bool:
        """Whether HEAD is another commit now."""
        return not self.changes.problem and self.changes.head != self.index.envelope["commit"]

    def pending_changes(self) -> list[Change]:
        """All that a new gather would see, in the repository and in the user's own files."""
        at_home = (change for probe in self.index.envelope["probes"] for change in home_changes(self.index, probe))
        return [*self.changes.files, *at_home]

    def changes_read_by(self, probe: str) -> list[Change]:
        """Those that the probe, or one of its extractors, would see in a new gather."""
        inputs = self.index.inputs_of(probe)

        def is_seen(change: Change) -> bool:
            patterns = [*inputs["contents"], *([] if change.how == "edited" else [inputs["names"]]), [_CONFIG]]
            return any(selects(declared, change.path) for declared in patterns)

        return [*filter(is_seen, self.changes.files), *home_changes(self.index, probe)]

    def spellings(self, name: str) -> list[str]:
        """The paths within the repository that `name` could be."""
        located = [self.relative_to / name] if self.relative_to else [Path(name)] if os.path.isabs(name) else []
        paths = [posixpath.normpath(name), posixpath.normpath(name.replace("\\", "/"))]
        if self.root and "\0" not in name:
            real = (os.path.join(os.path.realpath(place.parent), place.name) for place in located)
            paths[:0] = [os.path.relpath(place, self.root) for place in real]
        return [path for path in dict.fromkeys(paths) if name and not f"{path}/".startswith(("/", "../"))]

    def has_file(self, path: str) -> bool:
        return bool(self.index.rows("SELECT 1 FROM files WHERE path = ?", path))

    def files_under(self, folder: str) -> list[str]:
        return self.index.column(
            "SELECT path FROM files WHERE path > ? AND path < ? AND NOT outside", *range_under(folder)
        )

    def find_file(self, name: str) -> str | None:
        return next(filter(self.has_file, self.spellings(name)), None)

    def find_new_file(self, name: str) -> str | None:
        """One that is on the disk, but was not there for the gather or was left out of it."""
        root = self.root
        return next((path for path in self.spellings(name) if root and os.path.isfile(root / path)), None)

    def unknown_file(self, name: str, noun: str = "file") -> UnknownSubject:
        hint = "it is ignored, excluded, or newer than the last gather" if self.find_new_file(name) else None
        return UnknownSubject(noun, name, self.index.digests, hint)

    def files_named(self, name: str) -> list[str]:
        """A file, even a new one, or all the files in a folder."""
        if found := self.find_file(name) or self.find_new_file(name):
            return [found]
        if inside := next(filter(None, map(self.files_under, self.spellings(name))), None):
            return inside
        raise self.unknown_file(name)
