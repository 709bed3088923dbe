import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codegenie.sources.errors import ConfigError
from codegenie.sources.history import history_json, repo_id_from_origin
from codegenie.sources.listing import Entry, list_files
from codegenie.sources.shards import MOST_FILES, cut
from tests.support.repository import Link, as_people_save_it, commit, git, write_files


@pytest.fixture
def root(tmp_path):
    return tmp_path / "a repo"


def paths(root):
    return [entry.path for entry in list_files(root).entries]


def history(root):
    return json.loads(history_json(list_files(root)))


def warnings(root):
    return [(warning["code"], warning["path"]) for warning in history(root)["warnings"]]


@pytest.mark.parametrize("make", [commit, write_files])
def test_git_and_a_walk_obey_the_same_ignore_rules(root, make):
    make(root, {".gitignore": "*.log\n/dist/\n", "sub/.gitignore": "!keep.log\nlocal\n"})
    files = ["a.log", "dist/a", "sub/dist/a", "sub/keep.log", "sub/local/a", "local", "node_modules/x/a.js"]
    write_files(root, dict.fromkeys(files, ""))
    assert paths(root) == [".gitignore", "local", "sub/.gitignore", "sub/dist/a", "sub/keep.log"]


def test_links_are_typed(root, tmp_path):
    write_files(tmp_path, {"elsewhere": ""})
    links = {"in": "d/a", "out": "../elsewhere", "gone": "nowhere", "loop": "loop", "dir": "d", "cfg": ".git/config"}
    commit(root, {"d/a": "", **{name: Link(target) for name, target in links.items()}})
    assert {entry.path: entry.kind for entry in list_files(root).entries} == {
        "cfg": "outside",
        "d/a": "file",
        "dir": "folder_link",
        "gone": "dangling",
        "in": "link",
        "loop": "dangling",
        "out": "outside",
    }


def test_a_tracked_file_is_not_read_through_a_folder_that_became_a_link(root, tmp_path):
    commit(root, {"d/a": ""})
    (root / "d").rename(tmp_path / "moved")
    (root / "d").symlink_to(tmp_path / "moved")
    assert list_files(root).entries == [Entry("d", "outside")]


def test_what_a_gather_or_bazel_writes_is_not_listed(root):
    outputs = [
        ".codegenie/context/x",
        "out/repo-context.yaml",
        "out/schema-version.txt",
        "out/raw/a",
        "MODULE.bazel.lock",
    ]
    commit(root, {"bazel-notes.md": "", "bazel-bin": Link("/"), **dict.fromkeys(outputs, "")})
    assert paths(root) == ["bazel-notes.md"]


def test_the_users_global_excludes_play_no_part(root, tmp_path, monkeypatch):
    commit(root)
    write_files(root, {"draft.ts": ""})
    write_files(tmp_path, {".config/git/ignore": "*.ts\n"})
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_DIR", str(tmp_path))
    assert paths(root) == ["draft.ts"]


def test_configured_paths_are_listed_though_ignored(root):
    config = "exclude: [docs/]\ncoverage_files: [cov, none.info]\n"
    commit(root, {".gitignore": "cov/\n", ".codegenie/config.yaml": config, "cov/lcov.info": "", "docs/a": ""})
    assert paths(root) == [".codegenie/config.yaml", ".gitignore"]
    assert list_files(root).groups["coverage"] == [Entry("cov/lcov.info", "file")]
    assert warnings(root) == [("configured_path_missing", "none.info")]


@pytest.mark.parametrize("saved", as_people_save_it("repo_id: 1.10\nexclude:\n  - größe\nindexes:\n").values())
def test_the_config_reads_the_same_however_it_was_saved(root, saved):
    config = list_files(write_files(root, {".codegenie/config.yaml": saved})).config
    assert (config.repo_id, config.exclude, config.indexes) == ("1.10", ["größe"], [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nexlude: [a]", "config.yaml:2: `exlude` is not a known setting; did you mean `exclude`?"),
        ("exlude:\n", "`exlude` is not a known setting"),
        ("exclude: a", "`exclude` must be a list, but is a string"),
        ("indexes: [{kind: scip, path: ../x, commit: abcdef1}]", "`indexes[0].path`: must be a relative path"),
        ("indexes: [{kind: scip, path: x}]", "`indexes[0]` lacks `commit`"),
        ("indexes: [{kind: scip, path: x, commit: }]", "`indexes[0]` lacks `commit`"),
        ("coverage_files: [out/x]", "leads outside the repository"),
        ("- a", "must be a mapping"),
        ("a: [", "Invalid YAML"),
    ],
)
def test_a_bad_config_is_refused_by_line_and_cause(root, text, message):
    with pytest.raises(ConfigError) as caught:
        list_files(write_files(root, {".codegenie/config.yaml": text, "out": Link("..")}))
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("origin", "repo_id"),
    [
        ("git@example.com:acme/shop.git", "acme/shop"),
        ("https://user:p/w@example.com:8443/group/acme/shop.git/", "acme/shop"),
        ("https://example.com/shop?token=x", "shop"),
        ("ssh://git@example.com:22/acme/shop", "acme/shop"),
        ("https://example.com/org/acme/_git/shop", "acme/shop"),
        ("https://user:secret@example.com", None),
        ("/srv/git/shop.git", "shop"),
        ("file:///srv/shop/.git", "shop"),
    ],
)
def test_repo_id_never_holds_a_credential(origin, repo_id):
    assert repo_id_from_origin(origin) == repo_id


