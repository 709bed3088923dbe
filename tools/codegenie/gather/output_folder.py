"""Puts a built context where the user asked for it, whole or not at all."""

import ctypes
import filecmp
import os
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from codegenie.bazel.locations import path_digest
from codegenie.bazel.locking import locked
from codegenie.gather.errors import CommandError, Exit

_CONTENTS = {
    "repo-context.yaml",
    "monorepo-context.yaml",
    "CONTEXT_REPORT.md",
    "schema-version.txt",
    "raw",
    "runs",
    "targets",
    ".gitignore",
}
_IGNORE_ALL = "# Written by codegenie gather.\n*\n"
_KEPT_RUNS = 50


def check_output_folder(out: Path) -> None:
    """It is replaced whole, so it must hold nothing of the user's."""
    if not out.exists():
        return
    if not out.is_dir():
        raise CommandError(Exit.BAD_ARGUMENTS, f"{out} is not a folder", "choose another --out")
    names = {entry.name for entry in out.iterdir()} - {".DS_Store"}
    is_context = {"schema-version.txt", "repo-context.yaml"} & names
    if foreign := sorted(names - _CONTENTS if is_context else names):
        message = f"{out} holds files that are not a context, such as {foreign[0]}"
        raise CommandError(Exit.BAD_ARGUMENTS, message, "choose a new or empty folder for --out")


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
        shutil.rmtree(aside, ignore_errors=True)
        second.rename(aside)
        first.rename(second)
        aside.rename(first)


def files_under(folder: Path) -> dict[str, Path]:
    return {
        os.path.relpath(path := os.path.join(parent, name), folder): Path(path)
        for parent, _, names in os.walk(folder)
        for name in names
    }


def _replace(out: Path, built: Mapping[str, Path], runs: Mapping[str, Path]) -> None:
    staging = out.with_name(f".{out.name}.codegenie-new")
    shutil.rmtree(staging, ignore_errors=True)
    try:
        (staging / "runs").mkdir(parents=True)
        (staging / ".gitignore").write_text(_IGNORE_ALL)
        for name, source in built.items():
            (staging / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, staging / name)
        for name, source in runs.items():
            shutil.copy2(source, staging / name)
        if out.exists():
            _exchange(staging, out)
        else:
            staging.rename(out)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def publish(out: Path, built: Mapping[str, Path], run_name: str, run_record: bytes) -> None:
    """`built` has each file of the context by its path in the folder. Earlier run records are kept."""
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with locked(f"out-{path_digest(out)}", "another gather to write this folder"):
            check_output_folder(out)
            present = files_under(out)
            runs = {name: path for name, path in present.items() if name.startswith("runs/")}
            same_names = present.keys() - runs.keys() == {*built, ".gitignore"}
            if not (
                same_names and all(filecmp.cmp(source, out / name, shallow=False) for name, source in built.items())
            ):
                _replace(out, built, runs)
            (out / "runs").mkdir(exist_ok=True)
            (out / "runs/.new").write_bytes(run_record)
            (out / "runs/.new").replace(out / "runs" / run_name)
            for old in sorted((out / "runs").glob("*.json"))[:-_KEPT_RUNS]:
                old.unlink()
    except OSError as error:
        message = f"the context could not be written to {out}: {error.strerror}"
        raise CommandError(Exit.NO_CONTEXT, message, "choose a folder that can be written, with --out") from None
