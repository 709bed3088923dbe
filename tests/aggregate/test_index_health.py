"""Each reason for being stale, from the situation in git that causes it."""

import json

import pytest

from codegenie.aggregate.health import judge
from codegenie.aggregate.prebuilt import with_prebuilt
from codegenie.sources.history import history_json
from codegenie.sources.listing import list_files
from codegenie_schemas.base import IndexClaim
from codegenie_schemas.history import History
from tests.support.prebuilt import prebuilt_spec
from tests.support.repository import Link, commit, git, write_files
from tests.support.scip import config, index

SOURCES = {"src/a.ts": "let a;\n", "src/b.ts": "let b;\n", "README.md": "# Shop\n"}
INDEX = index({"src/a.ts": b"", "src/b.ts": b""})
FRESH = {"confidence": "high", "freshness": {"kind": "fresh", "indexed_at": "2026-01-01T00:00:00Z"}}


@pytest.fixture
def repo(tmp_path):
    """A repository with an index of HEAD."""
    root = tmp_path / "repo"
    return write_files(root, {"index.scip": INDEX, **config(commit(root, SOURCES))})


@pytest.fixture
def health(gather):
    return lambda root: gather(root, "scip_index").yaml["index_health"]["scip"]


@pytest.fixture
def reason(health):
    return lambda root: health(root)["freshness"]["reason"]


def test_it_is_fresh_at_its_own_commit(repo, health):
    write_files(repo, {"README.md": "An edit to a file that is not indexed\n", "main.go": ""})
    assert health(repo) == FRESH
    write_files(repo, config(git(repo, "rev-parse", "--short", "HEAD").upper()))
    assert health(repo) == FRESH


def test_commits_behind(repo, health):
    built_at = git(repo, "rev-parse", "HEAD")
    for distance, confidence in [(1, "medium"), (2, "low")]:
        commit(repo)
        stale = {"kind": "stale", "reason": {"kind": "commits_behind", "n": distance, "last_indexed": built_at}}
        assert health(repo) == {"confidence": confidence, "freshness": stale}


def test_digest_mismatch_after_an_uncommitted_edit(repo, health, reason):
    write_files(repo, {"src/b.ts": "let c;\n"})
    expected, actual = git(repo, "rev-parse", "HEAD:src/b.ts"), git(repo, "hash-object", "src/b.ts")
    mismatch = {"kind": "digest_mismatch", "expected": expected, "actual": actual, "path": "src/b.ts"}
    assert reason(repo) == mismatch
    git(repo, "add", "src/b.ts")
    assert reason(repo) == mismatch
    write_files(repo, SOURCES)
    assert health(repo) == FRESH


def test_digest_mismatch_after_a_deletion(repo, reason):
    (repo / "src/a.ts").unlink()
    assert (reason(repo)["path"], reason(repo)["actual"]) == ("src/a.ts", "absent")


def test_digest_mismatch_for_an_indexed_file_that_the_commit_lacks(repo, reason):
    write_files(repo, {"src/new.ts": "", "index.scip": INDEX + index({"src/new.ts": b""})})
    assert (reason(repo)["path"], reason(repo)["expected"]) == ("src/new.ts", "absent")


def test_coverage_gap_after_a_new_file(repo, health):
    write_files(repo, {"src/new.ts": ""})
    gap = {"kind": "coverage_gap", "files_indexed": 2, "files_in_repo": 3}
    assert health(repo) == {"confidence": "low", "freshness": {"kind": "stale", "reason": gap}}


def test_indexer_error_for_an_index_that_is_cut_short_or_missing(repo, reason):
    write_files(repo, {"index.scip": INDEX[:-2]})
    assert reason(repo) == {
        "kind": "indexer_error",
        "message": "index.scip: It is not a SCIP index, or it is cut short",
    }
    (repo / "index.scip").unlink()
    assert reason(repo) == {"kind": "indexer_error", "message": "index.scip is missing, or no probe read it"}


def test_indexer_error_for_a_commit_that_is_not_here(repo, reason, tmp_path):
    commit(repo)
    git(tmp_path, "clone", "--quiet", "--depth=1", f"file://{repo}", "shallow")
    assert "this shallow clone lacks" in reason(tmp_path / "shallow")["message"]
    write_files(repo, config("0123abc"))
    assert "0123abc, which is not a commit of this repository" in reason(repo)["message"]
    assert "no commit to compare" in reason({**SOURCES, "index.scip": INDEX, **config("0123abc")})["message"]


