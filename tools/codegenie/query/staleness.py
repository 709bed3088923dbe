"""Finds, as a question is asked, how the repository differs from the one that the context describes."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from codegenie.bazel.locations import home_folder
from codegenie.query.store.index import Index
from codegenie.query.worktree import WorkTree, digest_inside
from codegenie.sources.errors import ListingError
from codegenie.sources.patterns import selects

if TYPE_CHECKING:
    from codegenie.query.watch import Watch

REFRESH = "run `codegenie gather` to refresh"
_HOME = "@home/"


class Change(NamedTuple):
    how: Literal["edited", "added", "deleted"]
    path: str


@dataclass(frozen=True)
class Changes:
    files: Sequence[Change] = ()
    head: str | None = None
    problem: str | None = None  # Why they are not known.


def _without_redacted(added: list[str], deleted: list[str]) -> tuple[list[str], list[str]]:
    """A path that holds a token is in the context under another name, which is no change."""
    if not any("<REDACTED:" in path for path in deleted):
        return added, deleted
    from codegenie.sdk.redaction import redact_tokens

    renamed = set(map(redact_tokens, added))
    return sorted(renamed.difference(deleted)), sorted(set(deleted) - renamed)


def _find_changes(tree: WorkTree, index: Index) -> Changes:
    # A path that looks like `@GROUP/FILE` is the repository's own after all, if the repository has it.
    lookalikes = index.rows("SELECT path, digest FROM digests JOIN files USING (path) WHERE outside")
    gathered = index.digests | {path: digest for path, digest in lookalikes if os.path.lexists(tree.root / path)}
    try:
        found = tree.differences(gathered)
    except ListingError as error:
        return Changes(problem=f"the repository could not be checked for changes: {error.message}")
    added, deleted = _without_redacted(found.added, found.deleted)
    files = [
        *(Change("edited", path) for path in found.edited),
        *(Change("added", path) for path in added if index.would_hold(path)),
        *(Change("deleted", path) for path in deleted),
    ]
    return Changes(files, found.head)


def home_changes(index: Index, probe: str) -> list[Change]:
    """Among the user's own files that this probe reads."""
    inputs, home = index.inputs_of(probe), home_folder()
    patterns = [pattern for declared in inputs["contents"] for pattern in declared if _HOME in pattern]
    if not patterns:
        return []
    folders = {pattern.split("/")[1] for pattern in patterns}
    present = {
        _HOME + os.path.relpath(os.path.join(folder, name), home)
        for top in folders
        for folder, _, names in os.walk(home / top)
        for name in names
    }
    digests = dict(index.rows("SELECT path, digest FROM digests WHERE path > '@home/' AND path < '@home0'"))
    changes = [Change("added", path) for path in sorted(present.difference(inputs["home"])) if selects(patterns, path)]
    for path in inputs["home"]:
        if not os.path.lexists(home / path.removeprefix(_HOME)):
            changes.append(Change("deleted", path))
        elif path in digests and digest_inside(home, path.removeprefix(_HOME)) != digests[path]:
            changes.append(Change("edited", path))
    return changes


class Staleness:
    def __init__(self, root: Path, watch: "Watch | None") -> None:
        self.root, self._tree, self._watch = root, WorkTree(root), watch
        self._last: tuple[Index, Changes] | None = None

    def changes(self, index: Index) -> Changes:
        if not os.path.isdir(self.root):
            return Changes(problem=f"the repository {self.root} is gone, so changes to it cannot be seen")
        if self._watch is None:
            return _find_changes(self._tree, index)
        if self._watch.is_quiet() and self._last and self._last[0] is index:
            return self._last[1]
        # The watch comes before the look, so that a change during the look is heard. A look that finds new
        # folders was not covered, and is not kept. Each file is watched too: its folder hears nothing of a write
        # through a hard link.
        covered = self._tree.landmarks()
        read = [f"{self.root}/{path}" for path, digest in index.digests.items() if digest]
        self._watch.cover(self.root, covered + read)
        changes = _find_changes(self._tree, index)
        self._last = (index, changes) if covered and set(self._tree.landmarks()) <= set(covered) else None
        return changes
