import json

import pytest

from codegenie.query import Trusted
from codegenie.query.impact.path_patterns import admits, docker_matches
from codegenie_schemas.conditions import Paths
from tests.support.repository import as_people_save_it

FILES = dict.fromkeys(["web/a.ts", "web/deep/b.ts", "docs/a.md"], "")
EVENTS = ("pull_request", "push", "tag")


def started(context, file, event="pull_request"):
    """The names, with `?` after one that is only kept."""
    answer = context.checks(file, event=event)
    assert answer.confidence == Trusted()
    return " ".join(
        found.name.rpartition("#")[2] + ("?" if "kept" in found.via[-1] else "") for found in answer.results
    )


def workflow(on, **jobs):
    return json.dumps({"on": on, "jobs": {name: {"steps": [{"run": "./x"}]} | job for name, job in jobs.items()}})


@pytest.mark.parametrize(
    ("dialect", "pattern", "matching", "others"),
    [
        ("github", "*.jsx?", "a.js a.jsx", "a.jsxx w/a.js"),
        ("github", "v[0-9]+/**", "v1/a v12/b/c", "v/a va/a"),
        ("github", "**/README.md", "README.md a/b/README.md", "aREADME.md"),
        ("github", "**.js", "a.js a/b.js", "a.json"),
        ("github", "docs", "docs", "docs/a"),
        ("github", "{a,b}.js", "{a,b}.js", "a.js"),
        ("gitlab", "web/**", "web/a", "web/b/c"),
        ("gitlab", "web/**/*.{js,ts}", "web/a.js web/b/.c.ts", "web/a.css"),
        ("docker", "**.md", "a.md b/c.md", "a.mdx"),
        ("docker", "*.{md,txt}", "a.{md,txt}", "a.md"),
        ("docker", "*/tmp?", "a/tmp1 a/tmp1/b", "tmp1 a/b/tmp1"),
    ],
)
def test_each_tool_has_patterns_of_its_own(dialect, pattern, matching, others):
    def holds(path):
        return docker_matches(pattern, path) if dialect == "docker" else admits(Paths(dialect, [pattern]), path)

    assert list(filter(holds, f"{matching} {others}".split())) == matching.split()


def test_githubs_events_and_conditions(ask):
    triggers = {
        "any": ["push", "pull_request"],
        "tags": {"push": {"tags": ["**"], "paths": ["none"]}},
        "main": {"push": {"branches": ["main"]}, "pull_request": {"branches": ["main"]}},
        "closed": {"pull_request": {"types": ["closed"]}},
        "cron": {"schedule": [{"cron": "0 0 * * *"}]},
        "prose": {"pull_request": {"paths": ["**", "!web/**"]}},
    }
    conditions = {
        "not_pr": {"if": "github.event_name != 'pull_request'"},
        "after": {"needs": "not_pr"},
        "anyway": {"needs": "not_pr", "if": "${{ always() }}"},
        "release": {"if": "startsWith(github.ref, 'refs/tags/')"},
        "on_main": {"if": "github.ref == 'refs/heads/main'"},
        "by_hand": {"if": "inputs.force"},
        "listed": {"if": """contains(fromJSON('["push"]'), github.event_name)"""},
        "odd": {"if": "vars.X == (("},
    }
    files = {f".github/workflows/{name}.yml": workflow(on, **{name: {}}) for name, on in triggers.items()}
    context = ask(
        FILES | files | {".github/workflows/z.yml": workflow(triggers["any"], **conditions)}, "delivery_graph"
    )
    assert [started(context, "web/a.ts", event) for event in EVENTS] == [
        "any main anyway odd?",
        "any main? not_pr after anyway on_main? listed odd?",
        "any tags not_pr after anyway release listed odd?",
    ]
    assert "prose" in started(context, "docs/a.md")


def test_jobs_behind_a_step_that_filters_paths(ask):
    steps = [
        {"id": "d", "uses": "dorny/paths-filter@v3", "with": {"filters": ".github/filters.yml"}},
        {"id": "t", "uses": "tj-actions/changed-files@v45", "with": {"files": "web/**\n!web/deep/**"}},
    ]
    outputs = {
        name: f"${{{{ steps.{output} }}}}"
        for name, output in {"web": "d.outputs.web", "top": "t.outputs.any_changed"}.items()
    }
    jobs = {
        "f": {"steps": steps, "outputs": outputs},
        "web": {"needs": "f", "if": "needs.f.result == 'success' && needs.f.outputs.web == 'true'"},
        "top": {"needs": "f", "if": "fromJSON(needs.f.outputs.top)"},
        "rest": {"needs": "f", "if": "needs.f.outputs.web != 'true'"},
    }
    later = json.dumps({"on": {"workflow_run": {"workflows": [".github/workflows/a.yml"]}}, "jobs": {"later": {}}})
    files = {".github/filters.yml": "shared: &s ['web/**']\nweb: [*s]\n", ".github/workflows/b.yml": later}
    context = ask(FILES | files | {".github/workflows/a.yml": workflow("pull_request", **jobs)}, "delivery_graph")
    assert [started(context, file) for file in FILES] == ["f web top later", "f web later", "f rest later"]


