"""Reads what the aggregate needs from git. The shape is `codegenie_schemas.history.History`."""

import json
import os
import re
import time
from collections.abc import Iterable

from codegenie.sources.coverage_reports import tracked_reports
from codegenie.sources.discovery import ignore_rules
from codegenie.sources.git import Git
from codegenie.sources.listing import DEFAULT_CONTEXT_FOLDER, Listing

_NEWEST_COMMITS = 1000
_LINK_MODE = "120000"


def repo_id_from_origin(url: str) -> str | None:
    """The owner and name of a remote, or the last segment of a local path. Never its credentials."""
    remote = re.fullmatch(r"(?!file://)(?:\w[\w+.-]*://(?:.*@)?[^/]*/|[^/]{2,}:(?!//))([^?#]*).*", url)
    segments = [
        part for part in re.split(r"[/\\]", remote[1] if remote else url) if part not in ("", ".", "..", ".git", "_git")
    ]
    if not remote and "://" in url and not url.startswith("file://"):
        return None
    return "/".join(segments[-2:] if remote else segments[-1:]).removesuffix(".git") or None


def head_of(git: Git) -> tuple[str | None, str | None]:
    """HEAD and its time, or neither before the first commit."""
    found = git.ask("rev-list", "--max-count=1", "--timestamp", "HEAD", "--")
    if not found:
        return None, None
    seconds, commit = found.split()
    return commit, time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(int(seconds)))


def _distance(git: Git, commit: str) -> int | None:
    count = git.ask("rev-list", "--count", f"{commit}^{{commit}}...HEAD", "--")
    return int(count) if count else None


def _parents(git: Git) -> dict[str, list[str]]:
    lines = (git.ask("rev-list", "--parents", f"--max-count={_NEWEST_COMMITS}", "HEAD", "--") or "").splitlines()
    return {commit: parents for commit, *parents in map(str.split, lines)}


def _blob_ids(git: Git, commit: str) -> dict[str, str | None]:
    """Never `git status` or `git diff`, which would run the filters in the repository's config."""
    converted = git.ask("ls-files", "-z", ":(exclude,attr:!filter !ident !working-tree-encoding)") or ""
    incomparable = set(converted.split("\0"))
    tree: dict[str, str | None] = {}
    for record in (git.ask("ls-tree", "-r", "-z", commit) or "").split("\0")[:-1]:
        description, _, path = record.partition("\t")
        mode, kind, object_id = description.split()
        module = git.folder / path if kind == "commit" else None
        if module is None:
            tree[path] = None if mode == _LINK_MODE or path in incomparable else object_id
        elif module.resolve() == module and os.path.exists(module / ".git"):
            tree |= {f"{path}/{name}": blob for name, blob in _blob_ids(Git(module, module), object_id).items()}
    return tree


def _tree(listing: Listing, git: Git) -> dict[str, str | None]:
    """HEAD's files that are listed, or that would be had they not been deleted."""
    listed = {entry.path for entry in listing.entries}
    excluded = ignore_rules([f"/{DEFAULT_CONTEXT_FOLDER}/", *(listing.config.exclude if listing.config else [])])
    return {
        path: blob
        for path, blob in _blob_ids(git, "HEAD").items()
        if path in listed or not (os.path.lexists(listing.root / path) or excluded.match_file(path))
    }


def _for_indexes(listing: Listing, git: Git, head: str, commits: set[str], *, may_be_more: bool) -> dict[str, object]:
    if not commits and not may_be_more:
        return {}
    at_head = any(head.startswith(commit.lower()) for commit in commits)
    return {
        "shallow": git.ask("rev-parse", "--is-shallow-repository") == "true",
        "distances": {commit: _distance(git, commit) for commit in sorted(commits)},
        "parents": _parents(git) if may_be_more else {},
        "tree": _tree(listing, git) if may_be_more or at_head else {},
    }


def history_json(listing: Listing, index_commits: Iterable[str] | None = None) -> bytes:
    """`index_commits` are those of the indexes outside the config; None if a BUILD file may name any."""
    git, config = listing.git, listing.config
    commit, committed_at = head_of(git) if git else (None, None)
    origin = git.ask("config", "--local", "--get", "remote.origin.url") if git else None
    indexes = config.indexes if config else []
    commits = {*(index_commits or ()), *(index.commit for index in indexes)}
    history: dict[str, object] = {
        "repo_id": (config and config.repo_id) or (origin and repo_id_from_origin(origin)) or listing.root.name,
        "commit": commit,
        "committed_at": committed_at,
        "warnings": sorted(listing.discovery.warnings, key=lambda warning: (warning["path"], warning["code"])),
        "indexes": [index.model_dump() for index in indexes],
        **(_for_indexes(listing, git, commit, commits, may_be_more=index_commits is None) if git and commit else {}),
    }
    if git and commit and (reports := tracked_reports(listing, git)):
        history |= {"reports": reports, "tree": history.get("tree") or _tree(listing, git)}
    return json.dumps(history, ensure_ascii=False).encode(errors="replace")
