"""Cuts a listing into shards, and writes it as the `shards` extension reads it."""

import json
from bisect import bisect
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b
from itertools import accumulate

from codegenie.sources.listing import Entry, Listing

# Each shard costs a Python start in a cold gather, and one is parsed again for each edit.
MOST_FILES = 400  # Small ones: a large file counts as several.
_FEWEST_FILES = 100


@cache
def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()


def cut(entries: list[Entry]) -> Iterator[tuple[str, list[Entry]]]:
    """Yields runs of neighbouring files, each with an id.

    A run that is too long is cut before the folder whose name has the lowest digest, or, within one folder,
    before such a file. So the cuts depend on names and not on positions, and a new file changes one shard.
    """
    ordered = sorted(entries, key=lambda entry: entry.path.rpartition("/")[::2])
    folders = [entry.path.rpartition("/")[0] for entry in ordered]
    ranks = [
        "0" + _digest(folder) if index and folder != folders[index - 1] else "1" + _digest(ordered[index].path)
        for index, folder in enumerate(folders)
    ]
    weights = [0, *accumulate(entry.weight for entry in ordered)]
    pending = [(0, len(ordered))] if ordered else []
    while pending:
        start, end = pending.pop()
        if weights[end] - weights[start] <= MOST_FILES:
            yield ranks[start][:13] if start else "first", ordered[start:end]
        else:
            earliest = bisect(weights, weights[start] + _FEWEST_FILES)
            latest = bisect(weights, weights[end] - _FEWEST_FILES)
            middle = min(range(earliest, latest), key=ranks.__getitem__)
            pending += [(middle, end), (start, middle)]


def _shard(shard_id: str, group: str, entries: list[Entry]) -> dict[str, str]:
    rows = [[e.path, e.kind, _digest(e.path) if e.is_readable else "", e.target] for e in entries]
    return {"id": shard_id, "group": group, "entries": json.dumps(rows, ensure_ascii=False, separators=(",", ":"))}


def listing_json(listing: Listing) -> bytes:
    shards = [_shard(shard_id, "", entries) for shard_id, entries in cut(listing.entries)]
    shards += [
        _shard(f"g{_digest(name)}", name, entries) for name, entries in sorted(listing.groups.items()) if entries
    ]
    return json.dumps({"root": str(listing.root), "shards": shards}, ensure_ascii=False).encode(
        errors="surrogateescape"
    )
