"""Replays a repository's history, and scores what `companions` would have said from the earlier commits alone.

For each commit of up to 50 files, each of up to 5 of them is taken as the change, and the others are the truth.
Run it as `python -m tests.bench.companions REPOSITORY...`.
"""

import random
import sys
from pathlib import Path

from codegenie.query.history import MOST_COMMITS, changing_together, read_commits
from codegenie.sources.git import Git

REPLAYED = 300


def replay(root):
    commits, generator = read_commits(Git.find(root), "HEAD", REPLAYED + MOST_COMMITS), random.Random(0)
    questions = right = named = true = 0
    for age, commit in enumerate(commits[:REPLAYED]):
        # A commit of one file counts too: whatever is named for it is wrong.
        for file in (
            generator.sample(sorted(commit.files), min(5, len(commit.files))) if len(commit.files) <= 50 else ()
        ):
            found = {other.file for other in changing_together(commits[age + 1 : age + 1 + MOST_COMMITS], [file])}
            questions, named, true = questions + 1, named + len(found), true + len(commit.files) - 1
            right += len(found & commit.files)
    return f"{root.name}: {questions} questions, {named} named, precision {right / max(named, 1):.2f}, recall {right / max(true, 1):.2f}"


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        print(replay(Path(argument).resolve()))
