"""Runs the manual's commands as they are written."""

import json
import os
import re
import shlex
import shutil
import subprocess

import pytest

from tests.support.declarations import CHECKOUT
from tests.support.real_runners import conda_package
from tests.support.repository import commit, write_files


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (CHECKOUT / page).read_text())


@pytest.fixture
def shell(cli):
    def run(script, **variables):
        path = f"{conda_package('jq', 'jq')}:{os.environ['PATH']}"
        script = f'codegenie() {{ {shlex.join(cli.command)} "$@"; }}\n{script}'
        environment = cli.environment | {"PATH": path, **variables}
        return subprocess.run(
            ["bash", "-ec", script], cwd=cli.repo, env=environment, capture_output=True, text=True, check=False
        )

    return run


def test_the_first_commands_of_each_guide(cli, shell):
    shutil.copytree(CHECKOUT / "tests/fixtures/monorepo-pnpm", cli.repo, dirs_exist_ok=True)
    commit(cli.repo)
    assert shell("codegenie gather").returncode == 0
    shown = {
        "docs/queries.md": '"kind": "trusted"',
        "docs/guides/give-an-agent-the-facts.md": "mcpServers",
    }
    for page, printed in shown.items():
        done = shell(blocks(page, "sh")[0], CLAUDE_CONFIG_DIR=str(cli.home), XDG_CONFIG_HOME=str(cli.home))
        assert done.returncode == 0 and printed in done.stdout, (page, done)


def test_the_ci_job_runs_the_affected_tests_or_else_all(cli, shell):
    def case(name):
        return f"require('./{name}'); require('node:test')('ran {name}', () => {{}})"

    manifest = json.dumps({"name": "p", "scripts": {"test": "node --test"}})
    files = {"package.json": manifest, "Makefile": "test:\n\t@echo ran all\n", ".gitignore": "package-lock.json\n"}
    write_files(cli.repo, files | {"a.js": "", "b.js": "", "a.test.js": case("a"), "b.test.js": case("b")})
    commit(cli.repo)
    job = blocks("docs/guides/run-only-the-affected-tests.md", "bash")[0]

    def ran_after(changes):
        write_files(cli.repo, changes)
        done = shell(job, BASE="HEAD")
        return done.returncode, set(re.findall(r"ran (\w+)", done.stdout))

    assert ran_after({"a.js": "exports.a = 1"}) == (0, {"a"})
    assert ran_after({"a.js": "throw 1"}) == (1, set())
    assert ran_after({"a.js": "", "src/Unread.scala": "object Unread"}) == (0, {"all"})
