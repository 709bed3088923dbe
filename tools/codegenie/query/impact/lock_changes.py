"""Which packages a lockfile's change since a commit leaves as they were."""

from codegenie.query.impact.changes import content_at_fork
from codegenie.query.snapshot import Snapshot
from codegenie.query.worktree import read_inside
from codegenie.sdk.limits import LOCKFILE_BYTES


def untouched_packages(snapshot: Snapshot, lockfile: str, since: str) -> set[str]:
    """Their folders."""
    requests = snapshot.index.note("wanted").get(lockfile, {})
    if len(requests) < 2 or not snapshot.root:
        return set()
    from codegenie.earlier.lockfiles import unchanged_folders  # On demand: few changes are to a shared lockfile.

    earlier, current = content_at_fork(snapshot, since, lockfile), read_inside(snapshot.root, lockfile, LOCKFILE_BYTES)
    if not earlier or not current or max(len(earlier), len(current)) > LOCKFILE_BYTES:
        return set()
    return unchanged_folders(lockfile, earlier, current, requests)
