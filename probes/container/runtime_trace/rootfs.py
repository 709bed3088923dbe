"""Unpacks an image, so that each scenario starts from a fresh copy."""

import errno
import itertools
import os
import shutil
import struct
from pathlib import Path
from typing import IO

from codegenie.delivery.images.image_files import File, Folder, ImageFiles, Link
from codegenie.delivery.images.image_layout import Image, bad_image

_HOSTS = "127.0.0.1 localhost container\n::1 localhost\n"
_RESOLVER = "nameserver 127.0.0.1\n"
_HEAD_BYTES = 4096
_PT_INTERP = 3


def _create(target: str, node: File[Path] | Link | Folder[Path]) -> None:
    """Fails if the name is taken, as it can be where a file system ignores letter case."""
    if isinstance(node, Folder):
        os.mkdir(target, 0o755)
    elif isinstance(node, Link):
        os.symlink(node.target or ".", target)
    else:
        os.close(os.open(target, os.O_CREAT | os.O_EXCL, 0o600))
        shutil.copyfile(node.content, target)
        os.chmod(target, node.mode & 0o777 | 0o600)


def unlock(root: Path) -> None:
    """Lets a used copy be removed. Some versions of `tempfile` would follow links as they repair permissions."""
    for folder, names, _ in os.walk(root):
        for path in (os.path.join(folder, name) for name in names):
            if not os.path.islink(path):
                os.chmod(path, 0o700)


class RootFileSystem:
    """The image's files, with what a container engine adds. Their contents are kept in `store`, by number."""

    def __init__(self, image: Image, store: Path) -> None:
        store.mkdir()
        names = (store / str(number) for number in itertools.count())

        def keep(_path: str, _size: int, content: IO[bytes]) -> Path:
            with (name := next(names)).open("wb") as file:
                shutil.copyfileobj(content, file)
            return name

        self.files = ImageFiles(image, keep)
        for folder in (
            "/tmp",
            image.config["config"]["WorkingDir"].text or "/",
            *image.config["config"]["Volumes"].keys(),
        ):
            self.files.make_folder(folder)
        for name, text in (("hosts", _HOSTS), ("resolv.conf", _RESOLVER)):
            (content := next(names)).write_text(text)
            self.files.make_folder("/etc").children[name] = File(0, 0o644, content)
        # The sandbox mounts on these, so they must not be links.
        self.files.root.children |= {"proc": Folder(0), "dev": Folder(0)}

    def copy_to(self, root: Path) -> None:
        """Each entry is new, and its parents are folders that were just made, so no link is ever followed."""
        root.mkdir()
        try:
            for path, node in self.files.walk():
                _create(f"{root}{path}", node)
        except (OSError, ValueError) as error:
            if isinstance(error, OSError) and error.errno not in (errno.EEXIST, errno.ENAMETOOLONG):
                raise
            raise bad_image("A path in the image cannot be made on this file system") from None

    def head(self, path: str, size: int = _HEAD_BYTES) -> bytes:
        if not isinstance(node := self.files.find(path), File):
            return b""
        with node.content.open("rb") as file:
            return file.read(size)

    def interpreter(self, path: str) -> str | None:
        """The program in a script's #! line. The kernel starts it, so strace never shows it."""
        head = self.head(path).partition(b"\n")[0]
        return next(iter(os.fsdecode(head[2:]).split()), None) if head.startswith(b"#!") else None

    def loader(self, path: str) -> str | None:
        """The dynamic loader of a 64-bit ELF program, which the kernel opens too."""
        head = self.head(path)
        try:
            if head.startswith(b"\x7fELF\x02\x01"):
                table, size, count = struct.unpack_from("<Q14xHH", head, 32)
                for kind, offset, length in (
                    struct.unpack_from("<I4xQ16xQ", head, table + size * n) for n in range(count)
                ):
                    if kind == _PT_INTERP and offset + length < 1 << 20:
                        return os.fsdecode(self.head(path, offset + length)[offset:].rstrip(b"\0")) or None
        except (struct.error, OverflowError):
            pass
        return None

    def account(self, user: str) -> tuple[int, int, str] | None:
        """The user id, group id and home folder for a USER setting. None if the image has no such name."""
        name, _, group = (user or "0").partition(":")
        users, groups = (
            [line.split(":") for line in self.head(path, 1 << 20).decode(errors="replace").split("\n")]
            for path in ("/etc/passwd", "/etc/group")
        )
        default = ["", "", "0" if name == "root" else name, "0", "", "/"]
        entry = next((user for user in users if len(user) > 5 and name in (user[0], user[2])), default)
        group = next(
            (entry[2] for entry in groups if len(entry) > 2 and group and entry[0] == group), group or entry[3]
        )
        group = "0" if group == "root" else group
        return (int(entry[2]), int(group), entry[5]) if entry[2].isdecimal() and group.isdecimal() else None
