"""The README's commands, and both ways to install, from a fresh clone and as a user who is not root."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import yaml

from codegenie.bazel.ownership import MARK
from tests.support.consumer import QUICK_JVM
from tests.support.context import Context
from tests.support.declarations import CHECKOUT
from tests.support.ordinary_user import OrdinaryUser
from tests.support.real_runners import actionlint
from tests.support.repository import commit, git, write_files


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=900, check=False)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def user():
    """Only their owner may enter pytest's folders, so this has its own."""
    with tempfile.TemporaryDirectory(prefix="codegenie-user-") as base:
        yield OrdinaryUser(Path(base))


@pytest.fixture(scope="module")
def clone(user):
    """Has the working tree's changes too."""
    folder = user.base / "rules_codegenie"
    names = git(CHECKOUT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    for name in filter(lambda name: (CHECKOUT / name).is_file(), names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(CHECKOUT / name, folder / name)
    commit(folder)
    return user.give(folder)


def test_the_launcher_installs_bazel_describes_the_project_and_runs_its_tests(user, clone):
    def bazel(*arguments):
        return user.run("tools/bazel", *arguments, cwd=clone)

    # To save time, the wheels are unpacked where the installed command will look for them.
    repositories = user.home / ".cache/codegenie/repositories"
    settings = f"startup {' '.join(QUICK_JVM)}\ncommon --repo_contents_cache={repositories}/contents\n"
    user.give(write_files(user.home, {".bazelrc": settings, f"{repositories.relative_to(user.home)}/{MARK}": ""}))
    try:
        assert "bazel 9.0.0" in bazel("--version")
        bazel("build", "//:repo_context")
        context = Context(clone / "bazel-bin/repo_context")
        assert (context.yaml["gather_status"], context.yaml["language_stack"]["primary"]) == ("complete", "python")
        assert ("tools/codegenie/cli/main.py", "tools/codegenie/gather/errors.py") in context.edges()
        second = bazel("build", "//:repo_context")
        assert re.search(r"INFO: 1 process: (\d+ action cache hit, )?1 internal\.", second), second
        # The unit tests have run already. All suites have the same files and wheels, and these two need the most.
        assert "2 tests pass" in bazel("test", "//tests:probes_test", "//tests:query_test", "--test_arg=--collect-only")
        assert "1 test passes" in bazel("test", "//tests:schemas_test")
    finally:
        user.run("tools/bazel", "shutdown", cwd=clone, check=False)


def test_the_launcher_serves_as_bazelisks_wrapper_or_says_what_to_install(tmp_path):
    chosen = write_files(tmp_path, {"chosen": '#!/bin/sh\necho "called with $*"\n'}) / "chosen"
    chosen.chmod(0o755)
    launcher, bare = (
        [sys.executable, CHECKOUT / "tools/bazel", "build", "//:x"],
        {"HOME": str(tmp_path), "PATH": str(tmp_path)},
    )
    assert run(*launcher, cwd=tmp_path, env=bare | {"BAZEL_REAL": str(chosen)}) == "called with build //:x\n"
    done = subprocess.run(launcher, env=bare, capture_output=True, text=True, check=False)
    assert (done.returncode, "hint: install bazelisk or Bazel on PATH, or micromamba" in done.stderr) == (1, True)


@pytest.fixture(scope="module")
def programs(user):
    """The `bin` folder of the user's virtual environment."""
    user.run(user.python, "-m", "venv", "venv", cwd=user.base)
    yield (folder := user.base / "venv/bin")
    if (folder / "codegenie").exists():
        user.run(folder / "codegenie", "shutdown", cwd=user.base)


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_codegenie_gathers_and_answers(user, clone, programs, route):
    source = f"git+{clone.as_uri()}"
    if route == "wheel":
        run(sys.executable, "-B", "-m", "hatchling", "build", "--target=wheel", f"--directory={user.base}", cwd=clone)
        (source,) = user.base.glob("*.whl")
    user.run(programs / "pip", "uninstall", "--yes", "codegenie", cwd=user.base)
    assert not (programs / "codegenie").exists(), "each route must bring its own"
    user.run(programs / "pip", "install", "--quiet", "--no-compile", source, cwd=user.base)

    files = {"a.ts": f"import './{route}'\n", f"{route}.ts": "export function run() {}\n"}
    repository = user.give(write_files(user.base / "shop", files))
    user.run("git", "init", "--quiet", cwd=repository)

    def codegenie(*arguments):
        return user.run(programs / "codegenie", *arguments, cwd=repository)

    codegenie("setup", "cursor")
    assert str(programs) in (user.home / ".cursor/mcp.json").read_text()
    assert "a.ts" in codegenie("query", "blast-radius", f"{route}.ts", "--refresh")
    answer = json.loads(codegenie("query", "outline", f"{route}.ts", "--json"))
    assert ([found["name"] for found in answer["results"]], answer["confidence"]) == (["run"], {"kind": "trusted"})


def test_actionlint_accepts_the_github_workflows_and_action(tmp_path):
    # actionlint reads only workflows, so the composite action's steps are also put into one.
    action = yaml.safe_load((CHECKOUT / "tools/ci/github/action.yml").read_text())
    on = {"workflow_call": {"inputs": {name: {"type": "string"} for name in action["inputs"]}}}
    jobs = {
        "inlined": {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]},
        "calling": {"runs-on": "ubuntu-latest", "steps": [{"uses": "./action", "with": {"base": "HEAD"}}]},
    }
    files = {
        ".git/HEAD": "",
        "action/action.yml": yaml.safe_dump(action),
        ".github/workflows/a.yml": yaml.safe_dump({"on": on, "jobs": jobs}),
    }
    write_files(tmp_path, files)
    workflows = [CHECKOUT / "docs/ci/github-actions.yml", CHECKOUT / ".github/workflows/registry.yml"]
    assert run(actionlint(), *workflows, cwd=tmp_path) == ""
    assert run(actionlint(), cwd=tmp_path) == ""
