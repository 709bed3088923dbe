"""Tells, by comparing a lockfile with its earlier self, which packages its change leaves as they were."""

from codegenie.query.impact.changes import content_at_fork
from codegenie.query.snapshot import Snapshot
from codegenie.query.worktree import read_inside
from codegenie.sdk.paths import folder_of, name_of


def untouched_packages(snapshot: Snapshot, lockfile: str, since: str) -> set[str]:
    """Their folders. There are none unless both versions can be read, and they differ in what somebody gets."""
    wanted: dict[str, list[list[str]]] = snapshot.index.note("wanted").get(lockfile, {})
    if len(wanted) < 2 or not snapshot.root:
        return set()
    from codegenie import sdk
    from codegenie.ecosystems.lock_formats import PARSERS
    from codegenie.ecosystems.lock_graph import Wanted
    from codegenie.sdk.limits import LOCKFILE_BYTES
    from codegenie.sdk.text import decode

    contents = content_at_fork(snapshot, since, lockfile), read_inside(snapshot.root, lockfile, LOCKFILE_BYTES)
    if name_of(lockfile) not in PARSERS or not all(content and len(content) <= LOCKFILE_BYTES for content in contents):
        return set()
    try:
        before, now = (PARSERS[name_of(lockfile)](decode(content or b"")).graph for content in contents)
    except sdk.InputError:
        return set()
    requests = {folder: list(map(Wanted._make, listed)) for folder, listed in wanted.items()}
    same = {folder for folder, listed in requests.items() if before.closure(listed) == now.closure(listed)}
    # Every member can use what the root installs, and a change that nobody's dependencies show is not understood.
    touched = wanted.keys() - same
    return same if touched and folder_of(lockfile) not in touched else set()
