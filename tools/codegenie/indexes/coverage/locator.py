"""Finds the files that a report names. It was written elsewhere, with that machine's folders or with import paths."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from codegenie.sdk.paths import ancestors, join

_OTHERS_CODE = re.compile(r"(?:^|/)(?:node_modules|site-packages|dist-packages|pkg/mod|\.cargo|usr/include)/")


def _normal(path: str) -> str:
    return posixpath.normpath(path.removeprefix("file://").replace("\\", "/"))


def _endings(path: str) -> Iterator[str]:
    """Longest first."""
    while path:
        yield path
        path = path.partition("/")[2]


def _slug(text: str) -> str:
    return re.sub(r"[\W_]+", "_", text)


def _nearest(paths: list[str], report: str) -> list[str]:
    """Those in the innermost folder above the report that holds any."""
    inside = ([path for path in paths if path.startswith(f"{folder}/")] for folder in ancestors(report))
    return next(filter(None, inside), paths)


class Locator:
    def __init__(self, names: list[str]) -> None:
        self._names = frozenset(names)
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        for name in names:
            for ending in _endings(name):
                self._by_ending[ending].append(name)

    def _beside(self, written: str, report: str) -> str | None:
        return next((path for folder in ancestors(report) if (path := join(folder, written)) in self._names), None)

    def _moves(self, written: str, report: str) -> dict[tuple[str, str], str]:
        """The files that end most like `written`, each by the start that would be swapped for another."""
        ending = next((suffix for suffix in _endings(written.lstrip("/")) if suffix in self._by_ending), None)
        if ending is None:
            return {}
        moves = {
            (written.removesuffix(ending), path.removesuffix(ending)): path
            for path in _nearest(self._by_ending[ending], report)
        }
        if "/" in ending and "node_modules/" not in written:
            return moves
        # A name alone says little: it must lie where the report does, or be all that the report gives.
        own = not _OTHERS_CODE.search(written)
        return {(old, new): path for (old, new), path in moves.items() if own and (not old or report.startswith(new))}

    def sources(self, written_paths: Iterable[str], report: str) -> dict[str, str]:
        """Leaves out a path that fits no file, or several equally well."""
        found, moves = {}, {}
        for written in written_paths:
            if path := self._beside(_normal(written), report):
                found[written] = path
            else:
                moves[written] = self._moves(_normal(written), report)
        votes = Counter(move for options in moves.values() for move in options)
        most = max(votes.values(), default=0)
        for written, options in moves.items():
            best, *others = sorted(options, key=lambda move: -votes[move]) or [("", "")]
            is_alone = not others or votes[others[0]] < votes[best]
            # The report's other paths must bear out a match by name alone.
            is_sound = options and (
                "/" in options[best][len(best[1]) :]
                or not best[0]
                or (votes[best] == most and not found.keys() - moves.keys())
            )
            if is_alone and is_sound:
                found[written] = options[best]
        return found

    @cached_property
    def _by_slug(self) -> dict[str, list[str]]:
        tests = defaultdict(list)
        for path in sorted(name for name in self._names if re.search("(?i)test|spec", name)):
            for slug in {_slug(suffix) for ending in _endings(path) for suffix in (ending, ending.rpartition(".")[0])}:
                tests[slug].append(path)
        return tests

    def test(self, name: str, report: str) -> str | None:
        """The file of a pytest node id, of a dotted function name, or of a path that lcov has made into one word."""
        written = _normal(re.split(r"::|\|", name)[0])
        if path := self._beside(written, report):
            return path
        parts = written.split(".")
        modules = ["/".join(parts[:count]) + ".py" for count in range(len(parts), 0, -1)]
        options = [self._by_ending.get(written), *map(self._by_ending.get, modules), self._by_slug.get(_slug(written))]
        paths = _nearest(next(filter(None, options), []), report)
        return paths[0] if len(paths) == 1 else None
