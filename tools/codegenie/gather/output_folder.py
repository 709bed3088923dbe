"""Puts a built context where the user asked for it, whole or not at all."""

import ctypes
import errno
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from codegenie.bazel.locations import path_digest
from codegenie.bazel.locking import locked
from codegenie.bazel.ownership import remove
from codegenie.gather.copies import Copies
from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.written_files import RUN_RECORD, STAGING, check_output_folder, write_list, write_whole

_IGNORE_ALL = "# Written by codegenie gather.\n*\n"
_KEPT_RUNS = 50
_CANNOT_BE_SWAPPED = (errno.EBUSY, errno.EXDEV, errno.EACCES, errno.EPERM, errno.EROFS)


class _Source(NamedTuple):
    path: str
    is_in_context: bool


def _exchange(first: Path, second: Path) -> None:
    """Swaps two folders in one step, where the system can, so that a reader never finds none."""
    libc = ctypes.CDLL(None)
    paths, current_folder, swap = (os.fsencode(first), os.fsencode(second)), -100, 2
    if sys.platform == "darwin":
        swapped = libc.renamex_np(*paths, swap) == 0
    else:
        swapped = (
            hasattr(libc, "renameat2") and libc.renameat2(current_folder, paths[0], current_folder, paths[1], swap) == 0
        )
    if not swapped:
        aside = first.with_name(first.name + "-old")
        remove(aside)
        second.rename(aside)
        first.rename(second)
        aside.rename(first)


def _place(source: _Source, target: str) -> None:
    """What Bazel built is copied, since it is read-only and Bazel's own."""
    if source.is_in_context:
        with suppress(OSError):  # Some file systems have no hard links.
            os.link(source.path, target)
            return
    shutil.copyfile(source.path, target)


@contextmanager
def _staged(staging: Path, built: Mapping[str, _Source]) -> Iterator[Path]:
    remove(staging)
    staging.mkdir()
    try:
        (staging / ".gitignore").write_text(_IGNORE_ALL)
        for folder in set(map(os.path.dirname, built)):
            os.makedirs(staging / folder, exist_ok=True)
        for name, source in built.items():
            _place(source, f"{staging}/{name}")
        yield staging
    finally:
        remove(staging)


def _swap_folder(out: Path, built: Mapping[str, _Source]) -> None:
    with _staged(out.with_name(f".{out.name}{STAGING}"), built) as staging:
        if (out / "runs").is_dir():
            shutil.copytree(out / "runs", staging / "runs", symlinks=True)
        write_list(staging, [*built, ".gitignore"])
        if out.exists():
            _exchange(staging, out)
        else:
            staging.rename(out)


def _swap_contents(out: Path, built: Mapping[str, _Source], present: set[str]) -> None:
    """For a folder that cannot itself be moved. Queries read `raw/` alone, which is swapped in one step."""
    with _staged(out / STAGING, built) as staging:
        write_list(out, {*present, *built, ".gitignore"})  # So that the next gather knows both, if this one is killed.
        new = sorted(os.listdir(staging), key=lambda name: (name != ".gitignore", name != "raw", name))
        for name in new:
            if (out / name).is_dir():
                _exchange(staging / name, out / name)
            else:
                (staging / name).replace(out / name)
        for name in {name.partition("/")[0] for name in present}.difference(new):
            (out / name).rename(staging / name)
        write_list(out, [*built, ".gitignore"])


def _replace(out: Path, built: Mapping[str, _Source], present: set[str]) -> None:
    if not os.path.ismount(out) and not (out / "lost+found").exists():
        try:
            return _swap_folder(out, built)
        except OSError as error:  # A bind mount from the same file system shows only now.
            if error.errno not in _CANNOT_BE_SWAPPED or not out.exists():
                raise
    return _swap_contents(out, built, present)


def _make_writable(out: Path) -> None:
    for folder in (out, out / "runs", out / "raw", out / "raw/code", out / "targets"):
        with suppress(OSError):  # Writing says so, if it matters.
            if not os.access(folder, os.W_OK):
                folder.chmod(folder.stat().st_mode | 0o700)


def publish(out: Path, built: Mapping[str, str], run_name: str, run_record: bytes, memory: Path) -> None:
    """`built` has each file of the context by its path in the folder. Whatever is under `runs/` is kept."""
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with locked(f"out-{path_digest(out)}", "another gather to write this folder"):
            present = check_output_folder(out)
            _make_writable(out)
            copies = Copies(out, built, memory)
            current = copies.current()
            if len(current) < len(built) or present != {*built, ".gitignore"}:
                sources = {
                    name: _Source(f"{out}/{name}", True) if name in current else _Source(path, False)
                    for name, path in built.items()
                }
                _replace(out, sources, present)
            copies.remember()
            write_whole(out / "runs" / run_name, run_record)
            records = sorted(path for path in (out / "runs").iterdir() if RUN_RECORD.fullmatch(path.name))
            for old in records[:-_KEPT_RUNS]:
                old.unlink()
    except OSError as error:
        message = f"the context could not be written to {out}: {error.strerror}"
        raise CommandError(Exit.NO_CONTEXT, message, "choose a folder that can be written, with --out") from None
