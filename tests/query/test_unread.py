"""What is not parsed, or not followed, is in the answer or is its gap. It degrades no answer that it could not change."""

import json

import pytest

from codegenie.query import Trusted
from tests.query.test_discovery import JS, PY, PYPROJECT

TARGET_TS, TARGET_PY = {"a.ts": "export function target() {}\n"}, {"p/__init__.py": "", "p/a.py": "def target(): ...\n"}
JEST = {"package.json": '{"devDependencies": {"jest": "29"}}'}
WORKLOAD = """apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec: {template: {spec: {containers: [{name: c, image: '%s'}]}}}
"""
CHART = {"c/Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0", "c/templates/d.yaml": WORKLOAD % "nginx"}


def gaps(answer):
    return [gap.path for gap in getattr(answer.confidence, "gaps", ())]


def files_of(answer):
    return sorted({found.file for found in answer.results})


# The imported file, and then the file that imports it, with its text.
IMPORTERS = [
    ("a.tsx", "docs/u.mdx", "import A from '../a'\n"),
    ("a.ts", "pasted.mdx", "import A from\xa0'./a'"),
    ("src/main.ts", "index.html", '<script type="module" src="/src/main.ts"></script>'),
    ("a.py", "tool", "#!/usr/bin/env python3\nimport a"),
    ("a.js", "bin/tool", "#!/usr/bin/env node\nrequire('../a')"),
    ("a.py", "app.wsgi", "from a import application"),
    ("a.pxd", "u.pyx", "cimport a"),
    ("lib/a.rb", "Rakefile", "require_relative 'lib/a'"),
    ("lib/v.rb", "a.gemspec", 'require_relative "lib/v"'),
    ("app/line_item.rb", "app/u.html.erb", "<%= LineItem.new %>"),
    ("a.php", "u.phtml", "<?php require __DIR__ . '/a.php';"),
    ("src/a/A.java", "u.jsp", '<%@ page import="a.A" %>'),
    ("ci/lib.sh", "ci/u.sh", '. "$(dirname "$0")/lib.sh"'),
    ("a/a.go", "u.templ", 'package u\nimport "m/a"'),
    ("a.h", "u.y", '%{\n#include "a.h"\n%}'),
    ("a.h", "u.go", 'package u\n// #include "a.h"\nimport "C"'),
    ("a.graphql", "u.graphql", "#import './a.graphql'"),
    ("m/main.tf", "main.tf", 'module "m" { source = "./m" }'),
]


@pytest.mark.parametrize(("imported", "importer", "text"), IMPORTERS, ids=[case[1] for case in IMPORTERS])
def test_skimmed_code_is_a_gap_for_what_it_imports_alone(ask, imported, importer, text):
    context = ask({imported: "", importer: text, "other.cs": ""})
    assert importer in gaps(context.reverse_lookup(imported))
    assert context.reverse_lookup("other.cs").confidence == Trusted()


def test_an_edit_to_skimmed_code_is_a_gap_for_its_own_language(ask):
    context = ask(TARGET_TS | {"a.rb": "", "u.mdx": "import React from 'react'"})
    (context.root / "u.mdx").write_text("import { target } from './a'")
    assert [gaps(context.reverse_lookup("a.ts")), gaps(context.refs("target"))] == [["u.mdx"], ["u.mdx"]]
    assert context.reverse_lookup("a.rb").confidence == Trusted()


def test_an_example_in_a_document_imports_nothing(ask):
    context = ask({"a.ts": "", "u.mdx": "```ts\nimport './a'\n```\nYou import './a' so."})
    assert context.reverse_lookup("a.ts").confidence == Trusted()


def test_a_page_leads_on_to_a_test_only_if_that_loads_it(ask):
    page = JEST | {"a.ts": "", "u.mdx": "import './a'", "index.html": '<script src="./a.ts"></script>', "b.test.js": JS}
    assert files_of(ask(page | {"a.test.js": "import './u.mdx'" + JS}).tests_exercising("a.ts")) == ["a.test.js"]


