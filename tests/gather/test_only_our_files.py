"""A gather and `clean` remove only what codegenie wrote, and no state of the output folder stops the next gather."""

import os
import re
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

import pytest

from codegenie.bazel.ownership import own_folder
from codegenie.cli.commands import clean
from codegenie.gather.builder import how_it_ended
from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.output_folder import publish
from codegenie.gather.workspace import Workspace, disk_cache_folder
from codegenie.gather.written_files import LIST, files_under
from tests.support.context import Context
from tests.support.declarations import CHECKOUT
from tests.support.repository import Link, write_files

RECORD = "20260101T000000Z-0.json"
PUBLISH = f"""import sys
from pathlib import Path
from codegenie.gather.output_folder import publish
from codegenie.gather.written_files import files_under
for built in sys.argv[2:]:
    publish(Path(sys.argv[1]), files_under(Path(built)), "{RECORD}", b"{{}}", Path(built).with_name("copies.json"))
"""
WITHOUT_PRIVILEGES = ["unshare", "--user", "--map-user=1000", "--map-group=1000"]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEGENIE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONPATH", f"{CHECKOUT / 'tools'}:{CHECKOUT / 'schemas'}")
    return tmp_path / "cache"


@pytest.fixture
def old(gather):
    return gather({"Dockerfile": "FROM a\n"}, "dockerfile")


@pytest.fixture
def new(gather):
    return gather({"package.json": "{}"}, "manifests")


def put(context, out):
    publish(out, files_under(context.folder), RECORD, b"{}", context.folder.with_name("copies.json"))
    return out


@pytest.mark.parametrize("has_list", [True, False], ids=["listed", "of-release-1.0"])
@pytest.mark.parametrize("name", ["raw/data.csv", "raw/sbom.json", "targets/a/notes.md", "notes.md", "raw/link"])
def test_a_users_file_in_a_context_is_refused_and_survives(old, new, tmp_path, name, has_list):
    out = write_files(put(old, tmp_path / "out"), {name: Link(str(tmp_path)) if "link" in name else "mine"})
    if not has_list:
        (out / LIST).unlink()
    with pytest.raises(CommandError, match=name) as raised:
        put(new, out)
    assert raised.value.exit_code == Exit.BAD_ARGUMENTS
    (out / name).unlink()
    assert Context(put(new, out)).files() == new.files()


@pytest.mark.parametrize("name", ["raw/data.csv", "repo-context.yaml", "runs/a.json"])
def test_a_strangers_folder_that_looks_like_a_context_is_refused(new, tmp_path, name):
    out = write_files(tmp_path / "out", {"schema-version.txt": "3\n", name: "mine"})
    with pytest.raises(CommandError, match="not a context"):
        put(new, out)
    assert (out / name).read_text() == "mine"


def test_what_a_user_keeps_under_runs_stays_while_old_records_go(old, new, tmp_path):
    mine = {"runs/0-first.json": "mine", "runs/saved/a.json": "mine"}
    records = {f"runs/20250101T0000{second:02}Z-0.json": "{}" for second in range(60)}
    out = put(new, write_files(put(old, tmp_path / "out"), mine | records))
    assert [(out / name).read_text() for name in mine] == ["mine", "mine"]
    assert len(list(out.glob("runs/202*.json"))) == 50


def test_a_damaged_context_is_replaced(old, tmp_path):
    out = write_files(put(old, tmp_path / "out"), {"raw/envelope.json": "{"})
    assert Context(put(old, out)).files() == old.files()


def publish_in(wrapper, out, *contexts):
    command = [*wrapper, sys.executable, "-c", PUBLISH, out, *(context.folder for context in contexts)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_the_output_folder_may_be_a_mount_point(old, new, tmp_path):
    host, out = write_files(tmp_path / "host", {}), write_files(tmp_path / "in/out", {})
    publish_in(["unshare", "-Urm", "sh", "-c", f'mount --bind {host} {out} && exec "$@"', "sh"], out, old, new)
    assert (Context(host).files(), os.listdir(out.parent)) == (new.files(), ["out"])


@pytest.mark.parametrize("read_only", ["in", "in/out"])
def test_a_read_only_parent_or_context_stops_no_gather(old, new, tmp_path, read_only):
    out = put(old, tmp_path / "in/out")
    subprocess.run(["chmod", *(["-R"] if "out" in read_only else []), "a-w", tmp_path / read_only], check=True)
    publish_in(WITHOUT_PRIVILEGES, out, new, old, new)
    assert (Context(out).files(), os.listdir(out.parent)) == (new.files(), ["out"])


def test_clean_leaves_what_the_cache_folder_held_before_or_was_given_since(cache, tmp_path):
    theirs = ["disk/cas/a", "repositories/contents/a", f"queries/{'0' * 16}", f"workspaces/{'0' * 16}/a"]
    write_files(cache, dict.fromkeys(theirs, "mine"))
    Workspace.of(tmp_path).stand_for(tmp_path)
    write_files(disk_cache_folder(), {"cas/ours": "", "added.txt": "mine"})
    write_files(own_folder("queries"), {"1" * 16: "", "added.sql": "mine"})
    clean.run(Namespace(path=None))
    left = [
        Path(path) for name, path in files_under(cache).items() if not name.startswith("locks/") and "/." not in name
    ]
    assert [path.read_text() for path in left] == ["mine"] * 6


def test_the_workspace_of_a_deleted_folder_goes(tmp_path):
    kept, gone = (write_files(tmp_path / name, {}) for name in ("kept", "gone"))
    for root in (kept, gone):
        Workspace.of(root).stand_for(root)
    gone.rmdir()
    Workspace.delete_orphans()
    assert [workspace.folder for workspace in Workspace.all()] == [Workspace.of(kept).folder]


@pytest.mark.parametrize(
    ("code", "words"), [(-25, "SIGXFSZ.*ulimit -f"), (137, "SIGKILL.*memory"), (1, "exited with 1")]
)
def test_a_signal_that_ends_bazel_is_named_with_its_likely_cause(code, words):
    assert re.search(words, how_it_ended(code))


def test_a_file_that_did_not_change_is_kept_and_one_that_was_tampered_with_is_not(gather, tmp_path):
    before, after = (gather({"Dockerfile": f"FROM {image}\n"}, "dockerfile") for image in "ab")
    out = put(before, tmp_path / "out")
    inodes = {name: os.stat(path).st_ino for name, path in files_under(out).items()}
    kept_alive = (out / "raw/dockerfile.json").open()  # So that its inode is not used again.
    with kept_alive:
        put(after, out)
        assert (out / "raw/inputs.json").stat().st_ino == inodes["raw/inputs.json"]
        assert (out / "raw/dockerfile.json").stat().st_ino != inodes["raw/dockerfile.json"]
    assert Context(out).files() == after.files()

    file = out / "raw/dockerfile.json"
    status = file.stat()
    file.write_bytes(file.read_bytes().replace(b'"b"', b'"c"'))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert Context(out).files() != after.files() == Context(put(after, out)).files()
