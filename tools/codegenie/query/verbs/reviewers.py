"""`reviewers`."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from codegenie.query.answer import Answer, a_few
from codegenie.query.basis import Basis
from codegenie.query.history import commits_before
from codegenie.query.impact.changes import changed_files
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Since, Tool, Verb
from codegenie.query.verbs.owners import owners_basis, owners_of

_MOST_AUTHORS = 5
_HALF_LIFE = 20  # In commits to these files.
_BOT = re.compile(r"(?i)\[bot\]|\b(?:dependabot|renovate|github-actions)\b|[ -]bot\b")


@dataclass(frozen=True)
class Reviewer:
    reviewer: str
    evidence: Literal["owner", "history"]
    detail: str


def reviewers(snapshot: Snapshot, files: Sequence[str] = (), *, since: Since = None) -> Answer[Reviewer]:
    """Who should review a change: its owners, then those who changed it most and lately."""
    changed, basis = changed_files(snapshot, files, since), owners_basis(Basis(snapshot), required=False)
    owned = defaultdict(list)
    for file in changed:
        for owner in owners_of(snapshot, file):
            owned[owner.owner].append(file)
    commits = [
        commit
        for commit in commits_before(snapshot, since, basis)
        if not commit.files.isdisjoint(changed) and not _BOT.search(commit.author)
    ]
    weights: dict[str, float] = defaultdict(float)
    for age, commit in enumerate(commits):
        weights[commit.author] += 0.5 ** (age / _HALF_LIFE)
    counts = Counter(commit.author for commit in commits)
    authors = sorted(weights, key=lambda author: -weights[author])[:_MOST_AUTHORS]
    return basis.answer(
        [
            *(Reviewer(owner, "owner", f"owns {a_few(paths)}") for owner, paths in owned.items()),
            *(Reviewer(name, "history", f"made {counts[name]} of the last {len(commits)} changes") for name in authors),
        ]
    )


VERB = Verb(reviewers, "[FILE...]", [Tool("get_reviewers")])