@pytest.mark.parametrize(
    ("files", "symbol", "expected"),
    [
        (TARGET_TS | {"u.mdx": "import { target } from './a'"}, "target", ["u.mdx"]),
        (TARGET_PY | {"bin/u": "#!/usr/bin/python3\nfrom p.a import target"}, "target", ["bin/u"]),
        ({"a.ts": "export class A { target() {} }", "a.html": '<b (click)="target()">'}, "A.target", ["a.html"]),
        ({"a.py": "class A:\n  def total(self): ...", "t.j2": "{{ cart.total }}"}, "A.total", ["t.j2"]),
        ({"a.py": "class A:\n  def total(self): ...", "t.html": "<p>total</p>{{ 'total' }}"}, "A.total", []),
        (TARGET_PY | {"t.html": "{{ target }}"}, "target", []),
        ({"a.ts": "export class A { type = 1 }", "t.html": '<script type="module"></script>'}, "A.type", []),
    ],
)
def test_skimmed_code_is_a_gap_for_a_name_that_it_could_mean(ask, files, symbol, expected):
    assert gaps(ask(files).refs(symbol)) == expected


def test_skimmed_code_keeps_no_text(gather):
    files = {"u.erb": "<%= link('hunter2', Ab3dE5gH7jK9) # a remark %> prose", "u.sh": "PASS=hunter2\n. ./u.erb"}
    raw = json.loads(gather(files).files()["raw/file-references.json"])
    assert [code["names"] for code in raw["embedded_code"]] == [["link"], []]


def test_a_page_that_cannot_be_read_is_a_warning_and_no_gap(ask, gather):
    files = JEST | {"a.ts": "", "u.html": b"\0\1\2\0\xff"}
    assert [(found["code"], found["path"]) for found in gather(files).status("file_references")["warnings"]] == [
        ("not_skimmed", "u.html")
    ]
    assert ask(files).tests_exercising("a.ts").confidence == Trusted()


PASSED_ON = {
    "spread": TARGET_TS | {"b.ts": "import * as m from './a'\nexport const all = {...m}", "u.ts": "all.target()"},
    "argument": TARGET_TS | {"b.ts": "import * as m from './a'\nf(m)", "u.ts": "function f(m) { m.target() }"},
    "requireActual": TARGET_TS | {"u.ts": "jest.requireActual('./a').target()"},
    "glob": TARGET_TS | {"u.ts": "for (const m of Object.values(import.meta.glob('./a.ts'))) m.target()"},
    "Python's argument": TARGET_PY | {"b.py": "from p import a\nf(a)", "u.py": "def f(m): m.target()"},
    "import_module": TARGET_PY | {"u.py": "import importlib\nimportlib.import_module('p.a').target()"},
    "fixture": {
        "conftest.py": "import pytest\n@pytest.fixture\ndef target(): ...",
        "test_u.py": "def test_a(target): ...",
    },
    "own fixture": {"test_u.py": "import pytest\n@pytest.fixture\ndef target(): ...\ndef test_a(target): ..."},
}


@pytest.mark.parametrize("case", PASSED_ON)
def test_a_use_through_a_value_is_found(ask, case):
    *_, user = PASSED_ON[case]
    assert files_of(ask(PASSED_ON[case]).refs("target")) == [user]


@pytest.mark.parametrize(
    ("files", "user"),
    [
        (TARGET_TS | {"b.ts": "import * as m from './a'\nm.target()", "u.ts": "function f(m) { m.target() }"}, "b.ts"),
        (TARGET_PY | {"b.py": "from p import a\na.target()", "u.py": "def f(m): m.target()"}, "b.py"),
        (TARGET_PY | {"b.py": "from p.a import target", "test_u.py": "def test_a(target): ..."}, "b.py"),
    ],
)
def test_a_module_that_is_only_looked_into_is_in_no_other_value(ask, files, user):
    assert files_of(ask(files).refs("target")) == [user]


def python_test(code):
    return {"pyproject.toml": PYPROJECT, "tests/test_a.py": code + PY}


