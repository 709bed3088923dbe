"""Applies an image's layers to a tree in memory.

No name or link in a layer ever reaches this machine's file system, so none can lead outside the image.
"""

import gzip
import hashlib
import posixpath
import tarfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import IO, Generic, TypeVar

import zstandard

from codegenie.delivery.images.image_layout import GZIP_MAGIC, ZSTD_MAGIC, Image, Opener, bad_image

T = TypeVar("T")

MOST_BYTES = 20_000_000_000
MOST_ENTRIES = 2_000_000
_DEEPEST_PATH = 200
_MOST_LINKS = 40  # As in Linux.
_WHITEOUT, _OPAQUE = ".wh.", ".wh..wh..opq"
_CHUNK = 1 << 18


@dataclass
class File(Generic[T]):
    layer: int
    mode: int
    content: T


@dataclass
class Link:
    layer: int
    target: str


@dataclass
class Folder(Generic[T]):
    layer: int  # The last that wrote in it.
    children: dict[str, "File[T] | Link | Folder[T]"] = field(default_factory=dict)


class _Hashed:
    def __init__(self, source: IO[bytes] | gzip.GzipFile, algorithm: str, allowance: int) -> None:
        self._source, self.hash, self.allowance = source, hashlib.new(algorithm), allowance

    def read(self, size: int) -> bytes:
        data = self._source.read(size)
        self.hash.update(data)
        self.allowance -= len(data)
        if self.allowance < 0:
            raise bad_image(f"The image unpacks to more than {MOST_BYTES // 10**9} GB")
        return data


def _unpacked(raw: IO[bytes], magic: bytes) -> IO[bytes] | gzip.GzipFile:
    if magic == ZSTD_MAGIC:
        return zstandard.ZstdDecompressor().stream_reader(raw, read_across_frames=True, closefd=False)
    return gzip.GzipFile(fileobj=raw) if magic[:2] == GZIP_MAGIC else raw


def _parts(path: str) -> list[str]:
    return [part for part in path.split("/") if part not in ("", ".")]


def _drop_lower(folder: Folder[T], names: list[str], layer: int) -> None:
    """A whiteout hides what lower layers hold, and never what its own layer does, in whatever order they come."""
    for name in names:
        child = folder.children.get(name)
        if child and child.layer < layer:
            del folder.children[name]
        elif isinstance(child, Folder):
            _drop_lower(child, list(child.children), layer)


class ImageFiles(Generic[T]):
    """`keep` is given each regular file's path, size and bytes, and returns whatever is to be remembered of it."""

    def __init__(self, image: Image, keep: Callable[[str, int, IO[bytes]], T]) -> None:
        self.root: Folder[T] = Folder(0)
        self._keep, self._bytes_left, self._entries_left = keep, MOST_BYTES, MOST_ENTRIES
        for number, digest in enumerate(image.config["rootfs"]["diff_ids"].texts()):
            try:
                self._apply(image.layers[number], number, digest)
            except (gzip.BadGzipFile, zstandard.ZstdError):
                raise bad_image(f"Layer {number + 1} is damaged") from None

    def real_path(self, path: str) -> str | None:
        """Follows links as a process whose root is the image would. None if they form a loop."""
        waiting, links = _parts(path)[::-1], 0
        trail: list[tuple[str, File[T] | Link | Folder[T] | None]] = []
        while waiting:
            name, parent = waiting.pop(), trail[-1][1] if trail else self.root
            node = parent.children.get(name) if isinstance(parent, Folder) else None
            if name == "..":
                del trail[-1:]
            elif not isinstance(node, Link):
                trail.append((name, node))
            elif (links := links + 1) > _MOST_LINKS:
                return None
            else:
                trail = [] if node.target.startswith("/") else trail
                waiting += _parts(node.target)[::-1]
        return "/" + "/".join(name for name, _ in trail)

    def find(self, path: str) -> File[T] | Link | Folder[T] | None:
        node: File[T] | Link | Folder[T] | None = self.root if (real := self.real_path(path)) else None
        for name in _parts(real or ""):
            node = node.children.get(name) if isinstance(node, Folder) else None
        return node

    def walk(self) -> Iterator[tuple[str, File[T] | Link | Folder[T]]]:
        """Each folder comes before what it holds."""
        waiting = [("", self.root)]
        while waiting:
            prefix, folder = waiting.pop()
            for name, node in sorted(folder.children.items()):
                yield f"{prefix}/{name}", node
                if isinstance(node, Folder):
                    waiting.append((f"{prefix}/{name}", node))

    def make_folder(self, path: str, layer: int = 0) -> Folder[T]:
        real = self.real_path(path)
        if real is None or real.count("/") > _DEEPEST_PATH:
            raise bad_image("A path in the image is too deep, or leads through a loop of links")
        folder = self.root
        for name in _parts(real):
            child = folder.children.get(name)
            if not isinstance(child, Folder):
                child = folder.children[name] = Folder(layer)
            folder = child
            folder.layer = layer
        return folder

    def _apply(self, opener: Opener, layer: int, digest: str) -> None:
        with opener() as raw:
            magic = raw.read(4)
            raw.seek(0)
            algorithm = "sha512" if digest.startswith("sha512:") else "sha256"
            stream = _Hashed(_unpacked(raw, magic), algorithm, self._bytes_left)
            if magic:
                with tarfile.open(fileobj=stream, mode="r|", bufsize=1 << 14) as archive:  # type: ignore[call-overload]
                    for member in archive:
                        self._add(archive, member, layer)
            while stream.read(_CHUNK):
                pass
        if digest != f"{algorithm}:{stream.hash.hexdigest()}":
            raise bad_image(f"Layer {layer + 1} does not have the digest that the image gives it")
        self._bytes_left = stream.allowance

    def _add(self, archive: tarfile.TarFile, member: tarfile.TarInfo, layer: int) -> None:
        self._entries_left -= 1
        if self._entries_left < 0 or member.size > self._bytes_left:
            raise bad_image(f"The image holds more than {MOST_ENTRIES:,} files or {MOST_BYTES // 10**9} GB")
        path = posixpath.normpath("/" + member.name.lstrip("/"))
        parent, name = posixpath.split(path)
        if not name:
            return
        folder = self.make_folder(parent, layer)
        existing = folder.children.get(name)
        if name.startswith(_WHITEOUT):
            _drop_lower(folder, list(folder.children) if name == _OPAQUE else [name.removeprefix(_WHITEOUT)], layer)
        elif member.isdir():
            folder.children[name] = Folder(layer, existing.children if isinstance(existing, Folder) else {})
        elif member.issym():
            folder.children[name] = Link(layer, member.linkname)
        elif member.islnk() and isinstance(original := self.find(member.linkname), File):
            folder.children[name] = File(layer, original.mode, original.content)
        elif member.isreg() and (content := archive.extractfile(member)):
            folder.children[name] = File(layer, member.mode, self._keep(path, member.size, content))
        else:
            folder.children.pop(name, None)  # Devices and pipes are left out.
