"""The programs that probes may ask for."""

import hashlib
import os
import platform
import sys
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from codegenie.bazel.locations import cache_folder

PINS = Path(__file__).parent / "pins"
GRYPE_DATABASE = "grype-db"
# kingfisher would otherwise spend seconds on this in every action.
_COMPILE_RULES = ("rules", "compile-cache", "--no-update-check", "--rule-cache-dir=rule-cache")


class Pin(NamedTuple):
    installer: Literal["pip", "npm", "conda"]
    version: str
    set_up: tuple[str, ...] = ()  # Arguments with which it is run once, in its own folder.


class Program(NamedTuple):
    name: str
    used_by: str
    pin: Pin | None = None  # None: it comes from the system's package manager, or from its makers.
    command: str = ""  # Its executable, if that is not its name.
    version_flag: str = "--version"
    subcommand: str = ""  # One that older releases lack. Not every build knows its own version.

    @property
    def executable(self) -> str:
        return self.command or self.name


PROGRAMS = {
    program.name: program
    for program in (
        Program("semgrep", "semgrep, security_index", Pin("pip", "1.189.0")),
        Program("ast-grep", "ast_grep", Pin("pip", "0.51.3")),
        Program("ripgrep", "ripgrep_curated", Pin("conda", "15.2.0"), command="rg"),
        Program("kingfisher", "secret_scan", Pin("pip", "2.14.0", _COMPILE_RULES)),
        Program("syft", "sbom", Pin("conda", "1.44.0")),
        Program("grype", "cve", Pin("conda", "0.110.0")),
        Program("scip-typescript", "scip_index", Pin("npm", "0.4.0")),
        Program("scip-python", "scip_index", Pin("npm", "0.6.6")),
        Program("rust-analyzer", "scip_index, for Rust"),
        Program("gitleaks", "secret_scan, in place of kingfisher", version_flag="version", subcommand="dir"),
        Program("git", "secret_scan, for the history"),
        Program("strace", "runtime_trace"),
        Program("bwrap", "runtime_trace"),
        Program("unshare", "runtime_trace"),
        Program("buildah", "--build-image"),
        Program("podman", "--build-image"),
        Program("docker", "--build-image"),
    )
}
PINNED = {name: program.pin for name, program in PROGRAMS.items() if program.pin}


def tools_folder() -> Path:
    chosen = os.environ.get("CODEGENIE_TOOLS")
    return Path(chosen).expanduser().resolve() if chosen else cache_folder() / "tools"


def lock_file(name: str) -> Path | None:
    """What pins its whole closure by hash. conda has no lock that serves every platform."""
    return {"pip": PINS / f"{name}.txt", "npm": PINS / name / "package-lock.json"}.get(PINNED[name].installer)


@cache
def pin_digest(name: str) -> str:
    lock = lock_file(name)
    pinned = f"{name} {PINNED[name].version} {sys.platform} {platform.machine()}\n".encode()
    return hashlib.sha256(pinned + (lock.read_bytes() if lock else b"")).hexdigest()


def prefix_of(name: str) -> Path:
    """Named by the pin, so that two releases of codegenie can share one folder of tools."""
    return tools_folder() / f"{name}-{PINNED[name].version}-{pin_digest(name)[:8]}"


def executable_of(name: str) -> Path:
    folder = "node_modules/.bin" if PINNED[name].installer == "npm" else "bin"
    return prefix_of(name) / folder / PROGRAMS[name].executable


def completion_mark(name: str) -> Path:
    return prefix_of(name) / ".installed"


def stamp_file() -> Path:
    """Each installation rewrites it, which tells a running Bazel server to look again."""
    return tools_folder() / ".codegenie-stamp"
