import os
import shutil

import pytest

from codegenie.query import Context, Trusted, UnknownSubject, worktree
from tests.support.publishing import publish_gather
from tests.support.repository import Link, commit, fake_secret, git, write_files

FILES = {"src/a.js": "", "src/b.js": "import './a.js'\n", "logo.png": "x", ".gitignore": "out/\n"}


def edit_keeping_size_and_time(root):
    before = (root / "src/b.js").stat()
    (root / "src/b.js").write_text("import './c.js'\n")
    os.utime(root / "src/b.js", ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "edited src/b.js": edit_keeping_size_and_time,
    "added empty/deep/c.js": lambda root: write_files(root, {"empty/deep/c.js": ""}),
    "added new/c.js": lambda root: write_files(root, {"new/c.js": ""}),
    "added out/c.js": lambda root: write_files(root, {".gitignore": ""}),
    "deleted src/b.js": lambda root: (root / "src/b.js").unlink(),
    "deleted logo.png": lambda root: (root / "logo.png").unlink(),
    "HEAD moved": lambda root: git(root, "commit", "--allow-empty", "--message=later"),
}


@pytest.fixture(autouse=True)
def stamps_count_at_once(monkeypatch):
    """Else every file of a test is too new for its stamp to be used."""
    monkeypatch.setattr(worktree, "_SETTLING_NANOSECONDS", 0)


@pytest.fixture
def root(gather, tmp_path):
    commit(tmp_path / "repo", FILES | {"out/c.js": ""})
    (tmp_path / "repo/empty/deep").mkdir(parents=True)
    publish_gather(gather(tmp_path / "repo", "import_graph"))
    return tmp_path / "repo"


def confidence(context):
    return context.reverse_lookup("src/a.js").confidence


@pytest.mark.parametrize("change", CHANGES)
def test_every_change_is_seen_at_once(root, change):
    with Context(root, watch=True) as watching:
        assert [confidence(watching) for _ in range(3)] == [Trusted()] * 3
        CHANGES[change](root)
        for context in (Context(root), watching):
            assert change in confidence(context).reason and "codegenie gather" in confidence(context).reason


def test_what_changes_no_fact_is_not_staleness(root):
    context = Context(root)
    write_files(root, {"src/b.js": "other"})
    assert confidence(context).kind == "degraded"
    write_files(root, {"src/b.js": FILES["src/b.js"], "out/new.js": "", "logo.png": "y", "node_modules/a.js": ""})
    assert confidence(context) == Trusted()


def test_an_untouched_repository_is_neither_listed_nor_read_again(root, monkeypatch):
    confidence(Context(root))
    monkeypatch.delattr(worktree, "digest_inside")
    monkeypatch.delattr(worktree.WorkTree, "_list")
    assert confidence(Context(root)) == Trusted()


def test_a_new_gather_is_noticed(root, gather):
    context = Context(root)
    write_files(root, {"src/c.js": "import './a.js'"})
    with pytest.raises(UnknownSubject, match="newer than the last gather"):
        context.reverse_lookup("src/c.js")
    publish_gather(gather(root, "import_graph"))
    assert (context.reverse_lookup("src/a.js").total, confidence(context)) == (2, Trusted())


def test_a_copy_of_the_repository_is_judged_by_itself(root, tmp_path):
    copy = shutil.copytree(root, tmp_path / "copy")
    write_files(copy, {"src/b.js": ""})
    assert (confidence(Context(root)).kind, confidence(Context(copy)).kind) == ("trusted", "degraded")


def test_without_a_run_record_the_working_folder_tells_the_repository(root, gather, monkeypatch, tmp_path):
    folder = gather(root, "import_graph").folder
    monkeypatch.chdir(root / "src")
    assert confidence(Context(folder)) == confidence(Context()) == Trusted()
    monkeypatch.chdir(tmp_path)
    assert "repository was not found" in confidence(Context(folder)).reason


def test_odd_names_and_links_in_a_plain_folder_are_no_change(ask):
    odd = {
        f"{fake_secret('ghp_')}.txt": "",
        "@types/x.js": "",
        "@acme/package.json": "{}",
        "link.js": Link("src/a.js"),
        "away.js": Link("../../x"),
    }
    context = ask(FILES | odd, "import_graph")
    assert confidence(context) == Trusted()
    write_files(context.root, {"@types/x.js": "1"})
    assert "edited @types/x.js" in confidence(context).reason


def test_a_broken_config_degrades_the_answer(root):
    write_files(root, {".codegenie/config.yaml": "exclude: 1"})
    assert "config.yaml" in confidence(Context(root)).reason
