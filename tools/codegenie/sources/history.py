"""Reads what the aggregate needs from git. The shape is `codegenie_schemas.history.History`."""

import json
import re
import time
from collections.abc import Iterable

from codegenie.sources.git import Git
from codegenie.sources.listing import Listing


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


def _distance(git: Git | None, commit: str) -> int | None:
    count = git.ask("rev-list", "--count", f"{commit}^{{commit}}...HEAD", "--") if git else None
    return int(count) if count else None


def history_json(listing: Listing, index_commits: Iterable[str] = ()) -> bytes:
    git, config = listing.git, listing.config
    commit, committed_at = head_of(git) if git else (None, None)
    origin = git.ask("config", "--local", "--get", "remote.origin.url") if git else None
    commits = {*index_commits, *(index.commit for index in (config.indexes if config else []))}
    history = {
        "repo_id": (config and config.repo_id) or (origin and repo_id_from_origin(origin)) or listing.root.name,
        "commit": commit,
        "committed_at": committed_at,
        "distances": {each: _distance(git, each) for each in sorted(commits)},
        "warnings": sorted(listing.discovery.warnings, key=lambda warning: (warning["path"], warning["code"])),
    }
    return json.dumps(history, ensure_ascii=False).encode(errors="replace")
