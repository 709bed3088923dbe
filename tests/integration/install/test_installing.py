"""The README's commands, and both ways to install, from a fresh clone."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from tests.support.consumer import QUICK_JVM
from tests.support.context import Context
from tests.support.declarations import CHECKOUT
from tests.support.real_runners import actionlint, pip_install
from tests.support.repository import commit, git, write_files


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=900, check=False)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """Has the working tree's changes too."""
    folder = tmp_path_factory.mktemp("clone") / "rules_codegenie"
    names = git(CHECKOUT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    for name in filter(lambda name: (CHECKOUT / name).is_file(), names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(CHECKOUT / name, folder / name)
    commit(folder)
    return folder


def test_the_launcher_installs_bazel_describes_the_project_and_runs_its_tests(clone, tmp_path):
    python = os.path.dirname(sys.executable)  # A version manager's shim would need the real HOME.
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("CODEGENIE_", "XDG_"))}
    environment |= {"HOME": str(tmp_path), "PATH": f"{python}:{os.environ['PATH']}"}
    write_files(tmp_path, {".bazelrc": f"startup {' '.join(QUICK_JVM)}\n"})
    try:
        assert "bazel 9.0.0" in run("tools/bazel", "--version", cwd=clone, env=environment)
        run("tools/bazel", "build", "//:repo_context", cwd=clone, env=environment)
        context = Context(clone / "bazel-bin/repo_context")
        assert (context.yaml["gather_status"], context.yaml["language_stack"]["primary"]) == ("complete", "python")
        assert ("tools/codegenie/cli/main.py", "tools/codegenie/gather/errors.py") in context.edges()
        second = run("tools/bazel", "build", "//:repo_context", cwd=clone, env=environment)
        assert re.search(r"INFO: 1 process: (\d+ action cache hit, )?1 internal\.", second), second
        # The unit tests have run already. All suites have the same files and wheels, and these two need the most.
        suites = ["//tests:probes_test", "//tests:query_test"]
        collected = run("tools/bazel", "test", *suites, "--test_arg=--collect-only", cwd=clone, env=environment)
        assert "2 tests pass" in collected
        assert "1 test passes" in run("tools/bazel", "test", "//tests:schemas_test", cwd=clone, env=environment)
    finally:
        subprocess.run(["tools/bazel", "shutdown"], cwd=clone, env=environment, check=False)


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
def venv(tmp_path_factory):
    return tmp_path_factory.mktemp("installed") / "venv"


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_codegenie_gathers_and_answers(clone, cli, venv, tmp_path, route):
    source = f"git+{clone.as_uri()}"
    if route == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={tmp_path}", cwd=clone)
        (source,) = tmp_path.glob("*.whl")
    pip_install(venv, source)

    write_files(cli.repo, {"a.ts": f"import './{route}'\n", f"{route}.ts": "export function run() {}\n"})
    codegenie, environment = venv / "bin/codegenie", cli.environment | {"PYTHONPATH": ""}
    run(codegenie, "gather", cwd=cli.repo, env=environment)

    def ask(*question):
        return json.loads(run(codegenie, "query", *question, "--json", cwd=cli.repo, env=environment))

    answer = ask("reverse-lookup", f"{route}.ts")
    assert ([found["file"] for found in answer["results"]], answer["confidence"]) == (["a.ts"], {"kind": "trusted"})
    assert [found["name"] for found in ask("outline", f"{route}.ts")["results"]] == ["run"]
    run(sys.executable, "-m", "pip", "--python", venv / "bin/python", "uninstall", "--yes", "codegenie", cwd=tmp_path)
    assert not codegenie.exists(), "the next route must bring its own"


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