def test_a_checkout_with_crlf_is_no_edit(repo, health, tmp_path):
    git(tmp_path, "clone", "--quiet", "--config=core.autocrlf=true", repo, "windows")
    clone = write_files(tmp_path / "windows", {"index.scip": INDEX, **config(git(repo, "rev-parse", "HEAD"))})
    assert (clone / "src/a.ts").read_bytes() == b"let a;\r\n"
    assert health(clone) == FRESH


def test_files_that_git_converts_links_to_or_excludes_are_no_edits(tmp_path, health):
    root = tmp_path / "repo"
    files = {
        ".gitattributes": "id.ts ident\n",
        "id.ts": "// $Id$\n",
        "link.ts": Link("id.ts"),
        "out.ts": "",
        "crlf.ts": "\r\n",
    }
    head = commit(root, files)
    (root / "id.ts").unlink()
    git(root, "checkout", "id.ts")
    assert "$Id: " in (root / "id.ts").read_text()
    settings = {name: f"{text}exclude: [out.ts]\n" for name, text in config(head).items()}
    documents = dict.fromkeys(["id.ts", "link.ts", "out.ts", "crlf.ts", "ignored.ts"], b"")
    assert health(write_files(root, {"index.scip": index(documents), **settings})) == FRESH


def test_a_subfolder_with_a_submodule_in_a_sha256_repository(tmp_path, health, reason):
    for name in ("library", "outer"):
        git(tmp_path, "init", "--quiet", "--object-format=sha256", name)
    commit(tmp_path / "library", {"b.ts": "let b;\n"})
    git(tmp_path / "outer", "submodule", "--quiet", "add", tmp_path / "library", "app/library")
    head = commit(tmp_path / "outer", {"app/a.ts": ""})
    app = write_files(tmp_path / "outer/app", {"index.scip": index({"a.ts": b"", "library/b.ts": b""}), **config(head)})
    assert health(app) == FRESH
    commit(app / "library", {"b.ts": "let c;\n"})
    assert (reason(app)["path"], reason(app)["actual"]) == ("library/b.ts", git(app / "library", "hash-object", "b.ts"))


def test_several_indexes_share_coverage_and_the_worst_speaks_for_all(repo, gather):
    indexes = {"a.scip": index({"src/a.ts": b""}), "b.scip": index({"src/b.ts": b""})}
    write_files(repo, indexes | config(git(repo, "rev-parse", "HEAD"), *indexes))
    assert gather(repo, "scip_index").yaml["index_health"] == dict.fromkeys(
        ["scip", "scip:a.scip", "scip:b.scip"], FRESH
    )
    write_files(repo, {"src/b.ts": "let c;\n"})
    health = gather(repo, "scip_index").yaml["index_health"]
    assert health["scip"] == health["scip:b.scip"] != FRESH == health["scip:a.scip"]


def _judge_given(root, scratch, built_at):
    """As for a SARIF log that only the rule's `indexes` names."""
    listing = list_files(root)
    entries = [(entry.path, "given", str(root / entry.path), "") for entry in listing.entries]
    planned = prebuilt_spec([*entries, ("@sarif/log", "given", "", "sarif")], scratch)
    planned["indexes"] = [{"kind": "sarif", "path": "@sarif/log", "commit": built_at}] if built_at else []
    history = with_prebuilt(History.model_validate_json(history_json(listing)), {"prebuilt": planned})
    return judge([IndexClaim(name="sarif", path="@sarif/log")], history)["sarif"].freshness


def test_a_claim_without_files_is_stale_after_any_tracked_file_is_edited(repo, tmp_path):
    head = git(repo, "rev-parse", "HEAD")
    assert _judge_given(repo, tmp_path, head).kind == "fresh"
    assert "without the commit" in _judge_given(repo, tmp_path, None).reason.message
    write_files(repo, {"README.md": ""})
    assert _judge_given(repo, tmp_path, head).reason.path == "README.md"


def test_the_distance_of_a_commit_that_only_a_rule_names_agrees_with_git(repo, tmp_path):
    git(repo, "checkout", "--quiet", "-b", "side")
    commits = [commit(repo, {"side": "1"}), commit(repo, {"side": "2"})]
    git(repo, "checkout", "--quiet", "main")
    commits += [git(repo, "rev-parse", "HEAD"), commit(repo, {"main": "1"})]
    git(repo, "merge", "--quiet", "--no-edit", "side")
    for each in commits:
        assert _judge_given(repo, tmp_path, each[:9]).reason.n == int(git(repo, "rev-list", "--count", f"{each}..HEAD"))


def test_the_command_line_reads_no_tree_without_an_index(tmp_path):
    commit(tmp_path, SOURCES)
    assert "tree" not in json.loads(history_json(list_files(tmp_path), []))
