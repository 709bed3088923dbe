"""Finds the pinned Bazel, or installs it."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from codegenie.bazel.locations import cache_folder, ruleset_folder
from codegenie.bazel.locking import locked
from codegenie.bazel.ownership import remove

_BAZELISK = "@bazel/bazelisk@1.26.0"
_COMPLETE = ".installed"


class BazelNotFound(Exception):
    def __init__(self, message: str, hint: str) -> None:
        super().__init__(f"error: {message}\nhint: {hint}")
        self.message, self.hint = message, hint


class Bazel(NamedTuple):
    executable: Path
    startup_options: tuple[str, ...] = ()
    can_archive_classes: bool = False  # Whether its Java can keep loaded classes for the next start.

    def command(self, *arguments: str) -> list[str]:
        return [str(self.executable), *self.startup_options, *arguments]


def pinned_version() -> str:
    return (ruleset_folder() / ".bazelversion").read_text().strip()


def bazelisk_environment() -> dict[str, str]:
    """Makes bazelisk run the pinned version itself, and not a workspace's `tools/bazel`."""
    return {"USE_BAZEL_VERSION": pinned_version(), "BAZELISK_SKIP_WRAPPER": "true"}


def conda_program() -> str | None:
    return next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)


def _at(executable: Path) -> Bazel:
    """conda's `bazel` is a script that forces --batch, a JVM start for each call. This calls what it wraps."""
    real = executable.resolve().with_name("bazel-real")
    prefix = real.parent.parent
    if not (real.exists() and (prefix / "conda-meta").is_dir()):
        return Bazel(executable)
    # Its helper programs find their libraries relative to the install base, so that must be in the prefix.
    options = [f"--server_javabase={prefix / 'lib/jvm'}"]
    options += [f"--install_base={key.parent}" for key in prefix.glob("share/bazel/install/*/install_base_key")][:1]
    return Bazel(real, tuple(options), (prefix / "lib/jvm/lib/server/classes.jsa").exists())


def version_of(bazel: Bazel) -> str | None:
    environment = {**os.environ, **bazelisk_environment()}
    try:
        command = [str(bazel.executable), "--version"]
        done = subprocess.run(
            command, cwd="/", env=environment, capture_output=True, text=True, timeout=600, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = re.search(r"^bazel (\d+\.\d+\.\d+)", done.stdout, re.MULTILINE)
    return found[1] if found else None


def _installed_prefixes() -> tuple[Path, Path]:
    return cache_folder() / f"bazel-{pinned_version()}", cache_folder() / "bazelisk"


def _already_installed() -> Bazel | None:
    conda, npm = _installed_prefixes()
    if (conda / _COMPLETE).exists():
        return _at(conda / "bin/bazel")
    return Bazel(npm / "node_modules/.bin/bazelisk") if (npm / _COMPLETE).exists() else None


def _on_path() -> Iterator[Bazel]:
    for found in filter(None, map(shutil.which, ("bazel", "bazelisk"))):
        if Path(found).resolve() != ruleset_folder() / "tools/bazel":
            yield _at(Path(found).absolute())


def find_bazel() -> Bazel | None:
    """`$CODEGENIE_BAZEL`; else one on PATH of the pinned major version; else one installed earlier."""
    if chosen := os.environ.get("CODEGENIE_BAZEL"):
        if not (found := shutil.which(chosen)):
            raise BazelNotFound(f"CODEGENIE_BAZEL is {chosen}, which is not a program", "correct it, or unset it")
        return _at(Path(found).absolute())
    major = pinned_version().partition(".")[0]
    suitable = (bazel for bazel in _on_path() if (version_of(bazel) or "").partition(".")[0] == major)
    return next(suitable, None) or _already_installed()


def _installers() -> Iterator[tuple[Path, list[str], Path]]:
    conda_prefix, npm_prefix = _installed_prefixes()
    if conda := conda_program():
        options = ["--yes", "--quiet", "--prefix", str(conda_prefix), "--override-channels", "--channel", "conda-forge"]
        yield conda_prefix, [conda, "create", *options, f"bazel={pinned_version()}"], conda_prefix / "bin/bazel"
    if npm := shutil.which("npm"):
        command = [npm, "install", "--silent", "--ignore-scripts", "--prefix", str(npm_prefix), _BAZELISK]
        yield npm_prefix, command, npm_prefix / "node_modules/.bin/bazelisk"


def find_or_install_bazel() -> Bazel:
    if bazel := find_bazel():
        return bazel
    problems = []
    with locked("bazel", "another process to install Bazel"):
        if bazel := _already_installed():
            return bazel
        for prefix, command, executable in _installers():
            installer = Path(command[0]).name
            print(f"Installing Bazel {pinned_version()} with {installer} into {prefix}", file=sys.stderr)
            begun = prefix.with_name(f".{prefix.name}.codegenie-owned")  # Beside it, as conda wants a new folder.
            if os.path.lexists(prefix) and not begun.exists():
                problems.append(f"\n  {installer}: {prefix} is in the way")
                continue
            begun.touch()
            remove(prefix)
            done = subprocess.run(command, cwd=prefix.parent, capture_output=True, text=True, check=False)
            if done.returncode == 0 and version_of(_at(executable)):
                (prefix / _COMPLETE).touch()
                return _at(executable)
            problems.append(f"\n  {installer}: {done.stderr.strip()[-300:] or 'what it installed does not run'}")
    raise BazelNotFound(
        f"Bazel {pinned_version()} was not found, and could not be installed" + "".join(problems),
        "install bazelisk or Bazel on PATH, or micromamba so that it can be installed from conda-forge",
    )
