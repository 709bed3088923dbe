"""Scans every commit that a branch, a tag or HEAD reaches for secrets."""

import shutil
from pathlib import Path

from codegenie import sdk
from probes.facts.scans.secret_scanners import Leak, chosen_tool, find_leaks

_INCOMPLETE = "git lacks some of the history's objects, as in a partial clone or one that borrows from another"


def _make_bare_repository(shard: sdk.Shard, root: Path) -> None:
    """The objects and refs, with a config of our own. They are copied unread, so no digest of them is recorded."""
    for name in ("objects", "refs/heads"):
        (root / name).mkdir(parents=True)
    (root / "config").write_text("[core]\nrepositoryformatversion = 0\nbare = true\n")
    for number, file in enumerate(shard.files):
        path = file.path.removeprefix("@git/")
        with shard.reading(file):
            if path.startswith("worktrees/"):
                if Path(file.location()).read_bytes().startswith(b"ref:"):
                    continue
                path = f"refs/detached-worktrees/{number}"
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file.location(), root / path)


def _keep_reachable_commits(git: sdk.Tool, root: Path) -> int:
    """Counts them. What no ref reaches differs from clone to clone, and kingfisher would scan it too."""
    settings = {"GIT_DIR": str(root), "GIT_CONFIG_NOSYSTEM": "1", "GIT_NO_REPLACE_OBJECTS": "1"}
    if git.run(["rev-list", "--all", "--objects", "--quiet"], env=settings, ok=None).exit_code:
        raise sdk.ProbeFailure("history_not_scanned", _INCOMPLETE)
    with sdk.understanding(git.name):
        commits = int(git.run(["rev-list", "--all", "--count"], env=settings).stdout)
    if not commits:
        raise sdk.ProbeFailure("history_not_scanned", "git found no commit")
    git.run(["repack", "-a", "-d", "-n", "--quiet", "--window=0", "--no-write-bitmap-index"], env=settings)
    git.run(["prune"], env=settings)
    return commits


def _first_appearances(leaks: list[Leak]) -> list[dict[str, object]]:
    """A secret is in each later version of its file too."""
    first: dict[tuple[str, str, int], Leak] = {}
    for leak in sorted((leak for leak in leaks if leak.commit), key=lambda leak: (leak.committed_at, leak)):
        first.setdefault((leak.path, leak.rule, leak.sameness), leak)
    return [
        {"path": sdk.Identifier(path), "line": line, "rule": rule, "fingerprint": fingerprint, "commit": commit}
        for path, line, rule, fingerprint, commit, *_ in sorted(first.values())
    ]


def extract(shard: sdk.Shard) -> dict[str, object]:
    with sdk.staged(shard, ()) as tree:
        _make_bare_repository(shard, tree.root)
        try:
            commits = _keep_reachable_commits(shard.tools["git"], tree.root)
            report = find_leaks(chosen_tool(shard), tree, history=True)
            if report.files_read == 0:
                raise sdk.ProbeFailure("history_not_scanned", "the scanner read none of it")
        except sdk.ProbeFailure as failure:
            # What was found in the files themselves still stands.
            shard.warn("history_not_scanned", f"The history was not scanned: {failure.message}")
            return {}
        history = {"commits": commits, "shallow": (tree.root / "shallow").exists()}
    if history["shallow"]:
        shard.warn("shallow_history", "The clone is shallow, so its older commits were not scanned")
    return {"history": {"history": history, "history_findings": _first_appearances(report.leaks)}}


if __name__ == "__main__":
    sdk.run_shard(extract)