def test_gitlabs_rules_and_policies(ask):
    pipeline = """
variables: {DIR: web, SLOW: "no"}
.paths: {changes: ["$DIR/*"]}
plain: {script: x}
request: {script: x, rules: [{if: $CI_PIPELINE_SOURCE == "merge_request_event", changes: !reference [.paths, changes]}]}
ordered: {script: x, rules: [{changes: ["docs/**/*"], when: never}, {if: $CI_COMMIT_TAG == null}]}
main: {script: x, rules: [{if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH}]}
slow: {script: x, rules: [{if: $SLOW == "yes"}]}
tags: {script: x, only: [tags]}
not_tags: {script: x, except: [tags], when: manual}
parent: {trigger: {include: ci/child.yml}, rules: [{changes: ["docs/*"], if: $CI_COMMIT_BRANCH}]}
"""
    context = ask(FILES | {".gitlab-ci.yml": pipeline, "ci/child.yml": "child: {script: x}"}, "delivery_graph")
    assert [started(context, "web/a.ts", event) for event in EVENTS] == [
        "plain request ordered not_tags?",
        "plain ordered main? not_tags?",
        "plain tags",
    ]
    assert started(context, "docs/a.md") == "plain not_tags? parent child"


def test_what_is_not_read_is_a_gap(ask):
    context = ask(
        FILES | {".gitlab-ci.yml": "include: [{template: A.yml}]\na: {script: x}", ".travis.yml": ""}, "delivery_graph"
    )
    assert [gap.code for gap in context.checks("docs/a.md").confidence.gaps] == ["remote_include", "provider_not_read"]


def test_hooks(ask):
    config = """
exclude: ^web/deep/
repos:
  - repo: https://example.com/hooks
    hooks: [{id: ruff}, {id: trailing-whitespace}, {id: invented}, {id: slow, stages: [manual]}]
  - repo: local
    hooks:
      - {id: typed, entry: x, types_or: [ts, tsx]}
      - {id: verbose, entry: x, files: "(?x) ^( docs/ (?!skip) )"}
      - {id: always, entry: x, always_run: true, files: none}
"""
    for saved in (config, as_people_save_it(config)["utf-16"]):
        context = ask(FILES | {".pre-commit-config.yaml": saved}, "delivery_graph")
        assert [started(context, file) for file in FILES] == [
            "trailing-whitespace invented typed always",
            "always",
            "trailing-whitespace invented verbose always",
        ]


def test_artifacts(ask):
    release = {
        "image": {"steps": [{"run": "make push"}]},
        "chart": {"steps": [{"run": "helm package chart && helm push c.tgz oci://example.com"}]},
        "npm": {"steps": [{"run": "npm publish", "working-directory": "web"}]},
        "binary": {"steps": [{"uses": "goreleaser/goreleaser-action@v6"}]},
        "site": {"steps": [{"run": "mkdocs gh-deploy"}]},
    }
    files = {
        ".github/workflows/r.yml": workflow({"push": {"tags": ["v*"]}}, **release),
        "Makefile": "IMAGE ?= example.com/a/b\nbuild:\n\t@docker build -t $(IMAGE) .\npush: build\n\tdocker push $(IMAGE)\n",
        "Dockerfile": "FROM golang\nCOPY *.go docs/a.md ./\n",
        "go.mod": "module example.com/b\n",
        "main.go": "package main\n",
        "web/package.json": '{"name": "web"}',
        "chart/Chart.yaml": "{name: shop, version: 1.0.0}",
    }
    context = ask(FILES | files)
    every = context.artifacts()
    assert {found.kind: found.jobs[0].partition("#")[2] for found in every.results} == dict(
        zip(("image", "chart", "package", "binary", "site"), release, strict=True)
    )
    assert ({tuple(found.triggers) for found in every.results}, every.confidence) == ({("tag",)}, Trusted())
    changed = {
        file: [found.kind for found in context.artifacts(file).results]
        for file in ("main.go", "web/a.ts", "docs/a.md", "chart/Chart.yaml")
    }
    assert changed == {
        "main.go": ["binary", "image"],
        "web/a.ts": ["package"],
        "docs/a.md": ["site"],
        "chart/Chart.yaml": ["chart"],
    }
    assert not [found for found in context.blast_radius("main.go").results if found.kind == "ci_job"]


