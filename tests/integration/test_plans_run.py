"""Runs each plan's test commands with the real runner. Every test leaves a mark, which shows whether it ran."""

import json
import os
import subprocess
import sys

import pytest

from codegenie.query import Context
from tests.support.publishing import publish_gather
from tests.support.real_runners import conda_package, javascript_runners


@pytest.fixture
def tests_run(gather, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEGENIE_HOME", str(tmp_path / "home"))

    def run(files, changed, programs=(), node_modules=None):
        gathered, marks = gather(files), tmp_path / "marks"
        marks.mkdir()
        with monkeypatch.context() as patched:
            patched.setenv("CODEGENIE_CACHE", str(tmp_path / "cache"))
            plan = Context(publish_gather(gathered)).validation_plan(changed)
        assert plan.confidence.kind == "trusted", plan.confidence
        if node_modules:
            (gathered.root / "node_modules").symlink_to(node_modules)
        path = os.pathsep.join(map(str, [*programs, os.path.dirname(sys.executable), os.environ["PATH"]]))
        environment = os.environ | {"MARKS": str(marks), "PATH": path, "PYTHONPATH": "", "CGO_ENABLED": "0"}
        for step in (step for step in plan.results if step.purpose == "test"):
            done = subprocess.run(
                step.command,
                shell=True,
                cwd=gathered.root / step.folder,
                env=environment,
                capture_output=True,
                text=True,
                timeout=120,
                check=False,
            )
            assert done.returncode == 0, (step.command, done.stdout, done.stderr)
        return sorted(os.listdir(marks))

    return run


def test_pytest_in_a_flat_layout_with_a_marker_that_is_deselected(tests_run):
    def case(name, module):
        return f"import os, pytest, {module}\n@pytest.mark.slow\ndef test_it():\n    open(os.environ['MARKS'] + '/{name}', 'w')\n"

    files = {
        "pyproject.toml": "[project]\nname = 'p'\n[tool.pytest.ini_options]\naddopts = ['-m', 'not slow']\nmarkers = ['slow']\n",
        **dict.fromkeys(["changed.py", "other.py"], ""),
        "tests/test_a.py": case("a", "changed"),
        "tests/test_b.py": case("b", "other"),
    }
    assert tests_run(files, "changed.py") == ["a"]


@pytest.mark.parametrize(
    "script",
    [
        "MODE=test jest --watchAll unit",
        "MODE=test jest",
        "MODE=test vitest --globals",
        "MODE=test vitest watch --globals unit",
    ],
)
def test_jest_and_vitest_with_scripts_that_watch_filter_and_export(tests_run, script):
    def case(name, module):
        mark = f"require('fs').writeFileSync(`${{process.env.MARKS}}/{name}-${{process.env.MODE}}`, '')"
        return f"test('it', () => {{ require('../{module}.cjs'); {mark} }})\n"

    runner = "jest" if "jest" in script else "vitest"
    files = {
        "package.json": json.dumps({"name": "p", "scripts": {"test": script}, "devDependencies": {runner: "*"}}),
        **dict.fromkeys(["changed.cjs", "other.cjs"], ""),
        "unit/a.test.js": case("a", "changed"),
        "unit/b.test.js": case("b", "other"),
        "wide/[id].test.js": case("c", "changed"),
    }
    assert tests_run(files, "changed.cjs", node_modules=javascript_runners()) == [
        "a-test",
        "c-test",
    ]


def test_go_with_build_tags_and_a_module_outside_the_workspace(tests_run):
    def case(package, name, header=""):
        body = f'os.WriteFile(os.Getenv("MARKS")+"/{name}", nil, 0o600)'
        return (
            f'{header}package {package}\n\nimport (\n"os"\n"testing"\n)\n\nfunc Test{name}(t *testing.T) {{ {body} }}\n'
        )

    files = {
        "go.work": "go 1.22\n\nuse ./listed\n",
        "listed/go.mod": "module example.com/listed\n\ngo 1.22\n",
        "m/go.mod": "module example.com/m\n\ngo 1.22\n",
        "m/a/a.go": "package a\n",
        "m/a/a_test.go": case("a", "Plain"),
        "m/a/db_test.go": case("a", "Tagged", "//go:build postgres && !windows\n\n"),
        "m/b/b_test.go": case("b", "Other"),
    }
    assert tests_run(files, "m/a/a.go", [conda_package("go-nocgo", "go")]) == ["Plain", "Tagged"]


def test_cargo_with_required_features(tests_run):
    def case(name):
        return f'#[test]\nfn it() {{ std::fs::write(std::env::var("MARKS").unwrap() + "/{name}", "").unwrap() }}\n'

    files = {
        "Cargo.toml": "[workspace]\nmembers = ['a', 'b']\n",
        "a/Cargo.toml": "[package]\nname = 'a'\nedition = '2021'\n[features]\nx = []\ny = []\n[[test]]\nname = 'needs'\nrequired-features = ['x']\n",
        "a/src/lib.rs": case("inline"),
        "a/tests/needs.rs": case("required"),
        "a/tests/gated.rs": '#![cfg(feature = "y")]\n' + case("gated"),
        "b/Cargo.toml": "[package]\nname = 'b'\nversion = '0.1.0'\n",
        "b/src/lib.rs": case("other"),
    }
    assert tests_run(files, "a/src/lib.rs", [conda_package("rust", "cargo")]) == ["gated", "inline", "required"]
