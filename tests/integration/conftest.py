"""Fixtures for tests that run the real Bazel. Each kind shares one warm server, which is stopped at the end."""

import os
import signal

import pytest

from codegenie.bazel.install import find_or_install_bazel
from codegenie.toolbox.catalog import tools_folder
from tests.support.command_line import CommandLine

# A shell's background job ignores Ctrl-C, and so would every program that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def bazel():
    return find_or_install_bazel()


@pytest.fixture(scope="session")
def session_cli(tmp_path_factory, bazel):
    base = tmp_path_factory.mktemp("cli")
    command_line = CommandLine(
        base, {**os.environ, "CODEGENIE_BAZEL": str(bazel.executable), "CODEGENIE_TOOLS": str(tools_folder())}
    )
    command_line.share_wheels()
    yield command_line
    command_line.run("shutdown")


@pytest.fixture
def cli(session_cli):
    """The `codegenie` command, with an empty `repo` folder at the same path for every test."""
    return session_cli.start_afresh()
