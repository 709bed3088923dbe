"""The real kingfisher and git, run without Bazel."""

import pytest

from codegenie.sdk.redaction import fingerprint
from tests.support.real_tools import real_tools
from tests.support.repository import as_people_save_it, commit, fake_secret, git

TOKEN, OLD_TOKEN = fake_secret("ghp_"), fake_secret("ghp_", seed=1)


@pytest.fixture
def scan(gather):
    def run(files, history=None):
        folders = {"git": history / ".git"} if history else None
        return gather(files, "secret_scan", folders=folders, tools=real_tools("kingfisher", "git"))

    return run


def test_each_copy_is_found_whatever_its_encoding_and_whatever_asks_to_ignore_it(scan):
    files = {f"{name}.js": text for name, text in as_people_save_it(f"// a\nconst t = '{TOKEN}'\n").items()}
    files |= {".env": f"\nT={TOKEN} # kingfisher:ignore\n", "copy.js": files["crlf.js"], "not.zip": f"\nt={TOKEN}\n"}
    others = {"kingfisher.yaml": "filters: {exclude: ['**']}\n", ".ignore": "*\n", "empty": ""}
    context = scan({**files, **others, "logo.png": b"\x89PNG\0\0\0\1"})
    assert context.raw("secret_scan")["findings"] == [
        {"path": path, "line": 2, "rule": "github-pat", "fingerprint": fingerprint(TOKEN)} for path in sorted(files)
    ]
    summary = context.yaml["secret_scan"]
    assert (summary["files_scanned"], summary["binary_files_left_out"]) == (len(files) + len(others), 1)
    assert (summary["distinct_secrets"], summary["history"], summary["history_finding_count"]) == (1, None, None)
    assert not context.holds(TOKEN)


@pytest.mark.parametrize("packed", [False, True])
def test_the_history_gives_the_commit_that_added_a_secret(scan, tmp_path, packed):
    repo = tmp_path / "repo"
    commit(repo, {"a.txt": "a\n"})
    added = commit(repo, {"old/.env": f"\nT={OLD_TOKEN}\n"})
    commit(repo, {"old/.env": f"\n\nT={OLD_TOKEN}\n"})
    (repo / "old/.env").unlink()
    commit(repo)
    commit(repo, {"amended": f"T={TOKEN}\n"})
    git(repo, "reset", "--hard", "HEAD~")  # No clone would have that commit.
    if packed:
        git(repo, "gc", "--quiet")
    context = scan(repo, history=repo)
    facts = context.raw("secret_scan")
    assert (facts["findings"], facts["history"]) == ([], {"commits": 4, "shallow": False})
    assert facts["history_findings"] == [
        {
            "path": "old/.env",
            "line": 2,
            "rule": "github-pat",
            "fingerprint": fingerprint(OLD_TOKEN),
            "commit": added,
        }
    ]
    assert not context.holds(OLD_TOKEN) and "@git" not in str(context.raw("files"))


@pytest.mark.parametrize(("how", "code"), [("--depth=1", "shallow_history"), ("--shared", "history_not_scanned")])
def test_a_clone_that_lacks_history_says_so(scan, tmp_path, how, code):
    commit(tmp_path / "origin", {"a.txt": "a\n"})
    commit(tmp_path / "origin", {".env": f"T={TOKEN}\n"})
    git(tmp_path, "clone", how, (tmp_path / "origin").as_uri() if how != "--shared" else "origin", "clone")
    context = scan(tmp_path / "clone", history=tmp_path / "clone")
    assert context.warnings("secret_scan") == [(code, None, None)]
    assert context.yaml["secret_scan"]["finding_count"] == 1


def test_a_commit_that_only_a_detached_worktree_reaches_is_scanned(scan, tmp_path):
    commit(tmp_path / "repo", {"a.txt": "a\n"})
    git(tmp_path / "repo", "worktree", "add", "--detach", tmp_path / "linked")
    added = commit(tmp_path / "linked", {".env": f"T={TOKEN}\n"})
    facts = scan(tmp_path / "linked", history=tmp_path / "repo").raw("secret_scan")
    assert [each["commit"] for each in facts["history_findings"]] == [added]


def test_a_sha256_history_is_not_taken_for_a_clean_one(scan, tmp_path):
    git(tmp_path, "init", "--object-format=sha256", "repo")
    commit(tmp_path / "repo", {".env": f"T={TOKEN}\n"})
    context = scan(tmp_path / "repo", history=tmp_path / "repo")
    assert context.warnings("secret_scan") == [("history_not_scanned", None, None)]
    assert context.yaml["secret_scan"]["history"] is None
