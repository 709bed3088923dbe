import os
import shutil

import pytest

from codegenie.query import Context, Gap, Trusted, UnknownSubject, worktree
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
    "edited src/a.js": lambda root: (
        os.link(root / "src/a.js", root.parent / "a"),
        (root.parent / "a").write_text("1"),
    ),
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


def test_a_change_degrades_only_the_answers_that_it_could_change(ask, tmp_path):
    files = {"CODEOWNERS": "* @all", "Dockerfile": "FROM node", "package.json": '{"name": "a"}', "tool.py": ""}
    commit(tmp_path / "repo", FILES | files | {"README.md": ""})
    context = ask(tmp_path / "repo")
    questions = {
        "owners": lambda: context.owners("src/a.js"),
        "dockerfile": lambda: context.dockerfile("Dockerfile"),
        "producers": lambda: context.producers("a"),
        "js": lambda: context.reverse_lookup("src/a.js"),
        "python": lambda: context.reverse_lookup("tool.py"),
        "tests": lambda: context.tests_exercising("src/a.js"),
    }
    expected = {
        "src/b.js": {"js"},
        "src/c.test.js": {"js", "tests"},
        "tool.py": {"python"},
        "README.md": set(),
        "docs/new.md": set(),
        "CODEOWNERS": {"owners"},
        "Dockerfile": {"dockerfile"},
        "package.json": {"producers", "js", "tests"},
    }
    for path, degraded in expected.items():
        write_files(context.root, {path: "changed"})
        answers = {name: question().confidence for name, question in questions.items()}
        assert {name for name, confidence in answers.items() if confidence != Trusted()} == degraded, path
        assert all([gap.path for gap in answers[name].gaps] == [path] for name in degraded)
        git(context.root, "stash", "--include-untracked")


def test_a_new_commit_degrades_only_the_summary(root):
    git(root, "commit", "--allow-empty", "--message=later")
    assert confidence(Context(root)) == Trusted()
    assert "HEAD moved" in Context(root).summary().confidence.reason


def test_a_repository_that_is_moved_away_and_back(root, gather, tmp_path):
    out = publish_gather(gather(root, "import_graph"), tmp_path / "out")
    context = Context(out)
    assert context.summary().confidence == Trusted()
    root.rename(tmp_path / "away")
    assert "is gone" in context.summary().confidence.reason
    (tmp_path / "away").rename(root)
    assert context.summary().confidence == Context(out).summary().confidence == Trusted()


def test_a_new_file_of_the_users_own_is_a_change(gather, tmp_path):
    home = write_files(tmp_path / "home", {"skills/mine/notes.txt": ""})
    context = Context(publish_gather(gather({"a.js": ""}, folders={"home": home})))
    assert context.constraints().confidence == Trusted()
    write_files(home, {"conventions/new.yaml": "rules: []"})
    assert context.constraints().confidence.gaps == (Gap("added", "@home/conventions/new.yaml"),)
    assert context.reverse_lookup("a.js").confidence == Trusted()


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