class TestRepositoriesAsTheyCome:
    def test_an_unborn_head(self, root):
        git(write_files(root, {"a": ""}), "init")
        assert (paths(root), history(root)["commit"]) == (["a"], None)

    def test_a_linked_worktree_with_a_detached_head(self, root, tmp_path):
        first = commit(root, {"a": ""})
        commit(root, {"b": ""})
        git(root, "worktree", "add", "--detach", tmp_path / "tree", first)
        assert (paths(tmp_path / "tree"), history(tmp_path / "tree")["commit"]) == (["a"], first)

    def test_a_subfolder_keeps_the_rules_above_it_and_an_ignored_one_is_plain(self, root):
        head = commit(root, {".gitignore": "*.log\nvendor\n", "sub/a": "", "sub/b.log": "", "vendor/c": ""})
        assert (paths(root / "sub"), history(root / "sub")["commit"]) == (["a"], head)
        assert (paths(root / "vendor"), history(root / "vendor")["commit"]) == (["c"], None)

    def test_submodules_are_listed_or_said_to_be_missing(self, root, tmp_path):
        commit(tmp_path / "library", {"lib.ts": ""})
        commit(root)
        git(root, "submodule", "add", tmp_path / "library", "library")
        commit(root)
        assert paths(root) == [".gitmodules", "library/lib.ts"]
        git(tmp_path, "clone", "--depth=1", root.as_uri(), "shallow")
        assert warnings(tmp_path / "shallow") == [("submodule_missing", "library")]

    def test_a_sparse_checkout_says_what_it_lacks(self, root):
        commit(root, {"a/x": "", "b/y": ""})
        git(root, "sparse-checkout", "set", "a")
        assert (paths(root), warnings(root)) == (["a/x"], [("sparse_checkout", ".")])

    def test_a_merge_in_conflict_lists_each_file_once(self, root):
        commit(root, {"a": "0"})
        git(root, "checkout", "-b", "other")
        commit(root, {"a": "1"})
        git(root, "checkout", "main")
        commit(root, {"a": "2"})
        with pytest.raises(Exception, match="exit status 1"):
            git(root, "merge", "other")
        assert paths(root) == ["a"]

    @pytest.mark.parametrize("make", [commit, write_files])
    def test_a_name_that_is_not_utf8_and_a_pipe_stop_nothing(self, root, make):
        make(root, {os.fsdecode(b"caf\xe9.ts"): "", "line\nbreak": ""})
        os.mkfifo(root / "pipe")
        assert (paths(root), warnings(root)) == (["line\nbreak"], [("name_not_utf8", "caf\\xe9.ts")])


def test_a_new_file_changes_one_shard():
    folders = [f"p{n // 9}/d{n}" for n in range(150)]
    entries = [Entry(f"{folder}/f{n}", "file") for size, folder in enumerate(folders) for n in range(size % 48)]
    entries += [Entry(f"flat/f{n}", "file") for n in range(1400)]
    before = dict(cut(entries))
    assert sorted(entry for shard in before.values() for entry in shard) == sorted(entries)
    assert max(map(len, before.values())) <= MOST_FILES
    assert len(before) < 3 * len(entries) / MOST_FILES

    @settings(max_examples=20)
    @given(
        st.sampled_from(sorted({entry.path.rpartition("/")[0] for entry in entries} - {"flat"})),
        st.text("afz0", min_size=1),
    )
    def check(folder, name):
        after = dict(cut([*entries, Entry(f"{folder}/{name}.new", "file")]))
        changed = [shard for name, shard in after.items() if before.get(name) != shard]
        assert len(changed) == 1 or sum(map(len, changed)) == MOST_FILES + 1  # A full shard splits.

    check()


def test_a_blobless_clone_whose_sparse_checkout_skips_the_ignore_file_is_listed(tmp_path):
    commit(tmp_path / "origin", {".gitignore": "*.log\n", "app/a.py": "a", "other/b.py": "b"})
    git(tmp_path / "origin", "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", "--no-checkout", (tmp_path / "origin").as_uri(), "clone")
    git(clone := tmp_path / "clone", "sparse-checkout", "set", "--no-cone", "/app/")
    git(clone, "checkout", "main")
    write_files(clone, {"app/new.py": ""})
    listing = list_files(clone)
    assert [entry.path for entry in listing.entries] == ["app/a.py", "app/new.py"]
    assert [warning["code"] for warning in listing.discovery.warnings] == ["sparse_checkout"]
