"""Compares `tests-exercising` with what each test file runs when it is run alone under coverage.

    python -m tests.bench.selection REPOSITORY python|javascript|go [--faults 30]

The project must be installed: a `.venv` with pytest and coverage, or `node_modules` with Jest, or Mocha and c8.
The product is not given the coverage, which is kept beside the repository for the next run.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from codegenie.query import Context
from tests.bench.selection.faults import seed_faults
from tests.bench.selection.truth import RUNNERS


def measured(root, tests, measure):
    kept = root.with_name(f"{root.name}-coverage.json")
    if not kept.exists():
        ran = {}
        for test in tests:
            with tempfile.TemporaryDirectory() as scratch:
                ran[test] = sorted(measure(root, test, Path(scratch)))
        kept.write_text(json.dumps(ran))
    return json.loads(kept.read_text())


def score(context, tests_of, suite):
    found = trusted = wrongly_trusted = selected = 0
    leading_shares = []
    for source, wanted in sorted(tests_of.items()):
        answer = context.tests_exercising(source, limit=0)
        ranked = [result.file for result in answer.results if result.file in suite]
        missed, is_trusted = wanted - set(ranked), answer.confidence.kind == "trusted"
        if missed or not is_trusted:
            print(f"{source}: {answer.confidence}, misses {sorted(missed)}")
        found += len(wanted - missed)
        selected += len(ranked)
        trusted += is_trusted
        wrongly_trusted += is_trusted and bool(missed)
        if len(wanted) <= len(suite) / 2:
            leading_shares.append(len(wanted & set(ranked[: len(wanted)])) / len(wanted))
    pairs = sum(map(len, tests_of.values()))
    print(
        f"{len(suite)} test files, {len(tests_of)} source files, {pairs} pairs: recall {found / pairs:.3f}, "
        f"precision {found / selected:.2f}, {trusted} trusted, {wrongly_trusted} of them miss a test, "
        f"first k {statistics.mean(leading_shares):.2f} over {len(leading_shares)} files"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("language", choices=RUNNERS)
    parser.add_argument("--faults", type=int, default=0)
    options = parser.parse_args()
    root, (test_name, measure) = options.repository.resolve(), RUNNERS[options.language]
    files = subprocess.check_output(["git", "ls-files"], cwd=root, text=True).splitlines()
    ran = measured(root, [path for path in files if re.fullmatch(test_name, path)], measure)
    tests_of = defaultdict(set)
    for test, sources in ran.items():
        for source in set(sources).intersection(files) - set(ran):
            tests_of[source].add(test)
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([sys.executable, "-m", "codegenie", "gather", root, "--out", f"{scratch}/context"], check=True)
        context = Context(f"{scratch}/context")
        score(context, tests_of, {test for test, sources in ran.items() if sources})
        if options.faults:
            seed_faults(root, files, context, options.faults)


main()
