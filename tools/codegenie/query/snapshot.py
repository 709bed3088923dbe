"""What one question is answered from: one whole context, and how the repository stood when it was asked."""

import os
import posixpath
from dataclasses import dataclass
from pathlib import Path

from codegenie.query.answer import a_few, weakest
from codegenie.query.errors import UnknownSubject
from codegenie.query.index.store import Index
from codegenie_schemas.confidence import AdapterConfidence, Degraded, Trusted, Unavailable

# The warnings which mean that a file's facts are lost. Others tell of a value that cannot be known.
_LOSSES = {
    *("parse_error", "schema_error", "limit_exceeded", "binary_file", "unsafe_content", "internal_error"),
    *("unreadable_file", "unreadable_folder", "link_outside", "dangling_link", "sparse_checkout"),
}
_NOTHING_TO_READ = ("no_inputs", "not_configured")


def range_under(folder: str) -> tuple[str, str]:
    """The bounds between which the paths in a folder sort."""
    return ("", "\U0010ffff") if folder == "." else (f"{folder}/", f"{folder}0")


@dataclass(frozen=True)
class Snapshot:
    index: Index
    context: Path
    root: Path | None
    freshness: AdapterConfidence
    relative_to: Path | None  # A path is tried from here before it is tried from the root.

    def ran(self, probe: str) -> bool:
        return bool(self.index.envelope["probes"].get(probe, {}).get("status") == "ran")

    def _of_probe(self, probe: str, heed_warnings: bool) -> AdapterConfidence:
        status = self.index.envelope["probes"].get(probe)
        if status is None:
            return Unavailable(f"the probe {probe} was not part of the gather")
        if status["status"] == "ran":
            lost = sorted({each["path"] or "." for each in status["warnings"] if each["code"] in _LOSSES})
            return Degraded(f"{probe} could not read all of {a_few(lost)}") if lost and heed_warnings else Trusted()
        if status["reason"] in _NOTHING_TO_READ:
            return Trusted()
        verb = "failed" if status["status"] == "failed" else "was skipped"
        return Unavailable(f"the probe {probe} {verb} ({status['reason']})")

    def confidence(self, *probes: str, heed_warnings: bool = True) -> AdapterConfidence:
        """How far the facts of these probes can be trusted now."""
        of_probes = (self._of_probe(probe, heed_warnings) for probe in probes)
        return weakest(self.freshness, self._of_probe("listing", True), *of_probes)

    def index_health(self, name: str) -> AdapterConfidence:
        freshness = self.index.envelope["index_health"].get(name, {}).get("freshness")
        if not freshness or freshness["kind"] == "fresh":
            return Trusted()
        reason = dict(freshness["reason"])
        kind = reason.pop("kind")
        details = ", ".join(f"{key} {value}" for key, value in reason.items() if value is not None)
        return Degraded(f"the {name} index is stale ({kind}: {details}): build it again, then gather")

    def spellings(self, name: str) -> list[str]:
        """The paths within the repository that `name` could be."""
        located = [self.relative_to / name] if self.relative_to else [Path(name)] if os.path.isabs(name) else []
        paths = [posixpath.normpath(name), posixpath.normpath(name.replace("\\", "/"))]
        if self.root and "\0" not in name:
            real = (os.path.join(os.path.realpath(each.parent), each.name) for each in located)
            paths[:0] = [os.path.relpath(each, self.root) for each in real]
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
