"""Gathers an earlier commit, from a checkout in the cache. The repository itself is only read."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from codegenie.bazel.locking import locked
from codegenie.gather.again import recall
from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.terminal import say
from codegenie.gather.workspace import Workspace
from codegenie.sources.git import Git


class Revision(NamedTuple):
    context: Path
    submodules: list[str]  # They are not checked out.


def check_out(git: Git, commit: str, top: Path) -> Path:
    """Makes `top` a repository that borrows the objects of `git`, but none of its config, filters or hooks."""
    top.mkdir(parents=True, exist_ok=True)
    copy = Git(top, top)
    objects, shallow = (
        git.folder / (git.ask("rev-parse", "--git-path", name) or name) for name in ("objects", "shallow")
    )
    copy.records("init", "--quiet", "--template=", f"--object-format={git.ask('rev-parse', '--show-object-format')}")
    (top / ".git/objects/info/alternates").write_text(f"{objects.resolve()}\n")
    (top / ".git/shallow").unlink(missing_ok=True)
    if shallow.exists():
        (top / ".git/shallow").write_bytes(shallow.read_bytes())
    if (
        copy.ask("read-tree", "-u", "--reset", commit) is None
        or copy.ask("update-ref", "--no-deref", "HEAD", commit) is None
    ):
        raise CommandError(
            Exit.NO_CONTEXT,
            f"the files of {commit[:12]} could not be checked out",
            "in a partial clone, fetch them first",
        )
    folder = top / git.folder.relative_to(git.top)
    if folder.resolve() != folder:
        raise CommandError(Exit.NO_CONTEXT, f"at {commit[:12]} the gathered folder is a link")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def run_gather(folder: Path, out: Path, options: list[str]) -> None:
    try:
        command = [sys.executable, "-P", "-m", "codegenie", "gather", str(folder), "--out", str(out), *options]
        if subprocess.run(command, check=False).returncode:
            raise CommandError(Exit.NO_CONTEXT, "the earlier commit could not be gathered")
    finally:
        Workspace.of(folder).stop_server()


@contextmanager
def gathered_revision(git: Git, commit: str, context: Path, repo_id: str) -> Iterator[Revision]:
    """With the profile and the caches of the gather that wrote `context`. It is good until the block ends."""
    workspace = Workspace.of(git.folder)
    workspace.stand_for(git.folder)
    earlier = recall(git.folder, context.resolve())[1]
    options = [
        f"--{name.replace('_', '-')}={earlier[name]}" for name in ("profile", "remote_cache") if earlier.get(name)
    ]
    with locked(f"{workspace.folder.name}-revision", "another diff of this folder"):
        say(f"Gathering {commit[:12]}")
        # An image may be named after the repository, and a repository without an origin is named after its folder.
        name = re.sub(r"[^\w.-]|^\.", "_", repo_id.rpartition("/")[2]) or "_"
        folder = check_out(git, commit, workspace.folder / "revision" / name)
        run_gather(folder, workspace.folder / "revision-context", options)
        entries = Git(folder, workspace.folder / "revision" / name).records("ls-files", "--stage", "-z")
        submodules = [entry.partition("\t")[2] for entry in entries if entry.startswith("160000")]
        yield Revision(workspace.folder / "revision-context", submodules)
