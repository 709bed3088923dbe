"""Tells what codegenie wrote from what it found, since `CODEGENIE_CACHE` may name a folder with other contents."""

import itertools
import os
import re
import shutil
from pathlib import Path

from codegenie.bazel.locations import cache_folder

MARK = ".codegenie-owned"


def own_folder(name: str) -> Path:
    """The cache's folder `name`, made and marked as ours. If a stranger's is in its place, it is one beside that."""
    cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = _place_of(name)
    folder.mkdir(mode=0o700, exist_ok=True)
    (folder / MARK).touch()  # Bazel trims its disk cache by age, and must not take the mark.
    return folder


def _place_of(name: str) -> Path:
    names = itertools.chain([name], (f"{name}-codegenie-{number}" for number in itertools.count(1)))
    return next(filter(_is_ours_or_free, map(cache_folder().joinpath, names)))


def _is_ours_or_free(folder: Path) -> bool:
    if not os.path.lexists(folder):
        return True
    return folder.is_dir() and (not (names := os.listdir(folder)) or MARK in names)


def own_entries(name: str, pattern: str) -> list[Path]:
    """What may be removed from `own_folder(name)`: the entries that are named as we name ours. It makes no folder."""
    folder = _place_of(name)
    names = os.listdir(folder) if folder.is_dir() else []
    return [folder / entry for entry in sorted(names) if entry != MARK and re.fullmatch(pattern, entry)]


def remove(path: Path) -> None:
    """Removes a file or a tree, read-only folders too, and follows no link."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    path.chmod(0o700)
    for parent, folders, _ in os.walk(path):
        for folder in (os.path.join(parent, name) for name in folders):
            if not os.path.islink(folder):
                os.chmod(folder, 0o700)
    shutil.rmtree(path)
