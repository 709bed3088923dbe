"""Finds the tools on this machine, and says what identifies each."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from typing import NamedTuple

from codegenie.toolbox import catalog, grype_database
from codegenie.toolbox.catalog import GRYPE_DATABASE, PINNED, PROGRAMS, Program

_OFFLINE = {"RUSTUP_AUTO_INSTALL": "0", "SEMGREP_ENABLE_VERSION_CHECK": "0", "SEMGREP_SEND_METRICS": "off"}


class Found(NamedTuple):
    """`version` and `digest` go into action keys. The paths never do."""

    version: str
    digest: str
    location: str
    search_path: tuple[str, ...] = ()  # Where the programs that it starts are.
    prefix: str | None = None  # Set if `codegenie tools install` installed it.


def _search_path(executable: str) -> tuple[str, ...]:
    """A script's `#!/usr/bin/env node` must find the Node that the user has, wherever that is."""
    with open(executable, "rb") as file:
        named = re.match(rb"#!\s*/usr/bin/env (?:-S )?([\w.-]+)", file.readline(200))
    interpreter = shutil.which(named[1].decode()) if named else None
    return tuple(os.path.dirname(os.path.abspath(path)) for path in (executable, interpreter) if path)


def _answer(*command: str) -> bytes | None:
    environment = {**os.environ, **_OFFLINE}
    try:
        done = subprocess.run(
            command, cwd="/", env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=120, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout + done.stderr


def reported_version(program: Program, executable: str) -> str | None:
    """None if it does not run, or is too old."""
    answer = _answer(executable, program.version_flag)
    if answer is None or (program.subcommand and _answer(executable, program.subcommand, "--help") is None):
        return None
    found = re.search(rb"\d+(?:\.\d+)+", answer)
    return found[0].decode() if found else "unknown"


def _identify(program: Program, executable: str) -> tuple[str, str] | None:
    if not (version := reported_version(program, executable)):
        return None
    with open(executable, "rb") as file:
        if file.peek(2)[:2] == b"#!":
            file.readline()  # It holds a path of this machine.
        return version, hashlib.file_digest(file, "sha256").hexdigest()


def _remembered_identity(program: Program, executable: str) -> tuple[str, str] | None:
    """Starting and hashing a program takes seconds, so that is done again only when its file changes."""
    status = os.stat(executable)
    stamp = [os.path.realpath(executable), status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    record = catalog.tools_folder() / "on-path" / f"{program.name}.json"
    with suppress(OSError, ValueError):
        remembered, version, digest = json.loads(record.read_bytes())
        if remembered == stamp:
            return version, digest
    if identity := _identify(program, executable):
        with suppress(OSError):  # The folder may be a shared, read-only one.
            record.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=record.parent, delete=False) as file:
                json.dump([stamp, *identity], file)
            os.replace(file.name, record)
    return identity


def installed(name: str) -> Found | None:
    if name not in PINNED or not catalog.completion_mark(name).exists():
        return None
    executable = str(catalog.executable_of(name))
    if not os.path.exists(executable):
        return None
    prefix = str(catalog.prefix_of(name))
    return Found(PINNED[name].version, catalog.pin_digest(name), executable, _search_path(executable), prefix)


def _behind_rustup(executable: str) -> str | None:
    """rustup's stand-in for a program needs the user's home folder, which an action lacks, and may download a toolchain."""
    rustup = os.path.join(os.path.dirname(executable), "rustup")
    if not os.path.exists(rustup) or not os.path.samefile(rustup, executable):
        return executable
    answer = _answer(rustup, "which", os.path.basename(executable))
    return os.fsdecode(answer.partition(b"\n")[0]) if answer else None


def _on_path(program: Program) -> Found | None:
    # A relative entry would find a program in the repository that is being described.
    folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    candidates = filter(None, (shutil.which(program.executable, path=folder) for folder in folders))
    executable = next(filter(None, map(_behind_rustup, candidates)), None)
    if not executable or not os.access(executable, os.R_OK):
        return None
    identity = _remembered_identity(program, executable)
    return Found(*identity, executable, _search_path(executable)) if identity else None


def find(name: str) -> Found | None:
    """The pinned version if it was installed, or else the one on PATH."""
    if name == GRYPE_DATABASE:
        database = grype_database.current()
        return Found(database.built, database.digest, str(database.folder)) if database else None
    return installed(name) or _on_path(PROGRAMS[name])


def find_all() -> dict[str, Found]:
    return {name: found for name in (*PROGRAMS, GRYPE_DATABASE) if (found := find(name))}


def describe_all() -> dict[str, dict[str, object]]:
    """What `rules/private/tools_repo.bzl` reads."""
    return {name: found._asdict() for name, found in find_all().items()}
