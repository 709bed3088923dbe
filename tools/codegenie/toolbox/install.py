"""Installs pinned programs with pip, npm and conda, each of which knows the user's own mirror."""

import fcntl
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from codegenie.bazel.install import conda_program
from codegenie.toolbox import catalog, discovery, grype_database
from codegenie.toolbox.catalog import GRYPE_DATABASE, PINNED, PINS, PROGRAMS
from codegenie.toolbox.discovery import Found
from codegenie.toolbox.errors import InstallError, run_installer


def _own_copy_hint(name: str) -> str:
    return f"or put your own `{PROGRAMS[name].executable}` on PATH"


def _with_pip(name: str, prefix: Path) -> None:
    hint = f"check that pip reaches its index, {_own_copy_hint(name)}"
    run_installer([sys.executable, "-I", "-m", "venv", prefix], prefix.parent, "install Python's venv module")
    options = ["--quiet", "--require-hashes", "--no-deps", "--only-binary=:all:", "-r", str(catalog.lock_file(name))]
    run_installer([prefix / "bin/python", "-I", "-m", "pip", "install", *options], prefix, hint)


def _with_npm(name: str, prefix: Path) -> None:
    if not (npm := shutil.which("npm")):
        raise InstallError(f"{name} needs npm, which was not found", "install Node.js")
    shutil.copytree(PINS / name, prefix)
    hint = f"check that npm reaches its registry, {_own_copy_hint(name)}"
    run_installer([npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"], prefix, hint)


def _with_conda(name: str, prefix: Path) -> None:
    if not (conda := conda_program()):
        message = f"{name} comes from conda-forge, but neither micromamba, mamba nor conda was found"
        raise InstallError(message, f"install micromamba, {_own_copy_hint(name)}")
    options = ["--yes", "--quiet", "--prefix", str(prefix), "--override-channels", "--channel", "conda-forge"]
    hint = f"check that conda-forge can be reached, {_own_copy_hint(name)}"
    run_installer([conda, "create", *options, f"{name}=={PINNED[name].version}"], prefix.parent, hint)


_INSTALLERS: dict[str, Callable[[str, Path], None]] = {"pip": _with_pip, "npm": _with_npm, "conda": _with_conda}


@contextmanager
def _turn(name: str) -> Iterator[None]:
    """The lock lies beside the tools, since several caches may share them."""
    folder = catalog.tools_folder() / "locks"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(folder / name, "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
        catalog.stamp_file().write_text(os.urandom(8).hex())


def install(name: str) -> Found:
    """Does nothing if it is there. One that was interrupted has no mark, and is installed afresh."""
    if found := discovery.installed(name):
        return found
    with _turn(name):
        if not discovery.installed(name):
            prefix = catalog.prefix_of(name)
            shutil.rmtree(prefix, ignore_errors=True)
            _INSTALLERS[PINNED[name].installer](name, prefix)
            if not discovery.reported_version(PROGRAMS[name], str(catalog.executable_of(name))):
                raise InstallError(f"{name} was installed, but does not run here", f"try again, {_own_copy_hint(name)}")
            if arguments := PINNED[name].set_up:
                run_installer([catalog.executable_of(name), *arguments], prefix, f"try again, {_own_copy_hint(name)}")
            catalog.completion_mark(name).touch()
    return install(name)


def install_grype_database(source: Path | None) -> grype_database.Database:
    grype = discovery.find("grype") or install("grype")
    with _turn(GRYPE_DATABASE):
        return grype_database.install(grype.location, source)
