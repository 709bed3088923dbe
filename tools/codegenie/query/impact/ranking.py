"""Puts the tests that a change could affect in order, likeliest first."""

import re
from collections.abc import Mapping, Sequence
from typing import get_args

from codegenie.query.graph import Evidence
from codegenie.query.impact.coverage import Lines, covering_tests
from codegenie.query.impact.trace import Impact
from codegenie.query.linking.reach import files_reaching
from codegenie.query.protocols import ExercisingTest

_ORDER = ("coverage", "symbols", *get_args(Evidence))
_MOST_FOLLOWED_BY_SYMBOL = 20
_SAYS_NOTHING = {"test", "tests", "spec", "src", "lib", "index", "init", "main", "unit", "js", "ts", "py", "go", "java"}


def _words(path: str) -> set[str]:
    """Of its name and its folder's."""
    words = re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", "/".join(path.split("/")[-2:]))
    return {word.lower().removesuffix("s") for word in words if word.lower() not in _SAYS_NOTHING}


def ranked_tests(impact: Impact, lines_of: Mapping[str, Sequence[Lines]]) -> list[ExercisingTest]:
    """`lines_of` has the changed lines of the files for which they are known."""
    snapshot, walk = impact.snapshot, impact.walk
    found: dict[str, ExercisingTest] = {}
    distances: dict[str, int] = {}
    for test in impact.of("test"):
        via = [link.path for link in walk.chain(test) if link.kind == "file"]
        found[test.path], distances[test.path] = ExercisingTest(test.path, walk.steps[test].evidence, via), len(via)
    sources = [file for file in impact.changed if snapshot.has_file(file) and impact.layout.role_of(file) == "source"]
    by_walk = dict(found)
    for file in sources[:_MOST_FOLLOWED_BY_SYMBOL]:
        for user, distance in files_reaching(snapshot.index, file, lines_of.get(file, ())).items():
            is_nearer = user not in found or found[user].evidence != "symbols" or distance < distances[user]
            if user in impact.layout.tests and user not in impact.changed and is_nearer:
                via = found[user].via if user in found else [file]
                found[user], distances[user] = ExercisingTest(user, "symbols", via), distance
    if not any(lines_of.values()) and all(test.evidence == "symbols" for test in found.values()):
        found |= by_walk  # It sets no test apart, so each keeps the reason for which it was selected.
    for file in impact.changed:
        runs: Sequence[Lines | None] = lines_of.get(file) or [None]
        for lines in runs:
            found |= {test: ExercisingTest(test, "coverage", [file]) for test in covering_tests(snapshot, file, lines)}
    changed_words = set().union(*map(_words, impact.changed))

    def rank(test: ExercisingTest) -> tuple[bool, int, float, int, str]:
        words = _words(test.file)
        likeness = len(words & changed_words) / (len(words | changed_words) or 1)
        return (
            test.file not in impact.changed,
            _ORDER.index(test.evidence),
            -likeness,
            distances.get(test.file, 0),
            test.file,
        )

    return sorted(found.values(), key=rank)
