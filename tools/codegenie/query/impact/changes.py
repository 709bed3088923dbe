"""The files that a question calls changed: those that it names, and those that differ from a git revision."""

import os
import re
from collections.abc import Sequence

from codegenie.query.errors import QueryError, UnknownSubject
from codegenie.query.snapshot import Snapshot
from codegenie.sources.errors import ListingError
from codegenie.sources.git import Git

_HUNK = re.compile(r"(?m)^\+\+\+ ([^\t\n]+)|^@@ \S+ \+(\d+)(?:,(\d+))?")


def _without_filters(git: Git) -> list[str]:
    """To compare a file, git would pass it through the programs that the repository's config names."""
    keys = git.records("config", "-z", "--name-only", "--get-regexp", r"^filter\..*\.(clean|process|required)$")
    if any("=" in key for key in keys):
        raise QueryError(
            "git's config has a filter with `=` in its name, which cannot be switched off", "name the files"
        )
    return [part for key in keys for part in ("-c", f"{key}=")]


def fork_point(git: Git, revision: str) -> str:
    commit = (
        None
        if "\0" in revision
        else git.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    )
    if not commit:
        known = (git.ask("for-each-ref", "--format=%(refname:short)") or "").splitlines()
        raise QueryError(
            f"git knows no commit {revision}", UnknownSubject("", revision, known).hint or "fetch it first"
        )
    if base := git.ask("merge-base", commit, "HEAD"):
        return base
    raise QueryError(f"{revision} and HEAD share no history", "in a shallow clone, fetch more: `git fetch --unshallow`")


def _changed_since(snapshot: Snapshot, revision: str) -> list[str]:
    """Since HEAD forked from it, as a pull request shows, with uncommitted and new files. A rename is two changes."""
    git = Git.find(snapshot.root) if snapshot.root else None
    if git is None:
        raise QueryError("a revision needs a git repository, and none was found", "name the changed files")
    options = ["--name-only", "-z", "--no-renames", "--no-ext-diff", "--relative", "--ignore-submodules=dirty"]
    tracked = git.records(*_without_filters(git), "diff", *options, fork_point(git, revision), "--")
    untracked = git.records("ls-files", "-z", "--others", "--exclude-standard")
    if untracked and not all(map(snapshot.has_file, untracked)):
        from codegenie.sources.listing import list_files

        listed = {entry.path for entry in list_files(git.folder).entries}
        untracked = [path for path in untracked if path in listed]
    # A submodule that has moved stands for all of its files.
    return [file for path in (*tracked, *untracked) for file in snapshot.files_under(path) or [path]]


def changed_lines(snapshot: Snapshot, revision: str) -> dict[str, list[tuple[int, int]]]:
    """The first and last line of each run, as the files are now. It serves ranking, so an odd name may be left out."""
    git = Git.find(snapshot.root) if snapshot.root else None
    options = [
        "--unified=0",
        "--no-renames",
        "--no-ext-diff",
        "--no-textconv",
        "--no-color",
        "--no-prefix",
        "--relative",
    ]
    diff = git and git.ask(
        *_without_filters(git), "diff", *options, "--ignore-submodules", fork_point(git, revision), "--"
    )
    lines: dict[str, list[tuple[int, int]]] = {}
    current: list[tuple[int, int]] = []
    for path, start, length in _HUNK.findall(diff or ""):
        if path:
            current = lines.setdefault(path, [])
        else:
            current.append((int(start), int(start) + max(int(length or 1) - 1, 0)))
    return lines


def content_at_fork(snapshot: Snapshot, revision: str, path: str) -> bytes | None:
    """None if it was not there."""
    git = Git.find(snapshot.root) if snapshot.root else None
    text = git.ask("cat-file", "blob", f"{fork_point(git, revision)}:./{path}") if git else None
    return None if text is None else os.fsencode(text)


def changed_files(snapshot: Snapshot, names: Sequence[str], since: str | None) -> list[str]:
    if not names and since is None:
        raise QueryError("no change was given", "name the changed files, or a git revision to compare with")
    try:
        differing = [] if since is None else _changed_since(snapshot, since)
    except ListingError as error:
        raise QueryError(error.message, error.hint) from None
    differing = [file for file in differing if snapshot.index.would_hold(file) or snapshot.has_file(file)]
    files = {*differing, *(file for name in names for file in snapshot.files_named(name))}
    return sorted(file for file in files if file.encode(errors="replace").decode() == file)
