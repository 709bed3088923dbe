"""Asks git what changed since each tracked coverage report was committed."""

import re

from codegenie.sources.git import Git
from codegenie.sources.listing import Listing

# A test holds this to the declared inputs of the probe `test_coverage_mapping`.
USUAL_NAME = re.compile(
    r"(?i)(?:^|/)(?:lcov\.info|\.coverage|cover\.out|coverage-final\.json|coverage\.(?:dat|json|out|xml)"
    r"|[^/]*\.lcov|[^/]*cobertura[^/]*\.xml|jacoco[^/]*\.xml)$"
)
_ENDINGS = (".info", ".coverage", ".out", ".json", ".dat", ".xml", ".lcov")
_MOST_REPORTS = 50  # Each costs a walk through the history. Any further one is judged by its content.


def tracked_reports(listing: Listing, git: Git) -> dict[str, dict[str, object]]:
    """By path, each as a `codegenie_schemas.history.TrackedReport`."""
    configured = {entry.path for entry in listing.groups.get("coverage", ())}
    candidates = [entry.path for entry in listing.entries if entry.path.lower().endswith(_ENDINGS)]
    paths = sorted(configured.union(filter(USUAL_NAME.search, candidates)))
    tracked = paths and git.ask("--literal-pathspecs", "ls-tree", "-z", "--name-only", "HEAD", "--", *paths[:1000])
    reports: dict[str, dict[str, object]] = {}
    for path in (tracked or "").split("\0")[:-1][:_MOST_REPORTS]:
        found = git.ask("--literal-pathspecs", "rev-list", "--max-count=1", "--parents", "HEAD", "--", path)
        commit, *parents = (found or "").split() or [""]
        if not commit or (not parents and git.ask("rev-parse", "--is-shallow-repository") == "true"):
            continue  # A shallow clone's first commit seems to add every file.
        changed = git.ask("diff-tree", "-r", "-z", "--name-only", "--no-renames", "--relative", commit, "HEAD")
        behind = git.ask("rev-list", "--count", f"{commit}..HEAD", "--")
        if changed is not None and behind is not None:
            reports[path] = {"commit": commit, "behind": int(behind), "changed": changed.split("\0")[:-1]}
    return reports