PYTHON = {
    "pyproject.toml": "[project]\nname = 'a'\nversion = '1'\n",
    "a.py": "",
    "tests/test_a.py": "import a\ndef test_a(): pass\n",
    "tests/test_b.py": "def test_b(): pass\n",
}


def plan(context, file):
    return {
        step.command: step
        for step in context.validation_plan(file).results
        if step.purpose in ("test", "lint", "typecheck")
    }


def test_a_plan_takes_what_ci_declares_and_stays_narrow(ask):
    job = {
        "env": {"MODE": "a b", "TOKEN": "${{ secrets.T }}"},
        "services": {"db": {"image": "postgres:16"}},
        "steps": [{"run": "make lint\nruff format ."}, {"run": "FAST=1 pytest -p no:x --cov=a tests"}],
    }
    nightly = workflow({"schedule": []}, night={"steps": [{"run": "pylint a.py"}]})
    files = {
        ".github/workflows/a.yml": workflow("pull_request", test=job),
        ".github/workflows/b.yml": nightly,
        "Makefile": "lint:\n\truff check .\n",
    }
    steps = plan(ask(PYTHON | files), "a.py")
    assert list(steps) == ["MODE='a b' make lint", "MODE='a b' FAST=1 python -m pytest -p no:x tests/test_a.py"]
    assert [(step.source, step.services) for step in steps.values()] == [
        ("declared", None),
        ("declared", ["postgres:16"]),
    ]


@pytest.mark.parametrize(
    ("path", "text", "command"),
    [
        ("Makefile", "typecheck:\n\tmypy a.py\n", "make typecheck"),
        ("tox.ini", "[testenv:style]\ncommands = flake8 {posargs}\n", "tox -e style"),
        ("noxfile.py", "@nox.session\ndef style(session):\n    session.run('flake8', '.')\n", "nox -s style"),
        (".pre-commit-config.yaml", "repos: [{repo: x, hooks: [{id: ruff}]}]", "pre-commit run --files a.py"),
    ],
)
def test_other_files_declare_commands_too(ask, path, text, command):
    assert plan(ask(PYTHON | {path: text}), "a.py")[command].source == "declared"


def test_deployment_files_get_their_own_checks(ask):
    service = "apiVersion: v1\nkind: Service\nmetadata: {name: a}\n"
    files = {
        "go.mod": "module example.com/b\n",
        "a_test.go": 'package a\nimport "testing"\nfunc TestA(t *testing.T) {}\n',
        "chart/Chart.yaml": "{name: shop, version: 1.0.0}",
        "chart/templates/a.yaml": service,
        "k/kustomization.yaml": "resources: [a.yaml]",
        "k/a.yaml": service,
    }
    context = ask(files)
    assert [list(plan(context, file)) for file in ("chart/templates/a.yaml", "k/a.yaml")] == [
        ["helm lint chart"],
        ["kustomize build k"],
    ]


def test_a_called_workflow_publishes_only_if_its_inputs_say_so(ask):
    step = {
        "uses": "docker/build-push-action@v6",
        "with": {"push": "${{ inputs.push && !github.event.repository.fork }}"},
    }
    callers = {
        str(push): {"uses": "./.github/workflows/b.yml", "with": {"push": push}, "steps": []} for push in (False, True)
    }
    files = {
        ".github/workflows/a.yml": workflow("push", **callers),
        ".github/workflows/b.yml": workflow("workflow_call", b={"steps": [step]}),
    }
    (image,) = ask(files | {"Dockerfile": "FROM scratch"}).artifacts().results
    assert image.jobs == [".github/workflows/a.yml#True"]


def test_a_script_that_lints_along_the_way_is_not_the_way_to_lint(ask):
    job = workflow("pull_request", a={"steps": [{"run": "uv sync\nbash regenerate.sh"}]})
    steps = plan(ask(PYTHON | {".github/workflows/a.yml": job, "regenerate.sh": "rm -r out\nflake8 a.py\n"}), "a.py")
    assert [command for command, step in steps.items() if step.purpose == "lint"] == ["flake8 a.py"]
