"""Judges, as a question is asked, whether the context still describes the repository."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from codegenie.query.answer import a_few
from codegenie.query.index.store import Index
from codegenie.query.worktree import Changes, WorkTree
from codegenie.sources.errors import ListingError
from codegenie_schemas.confidence import AdapterConfidence, Degraded, Trusted

if TYPE_CHECKING:
    from codegenie.query.watch import Watch

REFRESH = "run `codegenie gather` to refresh"


def _without_redacted(changes: Changes) -> Changes:
    """A path that holds a token is in the context under another name, which is no change."""
    if not any("<REDACTED:" in path for path in changes.deleted):
        return changes
    from codegenie.sdk.redaction import redact_tokens

    added, deleted = set(map(redact_tokens, changes.added)), set(changes.deleted)
    return replace(changes, added=sorted(added - deleted), deleted=sorted(deleted - added))


def _judge(tree: WorkTree, index: Index) -> AdapterConfidence:
    # A path that looks like `@GROUP/FILE` is the repository's own after all, if the repository has it.
    lookalikes = index.rows("SELECT path, digest FROM files WHERE outside")
    gathered = index.digests | {path: digest for path, digest in lookalikes if os.path.lexists(tree.root / path)}
    try:
        changes = _without_redacted(tree.changes(gathered))
    except ListingError as error:
        return Degraded(f"the repository could not be checked for changes: {error.message}")
    commit, added = index.envelope["commit"], [path for path in changes.added if index.would_hold(path)]
    found = []
    if changes.head != commit:
        found.append(f"HEAD moved from {(commit or 'nothing')[:8]} to {(changes.head or 'nothing')[:8]}")
    for verb, paths in (("edited", changes.edited), ("added", added), ("deleted", changes.deleted)):
        found += [f"{verb} {a_few(paths)}"] if paths else []
    return Degraded(f"changed since the gather ({', '.join(found)}): {REFRESH}") if found else Trusted()


class Staleness:
    def __init__(self, root: Path, watch: "Watch | None") -> None:
        self.root, self._tree, self._watch = root, WorkTree(root), watch
        self._last: tuple[Index, AdapterConfidence] | None = None

    def judge(self, index: Index) -> AdapterConfidence:
        if self._watch is None:
            return _judge(self._tree, index)
        if self._watch.is_quiet() and self._last and self._last[0] is index:
            return self._last[1]
        # The watch comes before the look, so that a change during the look is heard. A look that finds new
        # folders was not covered, and is not kept.
        covered = self._tree.landmarks()
        self._watch.cover(self.root, covered)
        verdict = _judge(self._tree, index)
        self._last = (index, verdict) if covered and set(self._tree.landmarks()) <= set(covered) else None
        return verdict
