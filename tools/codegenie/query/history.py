"""What git remembers of who changed what. It is read for each question, so that no context holds an author's name."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from codegenie.query.basis import Basis
from codegenie.query.impact.changes import fork_point
from codegenie.query.snapshot import Snapshot
from codegenie.sdk.paths import folder_of
from codegenie.sources.errors import ListingError
from codegenie.sources.git import Git

MOST_COMMITS = 2000
_LARGEST_COMMIT = 50  # One with more files is a sweep, which says nothing of what belongs together.
_RECENT, _LEAST_TOGETHER, _LEAST_SHARE = 20, 4, 0.8


class Commit(NamedTuple):
    author: str
    files: frozenset[str]


class Companion(NamedTuple):
    file: str
    of: str  # A changed file, or its folder.
    together: int
    out_of: int


def read_commits(git: Git, start: str, most: int = MOST_COMMITS) -> list[Commit]:
    """The newest first, without merges."""
    options = ["--no-merges", "--no-renames", "--no-show-signature", "--no-ext-diff", "--name-only", "--relative", "-z"]
    records = git.records("log", f"--max-count={most}", "--format=%x01%aN", *options, start, "--")
    found: list[tuple[str, list[str]]] = []
    for record in records:
        if record.startswith("\1"):
            found.append((record[1:], []))
        elif found and record:
            found[-1][1].append(record.removeprefix("\n"))
    return [Commit(author, frozenset(files)) for author, files in found]


def commits_before(snapshot: Snapshot, since: str | None, basis: Basis) -> list[Commit]:
    """With `since`, the change's own commits are left out."""
    git = Git.find(snapshot.root) if snapshot.root else None
    if git is None or not git.ask("rev-parse", "--verify", "--quiet", "HEAD"):
        basis.gap("no_history", ".", "there is no git history to read")
        return []
    try:
        commits = read_commits(git, fork_point(git, since) if since else "HEAD")
    except ListingError as error:
        basis.gap("no_history", ".", error.message)
        return []
    if len(commits) < MOST_COMMITS and git.ask("rev-parse", "--is-shallow-repository") == "true":
        basis.gap("shallow_clone", ".", "the clone is shallow, so history is missing: run `git fetch --unshallow`")
        return commits[:-1]  # Its oldest commit seems to add every file.
    return commits


def _usually_with(place: str, commits: Sequence[Commit]) -> list[Companion]:
    recent = commits[:_RECENT]
    counts = Counter(file for commit in recent for file in commit.files)
    return [
        Companion(file, place, together, len(recent))
        for file, together in counts.items()
        if together >= _LEAST_TOGETHER and together >= _LEAST_SHARE * len(recent) and (file in recent[0].files)
    ]


def changing_together(commits: Sequence[Commit], changed: Collection[str]) -> list[Companion]:
    """The files that most of the latest changes to one of these also changed. The surest come first.

    A file with too few changes of its own is judged by those of its folder.
    """
    small = [commit for commit in commits if len(commit.files) <= _LARGEST_COMMIT]
    by_file: dict[str, list[Commit]] = {file: [] for file in changed}
    by_folder: dict[str, list[Commit]] = {folder_of(file): [] for file in changed}
    for commit in small:
        for file in commit.files & by_file.keys():
            by_file[file].append(commit)
        for folder in set(map(folder_of, commit.files)) & by_folder.keys():
            by_folder[folder].append(commit)
    found = []
    for file, own in by_file.items():
        if len(own) >= _LEAST_TOGETHER:
            found += [other for other in _usually_with(file, own) if other.file != file]
        elif (folder := folder_of(file)) != ".":
            found += [
                other for other in _usually_with(f"{folder}/", by_folder[folder]) if folder_of(other.file) != folder
            ]
    found.sort(key=lambda other: (-other.together / other.out_of, -other.together, other.file, other.of))
    return _first_of_each(found)


def _first_of_each(found: list[Companion]) -> list[Companion]:
    first: dict[str, Companion] = {}
    for other in found:
        first.setdefault(other.file, other)
    return list(first.values())
