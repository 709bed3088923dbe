import json
import os
import subprocess
import sys

import pytest

from codegenie.cli.main import parse_arguments
from codegenie.gather.errors import CommandError
from codegenie.query.verbs import VERBS
from tests.support.declarations import CHECKOUT
from tests.support.repository import write_files
from tests.support.shop import FILES

ROUND = "libs/money/src/round.js"
QUESTIONS = {
    "summary": ([], "Shell-form entrypoint"),
    "reverse-lookup": ([ROUND, "--depth", "2"], "apps/till/src/charge.js"),
    "tests-exercising": (["round"], "charge.test.js"),
    "symbols": (["round"], "libs/money/src/round.js"),
    "outline": (["libs/money/src/round.js"], "round"),
    "routes": ([], "/charge"),
    "refs": (["round"], "charge.js"),
    "callers": (["round"], "charge.js:charge"),
    "traverse-call-graph": (["charge", "--direction", "callers"], "main.js:serve"),
    "consumers": (["money"], "apps/till"),
    "producers": (["till"], "libs/money"),
    "targets": (["tools/lint.sh"], "//:lint"),
    "owners": ([ROUND, "--depth", "1"], "@shop/core"),
    "blast-radius": ([ROUND, "AGENTS.md"], "ship.yml#till"),
    "validation-plan": ([ROUND], "docker build"),
    "checks": ([ROUND, "--event", "push"], "ship.yml#till"),
    "artifacts": ([ROUND], "apps/till/Dockerfile"),
    "companions": ([ROUND], ""),
    "reviewers": ([ROUND], "@shop/core"),
    "dependency": (["lodash"], "apps/till"),
    "vulnerabilities": ([], ""),
    "sbom": ([], "pkg:npm/lodash"),
    "image-check": (["till", "--base", "scratch"], "apk"),
    "constraints": (["apps/till", "--task", "distroless_migration"], "till-shell"),
    "overview": ([], "apps/till/src/main.js"),
    "operations": (["till"], "docs/runbooks/till.md"),
    "policy": ([], "node:20-alpine"),
    "dockerfile": (["till"], "apk add"),
    "runtime-requirements": (["till"], "imagemagick"),
    "docs": (["whole", "cents"], "AGENTS.md"),
    "document": (["slim"], "Use the exec form."),
    "find-sinks": ([], "CWE-78"),
    "track-taint": (["serve"], "main.js:5"),
    "bundle": ([str(CHECKOUT / "docs/tccm/distroless-migration.yaml")], "distroless-node"),
}


@pytest.fixture
def query(capsys):
    def run(*arguments):
        options = parse_arguments(["query", *map(str, arguments)])
        assert options.run(options) == 0
        return capsys.readouterr()

    return run


def test_every_verb_answers_as_text_and_as_json(shop, query, monkeypatch):
    assert QUESTIONS.keys() == set(VERBS)
    monkeypatch.chdir(shop.root)
    for verb, (arguments, expected) in QUESTIONS.items():
        as_json = query(verb, *arguments, "--json").out
        assert expected in query(verb, *arguments).out and expected in as_json, verb
        assert list(json.loads(as_json))[:4] == ["results", "total", "truncated", "confidence"]
    assert query("blast-radius", ROUND, "--mermaid").out.startswith("flowchart LR\n")
    assert query("blast-radius", ROUND, "--markdown").out.startswith("## Blast radius\n")


@pytest.mark.parametrize("kept", [(), (".js",), (".js", "package.json")])
def test_every_verb_copes_with_probes_that_could_read_nothing(ask, query, monkeypatch, kept):
    broken = ask({path: text if path.endswith(kept) else b"\0\1{\0\0\0" for path, text in FILES.items()})
    monkeypatch.chdir(broken.root)
    assert json.loads(query("blast-radius", ROUND, "--json").out)["confidence"]["kind"] == "degraded"
    for verb, (arguments, _) in QUESTIONS.items():
        try:
            query(verb, *arguments)
        except CommandError as error:
            assert "raw/" not in error.message, verb


def test_the_terminal_gets_a_table_and_remarks_go_to_stderr(ask, query, monkeypatch):
    root = ask({"src/a.js": "", "src/b\x1b.js": "import './a.js'", "src/c.js": "import './a.js'"}, "import_graph").root
    write_files(root, {"src/c.js": ""})
    monkeypatch.chdir(root / "src")
    printed = query("reverse-lookup", "a.js", "--limit", "1")
    assert printed.out.split() == ["FILE", "DEPTH", "VIA", "src/b\\x1b.js:1", "1", "src/a.js"]
    assert printed.err.splitlines() == [
        "Showing 1 of 2; --limit 0 shows all.",
        "degraded: changed since the gather (edited src/c.js): run `codegenie gather` to refresh",
    ]


def test_exit_codes(ask, query, tmp_path, monkeypatch):
    root = ask({"a.js": ""}, "import_graph").root
    monkeypatch.chdir(tmp_path)
    cases = [
        (3, ["summary"]),
        (3, ["summary", "--context", "absent"]),
        (2, ["--context", root, "reverse-lookup", "b.js"]),
        (2, ["blast-radius", "--context", root]),
        (2, ["blast-radius", "--since", "main", "--context", root]),
        (2, ["bundle", "absent.yaml", "--context", root]),
        (2, ["summary", "--target", "a", "--context", root]),
    ]
    for exit_code, arguments in cases:
        with pytest.raises(CommandError) as error:
            query(*arguments)
        assert error.value.exit_code == exit_code, arguments


def test_common_questions_load_no_heavy_library(shop, monkeypatch):
    monkeypatch.setattr("codegenie.query.worktree._SETTLING_NANOSECONDS", 0)
    shop.summary()
    questions = [["query", verb, *QUESTIONS[verb][0]] for verb in list(QUESTIONS)[:11]]
    script = (
        "from codegenie.query import worktree; worktree._SETTLING_NANOSECONDS = 0;"
        f"import sys; from codegenie.cli.main import main; assert not any(map(main, {questions}));"
        "print({'pydantic', 'yaml', 'networkx', 'tree_sitter', 'mcp'} & sys.modules.keys())"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=shop.root, env=environment, capture_output=True, text=True, check=True
    )
    assert done.stdout.splitlines()[-1] == "set()"
