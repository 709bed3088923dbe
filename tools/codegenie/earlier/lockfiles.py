"""Tells, by comparing a lockfile with its earlier self, which packages its change leaves as they were."""

from codegenie import sdk
from codegenie.ecosystems.lock_graph import Wanted
from codegenie.ecosystems.lock_roots import wanted_by
from codegenie.sdk.paths import folder_of, name_of
from codegenie.sdk.text import decode
from codegenie_schemas.slices.manifests import Manifest

Requests = dict[str, list[Wanted]]
"""For the folder of each package that uses a lockfile, the dependencies to look up in it."""


def requests_by_lockfile(manifests: list[Manifest]) -> dict[str, Requests]:
    found: dict[str, Requests] = {}
    for manifest in manifests:
        if lockfile := manifest.lockfile:
            requests = (request for _, request in wanted_by(manifest, lockfile))
            found.setdefault(lockfile, {}).setdefault(manifest.folder, []).extend(requests)
    return found


def unchanged_folders(lockfile: str, earlier: bytes, current: bytes, requests: Requests) -> set[str]:
    """There are none unless both versions can be read, and they differ in what somebody gets."""
    from codegenie.ecosystems.lock_formats import PARSERS  # On demand: it loads every ecosystem.

    if not (parse := PARSERS.get(name_of(lockfile))):
        return set()
    try:
        before, now = parse(decode(earlier)).graph, parse(decode(current)).graph
    except sdk.InputError:
        return set()
    wanted = {folder: list(map(Wanted._make, listed)) for folder, listed in requests.items()}  # JSON made them lists.
    same = {folder for folder, listed in wanted.items() if before.closure(listed) == now.closure(listed)}
    # Every member can use what the root installs, and a change that nobody's dependencies show is not understood.
    touched = requests.keys() - same
    return same if touched and folder_of(lockfile) not in touched else set()
