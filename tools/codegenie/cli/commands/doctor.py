"""`codegenie doctor`."""

import os
import platform
import shutil
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Literal, NamedTuple

from codegenie.bazel.install import BazelNotFound, conda_program, find_bazel, pinned_version, version_of
from codegenie.bazel.locations import cache_folder, home_folder
from codegenie.cli.commands.tools import statuses
from codegenie.gather.errors import Exit
from codegenie.gather.terminal import printable
from codegenie.gather.workspace import Workspace

_LEAST_FREE_BYTES = 1_000_000_000


class Finding(NamedTuple):
    state: Literal["ok", "note", "problem"]
    subject: str
    detail: str


def add_arguments(_: ArgumentParser) -> None:
    """It takes none."""


def _bazel() -> Finding:
    try:
        bazel = find_bazel()
    except BazelNotFound as error:
        return Finding("problem", "bazel", f"{error.message}: {error.hint}")
    if bazel:
        version = version_of(bazel)
        return Finding("ok" if version else "problem", "bazel", f"{version or 'does not run'}, at {bazel.executable}")
    if installer := conda_program() or shutil.which("npm"):
        return Finding("note", "bazel", f"not installed; the first gather installs {pinned_version()} with {installer}")
    return Finding("problem", "bazel", "not found; install bazelisk, or micromamba so that a gather can install Bazel")


def _sandbox() -> Finding:
    unshare = shutil.which("unshare")
    if sys.platform == "darwin" or (
        unshare and not subprocess.run([unshare, "-Urn", "true"], capture_output=True, check=False).returncode
    ):
        return Finding("ok", "sandbox", "actions run without a network")
    return Finding("note", "sandbox", "no user namespaces here, so Bazel's weaker sandbox does not block the network")


def _cache() -> Finding:
    existing = next(folder for folder in (cache_folder(), *cache_folder().parents) if folder.exists())
    if not os.access(existing, os.W_OK):
        return Finding("problem", "cache", f"{cache_folder()} cannot be written; set CODEGENIE_CACHE")
    free, running = shutil.disk_usage(existing).free, sum(bool(workspace.server_pid()) for workspace in Workspace.all())
    detail = f"{cache_folder()}, {free / 1e9:.1f} GB free; Bazel servers running: {running}"
    return Finding("ok" if free > _LEAST_FREE_BYTES else "note", "cache", detail)


def _tools() -> Iterator[Finding]:
    """None is a problem: the fast profile needs none of them."""
    for tool in statuses():
        if tool.name == "git":
            continue
        if tool.location:
            yield Finding("ok", tool.name, f"{tool.version}, at {tool.location}")
        else:
            yield Finding("note", tool.name, f"not found (for {tool.used_by}); {tool.how_to_get}")


def _findings() -> Iterator[Finding]:
    yield Finding("ok", "python", f"{platform.python_version()}, at {sys.executable}")
    yield _bazel()
    git = shutil.which("git")
    yield Finding("ok", "git", git) if git else Finding("note", "git", "not found; only plain folders can be gathered")
    yield _sandbox()
    yield _cache()
    yield Finding("ok", "home", f"{home_folder()}" + ("" if home_folder().is_dir() else " (absent, which is fine)"))
    yield from _tools()


def run(_: Namespace) -> Exit:
    findings = list(_findings())
    width = max(len(finding.subject) for finding in findings)
    for finding in findings:
        print(printable(f"{finding.state:8}{finding.subject:{width}}  {finding.detail}"))
    return Exit.NO_CONTEXT if any(finding.state == "problem" for finding in findings) else Exit.OK
