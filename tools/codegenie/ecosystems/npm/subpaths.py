"""The `exports` and `imports` of package.json, by the resolution algorithm in Node's documentation of ES modules."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile


def best_match(patterns: Iterable[str], name: str) -> tuple[str, str] | None:
    """The exact key, or else the pattern with the longest text before its `*`; and what the `*` stands for."""
    best: tuple[tuple[int, int], str, str] | None = None
    for pattern in patterns:
        before, star, after = pattern.partition("*")
        if not star and pattern == name:
            return pattern, ""
        if star and len(name) >= len(pattern) - 1 and name.startswith(before) and name.endswith(after):
            rank = len(before), len(after)
            if best is None or rank > best[0]:
                best = rank, pattern, name[len(before) : len(name) - len(after)]
    return best[1:] if best else None


class Patterns:
    """`best_match` for a table that is asked often: only the patterns that start like the name are tried."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for pattern in patterns:
            self._by_start[pattern.partition("*")[0]].append(pattern)
        self._lengths = sorted(set(map(len, self._by_start)))

    def best_match(self, name: str) -> tuple[str, str] | None:
        starts = (name[:length] for length in self._lengths[: bisect_right(self._lengths, len(name))])
        return best_match((pattern for start in starts for pattern in self._by_start.get(start, ())), name)


def _leaves(target: object, accepts: Callable[[str], bool]) -> Iterator[str | None]:
    if isinstance(target, dict):
        for condition, nested in target.items():
            if condition == "default" or accepts(condition):
                yield from _leaves(nested, accepts)
    elif isinstance(target, list):
        yield from filter(None, (leaf for fallback in target for leaf in _leaves(fallback, accepts)))
    else:
        yield target if isinstance(target, str) else None


def targets(field: object, subpath: str, accepts: Callable[[str], bool]) -> list[str]:
    """Where `subpath` leads under the accepted conditions, best first. Empty if it is hidden or not listed."""
    lists_subpaths = isinstance(field, dict) and any(key.startswith((".", "#")) for key in field)
    table = field if isinstance(field, dict) and lists_subpaths else {".": field}
    found = best_match(table, subpath)
    if found is None:
        return []
    key, star = found
    leaves = takewhile(lambda leaf: leaf is not None, _leaves(table[key], accepts))
    return [leaf.replace("*", star) if "*" in key else leaf for leaf in leaves if leaf]
