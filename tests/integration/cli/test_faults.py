"""After each fault the last good context is whole, and the next gather recovers by itself."""

import itertools
import os
import shutil
import signal
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.support.context import Context
from tests.support.repository import write_files

_serial = itertools.count()


def slow_edit(cli):
    """New content that takes long enough to parse for `paused_parser` to catch it. Returns the edge that it adds."""
    number = next(_serial)
    filler = f"export const a{number} = [{'[1, 2], ' * 15_000}]\n"
    write_files(cli.repo, {"a.ts": f"import './c'\n{filler}"})
    return ("a.ts", "c.ts")


@pytest.fixture
def good(cli):
    write_files(cli.repo, {"a.ts": "import './b'\n", "b.ts": "export {}\n", "c.ts": "export {}\n"})
    return cli.gather().files()


def server_of(cli):
    (pid_file,) = cli.cache.glob("workspaces/*/output/server/server.pid.txt")
    return psutil.Process(int(pid_file.read_text()))


def parsing_process(cli):
    """Waits until the source extractor is at work. It is the first action that an edit reruns, in a worker's child."""
    server = server_of(cli)
    for _ in range(6000):
        for child in server.children(recursive=True):
            try:
                if all("--persistent_worker" in process.cmdline() for process in (child, child.parent())):
                    return child
            except (psutil.Error, AttributeError):
                continue
        time.sleep(0.01)
    raise AssertionError("the extractor never started")


@contextmanager
def paused_parser(cli):
    """Holds the gather at its midpoint, however slow the machine is."""
    parser = parsing_process(cli)
    parser.suspend()
    try:
        yield parser
    finally:
        with suppress(psutil.NoSuchProcess):
            parser.resume()


def start_gather(cli):
    return cli.start("gather", cli.repo, "--out", cli.out)


@pytest.mark.parametrize(("sent", "exit_code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)], ids=["ctrl-c", "kill"])
def test_the_command_is_stopped_mid_gather(cli, good, sent, exit_code):
    edge, gather = slow_edit(cli), start_gather(cli)
    with paused_parser(cli):
        gather.send_signal(sent)
    stderr = gather.communicate()[1]
    assert (gather.returncode, stderr) == (exit_code, "error: interrupted\n" if sent == signal.SIGINT else "")
    assert Context(cli.out).files() == good
    assert cli.gather().edges() == {edge}


@pytest.mark.parametrize("victim", ["server", "worker"])
def test_a_process_of_bazel_is_killed_mid_gather(cli, good, victim):
    edge, gather = slow_edit(cli), start_gather(cli)
    with paused_parser(cli) as parser:
        (server_of(cli) if victim == "server" else parser.parent()).kill()
    stderr = gather.communicate()[1]
    assert (gather.returncode, Context(cli.out).edges()) == (0, {edge}), stderr


def test_a_killed_probe_is_reported_and_not_cached(cli, good):
    edge, gather = slow_edit(cli), start_gather(cli)
    parsing_process(cli).kill()
    assert "import_graph has no result (killed)" in gather.communicate()[1]
    assert (gather.returncode, Context(cli.out).yaml["gather_status"]) == (0, "partial")
    assert cli.gather().edges() == {edge}


def test_files_change_during_a_gather(cli, good):
    edge = slow_edit(cli)
    before, gather = (cli.repo / "a.ts").read_text(), start_gather(cli)
    with paused_parser(cli):
        write_files(cli.repo, {"a.ts": "export {}\n"})
        (cli.repo / "b.ts").unlink()
    stderr = gather.communicate()[1]
    assert gather.returncode == 0, stderr
    assert cli.gather().edges() == set()
    write_files(cli.repo, {"a.ts": before, "b.ts": "export {}\n"})
    assert cli.gather().edges() == {edge}, "what was read halfway through a change was cached"


def test_two_gathers_at_once_take_turns_and_a_reader_always_sees_a_whole_context(cli, good):
    edge, answers, done = slow_edit(cli), [], threading.Event()

    def ask():
        while not done.is_set():
            answers.append(cli.run("query", "reverse-lookup", "b.ts", "--context", cli.out).returncode)

    reader = threading.Thread(target=ask)
    reader.start()
    try:
        gathers = [start_gather(cli)]
        with paused_parser(cli):
            gathers.append(start_gather(cli))
            assert "Waiting for another gather" in gathers[1].stderr.readline()
        for gather in gathers:
            gather.communicate()
    finally:
        done.set()
        reader.join()
    assert ([gather.returncode for gather in gathers], set(answers)) == ([0, 0], {0})
    assert (Context(cli.out).edges(), len(list(cli.out.glob("runs/*.json")))) == ({edge}, 3)


def test_damaged_cache_entries_are_made_again(cli, good):
    write_files(cli.repo, {"a.ts": "import './b'\nimport 'damaged'\n"})
    expected = cli.gather().files()
    write_files(cli.repo, {"a.ts": "export {}\n"})
    cli.gather()
    for entry in (cli.cache / "disk/cas").rglob("*"):
        if entry.is_file() and b'"damaged"' in entry.read_bytes():
            entry.chmod(0o600)
            entry.write_bytes(entry.read_bytes().replace(b'"damaged"', b'"DAMAGED"'))
    write_files(cli.repo, {"a.ts": "import './b'\nimport 'damaged'\n"})
    assert cli.gather().files() == expected


@pytest.mark.parametrize(
    ("mount", "cause"),
    [
        ("mount -o remount,ro", "Read-only file system"),
        ("head -c 9999999 /dev/zero 2>/dev/null >filler; :", "No space left on device"),
    ],
    ids=["read-only", "full"],
)
def test_the_output_folder_cannot_be_written(cli, good, tmp_path, mount, cause):
    write_files(cli.repo, {"a.ts": "export {}\n"})
    disk = write_files(tmp_path / "disk", {})
    # A small file system in a mount namespace of the test's own, which holds the last good context.
    script = f"""
        mount -t tmpfs -o size=1m none "$1" && cp -r "$2" "$1/out" && cd "$1" && {mount} "$1"
        out=$1/out saved=$3; shift 3; cd /; "$@" --out "$out"; code=$?; cp -r "$out" "$saved"; exit $code
    """
    command = [
        "unshare",
        "-Urm",
        "sh",
        "-c",
        script,
        "sh",
        disk,
        cli.out,
        tmp_path / "saved",
        *cli.command,
        "gather",
        cli.repo,
    ]
    done = subprocess.run(command, env=cli.environment, capture_output=True, text=True, check=False)
    assert (done.returncode, cause in done.stderr) == (3, True), done.stderr
    assert Context(tmp_path / "saved").files() == good


def test_a_read_only_checkout_with_spaces_in_its_path_under_the_c_locale_then_clean(cli, tmp_path):
    root = write_files(tmp_path / "my größe repo", {"ä.ts": "import './b'\n", "b.ts": ""})
    root.chmod(0o555)
    done = cli.run("gather", root, "--out", cli.out, LC_ALL="C", LANG="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert (done.returncode, Context(cli.out).edges()) == (0, {("ä.ts", "b.ts")}), done.stderr
    assert sorted(os.listdir(root)) == ["b.ts", "ä.ts"]

    workspaces = set(cli.cache.glob("workspaces/*"))
    assert cli.run("clean", root).returncode == 0
    assert len(workspaces - set(cli.cache.glob("workspaces/*"))) == 1
    assert not any(
        str(folder) in " ".join(process.info["cmdline"] or [])
        for folder in workspaces
        if not folder.exists()
        for process in psutil.process_iter(["cmdline"])
    )
    shutil.rmtree(root, ignore_errors=True)