DOCTEST_GLOB = {"pyproject.toml": PYPROJECT + "[tool.pytest.ini_options]\naddopts = '--doctest-glob=*.rst'"}
TRANSFORM = json.dumps({"devDependencies": {"jest": "29"}, "jest": {"transform": {"x$": "./t/f.js"}}})
# The changed file is first, and its test last.
OPENED = {
    "Compose": {"compose.yaml": "services: {db: {image: pg}}"} | python_test("DockerCompose(folder)"),
    "a Dockerfile": {"Dockerfile": "FROM a"} | python_test("client.images.build(path=folder)"),
    "every document": {"docs/x.md": ""} | python_test("Path(__file__).parents[1].rglob('*.md')"),
    "a document's doctest": {"p/a.py": ""} | DOCTEST_GLOB | {"docs/x.rst": ">>> 1\n1"},
    "a transform": {"t/f.js": "", "package.json": TRANSFORM, "a.test.js": JS},
    "an environment": {"t/f.js": ""} | JEST | {"a.test.js": "/** @jest-environment ./t/f.js */" + JS},
}


@pytest.mark.parametrize("case", OPENED)
def test_a_test_that_opens_a_file_without_naming_it_is_selected(ask, case):
    changed, *_, test = OPENED[case]
    assert files_of(ask(OPENED[case]).tests_exercising(changed)) == [test]


@pytest.mark.parametrize(
    ("verb", "subject", "unread"),
    [
        ("tests_exercising", "main.tf", "tests/a.tftest.hcl"),
        ("tests_exercising", "lib.sh", "tests/test_a.sh"),
        ("blast_radius", ["w/a.js"], "w/serverless.yml"),
        ("blast_radius", ["w/a.js"], "Procfile"),
        ("blast_radius", ["w/a.js"], ".travis.yml"),
        ("checks", ["w/a.js"], "cloudbuild.yaml"),
        ("checks", ["w/a.js"], "lefthook.yml"),
        ("dependency", "numpy", "environment.yml"),
        ("routes", None, "src/routes/x/+server.ts"),
    ],
)
def test_the_file_of_a_tool_that_is_not_read_is_a_gap(ask, verb, subject, unread):
    context = ask({"main.tf": "", "lib.sh": "", "w/a.js": "", "package.json": "{}", unread: ""})
    assert gaps(getattr(context, verb)(subject)) == [unread]


def test_such_a_file_is_no_gap_for_what_lies_elsewhere(ask):
    context = ask({"a/x.js": "", "b/serverless.yml": "", "b/x_test.sh": "", "a/y.sh": "", "b/README.md": ""})
    assert context.blast_radius(["a/x.js", "a/y.sh", "b/README.md"]).confidence == Trusted()


INLINE = "services:\n  web:\n    build:\n      context: app\n      dockerfile_inline: FROM a"


@pytest.mark.parametrize(
    ("files", "is_affected"),
    [
        ({"c/files/a.conf": ""} | CHART, True),
        ({"c/README.md": ""} | CHART, False),
        ({"app/x.js": "", "compose.yaml": INLINE}, True),
        ({"x.js": "", "app/y.js": "", "compose.yaml": INLINE}, False),
    ],
)
def test_a_workload_follows_the_files_that_its_chart_or_inline_build_may_take(ask, files, is_affected):
    results = ask(files).blast_radius([next(iter(files))]).results
    assert [found.name for found in results if found.kind == "workload"] == ["web"][:is_affected]


def test_an_image_that_ko_builds_is_a_gap(ask):
    context = ask({"cmd/w/main.go": "package main", "go.mod": "module m", "k.yaml": WORKLOAD % "ko://m/cmd/w"})
    assert gaps(context.blast_radius(["cmd/w/main.go"])) == ["k.yaml"]


def test_a_router_that_a_module_is_given_has_routes(ask):
    context = ask({"r.js": "module.exports = (x) => { x.get('/x', handle) }"})
    assert [route.path for route in context.routes().results] == ["/x"]
