import os
import subprocess
import sys

import pytest

from codegenie import sdk
from tests.support.real_tools import fake_tool


@pytest.fixture
def tool(tmp_path):
    return lambda script: sdk.Tool("fake", {"file": fake_tool(tmp_path / "fake", script).location})


def test_a_tool_gets_none_of_the_environment_and_an_empty_home(tool, monkeypatch):
    monkeypatch.setenv("PRIVATE_SETTING", "1")
    output = tool('ls -A "$HOME"; echo "$HOME $PRIVATE_SETTING-$GIVEN $1"').run(["a b;c"], env={"GIVEN": "2"})
    home, rest = output.stdout.decode().split(" ", 1)
    assert (rest, os.path.exists(home)) == ("-2 a b;c\n", False)


def test_a_timeout_is_transient(tool):
    with pytest.raises(sdk.TransientFailure) as failure:
        tool("sleep 600").run([], timeout=0.05)
    assert failure.value.reason == "timeout"


def test_what_a_tool_started_ends_with_it(tool):
    reading, writing = os.pipe()
    with tool("sleep 600 & echo started").started([], stdout=writing) as process:
        process.wait()
    os.close(writing)
    with open(reading) as pipe:
        assert pipe.read() == "started\n"  # The pipe would stay open for as long as `sleep` lived.


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("kill -SEGV $$", "tool_killed"),
        ("exit 137", "tool_killed"),
        ("exec env no-such-interpreter", "tool_unavailable"),
    ],
)
def test_what_may_not_recur_is_transient(tool, script, reason):
    with pytest.raises(sdk.TransientFailure) as failure:
        tool(script).run([])
    assert failure.value.reason == reason


def test_endless_errors_are_cut_and_do_not_block_the_tool(tool):
    output = tool("head -c 9000000 /dev/zero >&2; echo last >&2; exit 3").run([], ok=None)
    assert (output.exit_code, len(output.stderr), output.stderr[-5:]) == (3, 8_000_000, "last\n")


def test_a_result_file_must_exist_and_keep_to_the_limit(tool, tmp_path):
    (tmp_path / "result").write_text("12345")
    assert tool("").read_output(tmp_path / "result", limit=5) == b"12345"
    for name, reason in (("result", "tool_output_too_large"), ("absent", "bad_tool_output")):
        with pytest.raises(sdk.ProbeFailure) as failure:
            tool("").read_output(tmp_path / name, limit=4)
        assert failure.value.reason == reason


def test_importing_the_sdk_does_not_import_the_port():
    code = "import sys; from codegenie import sdk; print({'subprocess', 'codegenie.sdk.tools'} & set(sys.modules))"
    done = subprocess.run(
        [sys.executable, "-c", code], env={"PYTHONPATH": os.pathsep.join(sys.path)}, capture_output=True, check=True
    )
    assert done.stdout == b"set()\n"
