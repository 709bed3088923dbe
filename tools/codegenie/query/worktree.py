"""The repository as it is now. Content decides what has changed; sizes and times only say what to read again."""

import json
import os
import stat
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from blake3 import blake3

from codegenie.bazel.locations import path_digest
from codegenie.query.store import cache

# A file that was written this recently may be written again without its time changing.
_SETTLING_NANOSECONDS = 2_000_000_000
_UNSETTLED, _ABSENT = 0, 1
_SHAPES_THE_LISTING = (".gitignore", ".gitmodules")


@dataclass(frozen=True)
class Differences:
    head: str | None
    edited: list[str]
    added: list[str]
    deleted: list[str]


@dataclass
class _Memory:
    """What the last look found. It is kept in the cache, for the next process."""

    head: str | None = None
    names: list[str] = field(default_factory=list)
    # The folders and git's own files: while their stamps hold, so do the names and HEAD.
    landmarks: dict[str, int] = field(default_factory=dict)
    stamps: dict[str, int] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)


def _stamp(location: str, settled_before: int) -> int:
    try:
        status = os.stat(location)
    except OSError:
        return _ABSENT
    if status.st_ctime_ns > settled_before:
        return _UNSETTLED
    return hash((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def open_inside(root: Path, path: str) -> int | None:
    """A descriptor of the plain file at `path`, or None if there is none or a link leads out of `root`."""
    try:
        base, location = os.path.realpath(root).rstrip("/"), os.path.realpath(os.path.join(root, path))
        if not location.startswith(f"{base}/") or "/.git/" in location[len(base) :]:
            return None
        descriptor = os.open(location, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
    except (OSError, ValueError):
        return None
    if stat.S_ISREG(os.fstat(descriptor).st_mode):
        return descriptor
    os.close(descriptor)
    return None


def read_inside(root: Path, path: str, limit: int = 10_000_000) -> bytes | None:
    """None also for a file that is larger than `limit`."""
    if (descriptor := open_inside(root, path)) is None:
        return None
    with open(descriptor, "rb") as file:
        return file.read() if os.fstat(descriptor).st_size <= limit else None


def digest_inside(root: Path, path: str) -> str:
    """Empty if the file cannot be read."""
    if (descriptor := open_inside(root, path)) is None:
        return ""
    hasher = blake3()
    with open(descriptor, "rb", buffering=0) as file:
        while piece := file.read(1 << 16):
            hasher.update(piece)
    return hasher.hexdigest()


class WorkTree:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._name = f"{path_digest(root)}.tree"
        self._memory = self._recall()

    def _recall(self) -> _Memory:
        try:
            (file,) = cache.kept(self._name)
            checksum, _, content = file.read_bytes().partition(b"\n")
            cache.mark_used(file)
            return _Memory(**json.loads(content)) if blake3(content).hexdigest().encode() == checksum else _Memory()
        except (OSError, TypeError, ValueError):
            return _Memory()

    def landmarks(self) -> list[str]:
        """Every folder in which a change would matter, and git's own files."""
        return list(self._memory.landmarks)

    def _list(self, settled_before: int) -> None:
        from codegenie.sources.config import CONFIG_PATH
        from codegenie.sources.discovery import unignored_folders
        from codegenie.sources.history import head_of
        from codegenie.sources.listing import list_files

        listing, memory = list_files(self.root), self._memory
        memory.head = head_of(listing.git)[0] if listing.git else None
        memory.names = [entry.path for entry in listing.entries if entry.is_readable]
        places: list[Path | str] = [*listing.discovery.walked, self.root, self.root / ".git", self.root / CONFIG_PATH]
        for git in listing.discovery.repositories:
            places += [*unignored_folders(git), *git.state_files()]
        landmarks = {
            *map(str, places),
            *(f"{self.root}/{name.rpartition('/')[0]}".removesuffix("/") for name in memory.names),
            *(f"{self.root}/{name}" for name in memory.names if name.endswith(_SHAPES_THE_LISTING)),
        }
        memory.landmarks = {landmark: _stamp(landmark, settled_before) for landmark in landmarks}

    def differences(self, gathered: Mapping[str, str | None]) -> Differences:
        """`gathered` has each file of the context, with its digest if it was read. Raises `ListingError`."""
        memory, settled_before = self._memory, time.time_ns() - _SETTLING_NANOSECONDS
        learned = not memory.landmarks or any(
            stamp == _UNSETTLED or stamp != _stamp(landmark, settled_before)
            for landmark, stamp in memory.landmarks.items()
        )
        if learned:
            self._list(settled_before)

        names, root, edited, deleted = set(memory.names), str(self.root), [], []
        for path, digest in gathered.items():
            if digest is None:
                deleted += [] if path in names else [path]
                continue
            stamp = _stamp(f"{root}/{path}", settled_before)
            if stamp == _ABSENT:
                deleted.append(path)
                continue
            if stamp == _UNSETTLED or stamp != memory.stamps.get(path):
                memory.stamps[path], memory.digests[path], learned = stamp, digest_inside(self.root, path), True
            if memory.digests[path] != digest:
                edited.append(path)
        if learned:
            self._remember(names, gathered)
        return Differences(memory.head, edited, sorted(names - gathered.keys()), deleted)

    def _remember(self, names: set[str], gathered: Mapping[str, str | None]) -> None:
        memory = self._memory
        for path in memory.stamps.keys() - names - gathered.keys():
            del memory.stamps[path], memory.digests[path]
        content = json.dumps(vars(memory), separators=(",", ":")).encode()
        cache.keep(self._name, blake3(content).hexdigest().encode() + b"\n" + content)
