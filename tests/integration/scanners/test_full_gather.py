"""The scanners under the real Bazel."""

import os
from pathlib import Path

from codegenie.sdk.redaction import fingerprint
from tests.support.real_tools import own_tools
from tests.support.repository import commit, fake_secret, git, write_files

TOKEN, OLD_TOKEN = fake_secret("ghp_", seed=11), fake_secret("ghp_", seed=12)
SCANNERS = {"semgrep", "ast_grep", "ripgrep_curated", "secret_scan"}
FULL = ("--profile", "full")


def files_holding(folder, *secrets):
    """Links are passed over, since those in the cache lead to the repository itself."""
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    readable = (path for path in paths if path.is_file() and not path.is_symlink())
    return [path for path in readable if any(map(path.read_bytes().__contains__, map(str.encode, secrets)))]


def test_every_scanner_finds_its_match_and_no_secret_is_written_anywhere(cli, tmp_path):
    tools = own_tools(tmp_path, "semgrep", "ast-grep", "ripgrep", "kingfisher")
    added = commit(cli.repo, {"gone.env": f"TOKEN={OLD_TOKEN}\n"})
    (cli.repo / "gone.env").unlink()
    sources = {
        "app.py": f"import os, pickle\nos.system(request.args['c'] + '{TOKEN}')\npickle.loads('{TOKEN}')\n",
        "run.sh": f"curl -k -H 'X: {TOKEN}' https://example.com\n",
        "torn.js": f"function ( {{ eval('{TOKEN}') ]]\n",
    }
    commit(cli.repo, sources)
    git(cli.repo, "config", "core.fsmonitor", f"touch {tmp_path}/ran")

    context = cli.gather(*FULL, "--git-history", **tools)
    rules = {probe: {finding["rule"] for finding in context.raw(probe)["findings"]} for probe in SCANNERS}
    assert rules == {
        "semgrep": {"python-command-injection"},
        "ast_grep": {"python-pickle"},
        "ripgrep_curated": {"tls-verification-off"},
        "secret_scan": {"github-pat"},
    }
    assert context.yaml["security_index"]["flows"][0]["source"] == {"path": "app.py", "line": 2}
    past = {
        (each["path"], each["fingerprint"], each["commit"]) for each in context.raw("secret_scan")["history_findings"]
    }
    assert ("gone.env", fingerprint(OLD_TOKEN), added) in past

    assert TOKEN not in context.printed and OLD_TOKEN not in context.printed
    assert files_holding(cli.repo, TOKEN)
    assert files_holding(cli.out, TOKEN, OLD_TOKEN) + files_holding(cli.cache, TOKEN, OLD_TOKEN) == []
    assert not (tmp_path / "ran").exists()
    assert not context.holds(str(tmp_path)) and not context.holds(str(cli.cache))


def test_a_tool_and_its_rules_are_in_the_key_but_its_place_is_not(cli, tmp_path):
    write_files(cli.repo, {"run.sh": "chmod 777 /srv\nlegacy\n"})
    for name in ("here", "there", "wrapped"):
        (tmp_path / name).mkdir()
    here = cli.gather(*FULL, **own_tools(tmp_path / "here", "ripgrep"))
    assert here.yaml["ripgrep_curated"]["findings"] == 1

    moved = own_tools(tmp_path / "there", "ripgrep")
    assert cli.gather(*FULL, **moved).record["shards_parsed"] == 0

    write_files(cli.home, {"rules/ripgrep/mine.yaml": "rules: [{id: mine, pattern: legacy}]"})
    assert cli.gather(*FULL, **moved).yaml["ripgrep_curated"]["findings"] == 2

    write_files(tmp_path / "wrapped", {"rg": '#!/bin/sh\ntest "$1" = --version && echo 1.0 || kill -KILL $$\n'})
    (tmp_path / "wrapped/rg").chmod(0o755)
    other = {"CODEGENIE_TOOLS": str(tmp_path / "none"), "PATH": f"{tmp_path / 'wrapped'}:{os.environ['PATH']}"}
    killed = cli.gather(*FULL, **other)
    assert killed.status("ripgrep_curated")["reason"] == "tool_killed"
    assert killed.yaml["gather_status"] == "partial"
    assert killed.status("ast_grep")["reason"] == "tool_missing"
    assert "run `codegenie tools install ast-grep`" in killed.printed


def test_the_history_needs_the_full_profile_and_the_top_of_a_repository(cli):
    commit(cli.repo, {"part/a.txt": ""})
    for arguments in ([cli.repo], [cli.repo / "part", *FULL]):
        done = cli.run("gather", *arguments, "--git-history", "--out", cli.out)
        assert (done.returncode, done.stderr.startswith("error: --git-history")) == (2, True)
