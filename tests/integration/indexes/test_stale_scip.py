"""The stale-scip fixture: a real index, and a repository that moves on without it."""

import shutil
import subprocess

from tests.support.declarations import CHECKOUT
from tests.support.real_tools import real_tools
from tests.support.repository import commit, write_files


def _run_indexer(project, output):
    tool = real_tools("scip-typescript")["scip-typescript"]
    command = [tool.location, "index", "--no-progress-bar", "--output", output]
    subprocess.run(command, cwd=project, env={"PATH": ":".join([*tool.search_path, "/usr/bin"])}, check=True)


def test_an_index_of_an_earlier_commit_is_reported_as_commits_behind(cli, tmp_path):
    shutil.copytree(CHECKOUT / "tests/fixtures/stale-scip", cli.repo, dirs_exist_ok=True)
    built_at = commit(cli.repo)
    _run_indexer(cli.repo, tmp_path / "index.scip")
    option = f"--index=scip:{tmp_path / 'index.scip'}@{built_at}"

    context = cli.gather(option, "--strict")
    assert context.yaml["index_health"]["scip"]["freshness"]["kind"] == "fresh"
    assert context.yaml["semantic_index"]["languages"][0]["files_indexed"] == 2
    assert not context.holds("each kilogram")

    write_files(cli.repo, {"src/quote.ts": "export const cheapest = () => 0;\n"})
    assert cli.gather(option).yaml["index_health"]["scip"]["freshness"]["reason"]["kind"] == "digest_mismatch"

    commit(cli.repo)
    commit(cli.repo)
    context = cli.gather(option)
    reason = {"kind": "commits_behind", "n": 2, "last_indexed": built_at}
    assert context.yaml["index_health"]["scip"] == {
        "confidence": "low",
        "freshness": {"kind": "stale", "reason": reason},
    }
    assert "commits_behind" in context.report
    assert "scip_index" not in context.ran
    assert cli.run("gather", cli.repo, "--out", cli.out, option, "--strict").returncode == 1
