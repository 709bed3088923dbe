"""Uses and dependencies that are not spelled the usual way are in the answer, or are its gap."""

import json

import pytest

from codegenie.query import Trusted
from tests.query.test_unread import files_of, gaps

PY = {"p/__init__.py": "", "p/a.py": "class A:\n  def target(self): ...\ndef helper(): ...\n"}
TS = {"a.ts": "export class A { target() {} }\nexport function helper() {}\n"}
PHP = {"a.php": "<?php class A { static function target() {} }\nfunction helper() {}"}
CARGO = {"Cargo.toml": "[package]\nname = 'c'", "src/lib.rs": "mod a;\nmod u;", "src/a.rs": "pub fn helper() {}"}
# The file that has the use is last.
IN_STRINGS = {
    "getattr": ("A.target", PY | {"u.py": "def f(a): getattr(a, 'target')()"}),
    "getattr of a module": ("helper", PY | {"u.py": "from p import a\ngetattr(a, 'helper')()"}),
    "patch.object": ("A.target", PY | {"u.py": "from p.a import A\nmock.patch.object(A, 'target')"}),
    "monkeypatch": ("helper", PY | {"u.py": "from p import a\nmonkeypatch.setattr(a, 'helper', 1)"}),
    "patch": ("helper", PY | {"u.py": "@patch('p.a.helper')\ndef f(): ..."}),
    "patch of a method": ("A.target", PY | {"u.py": "mocker.patch('p.a.A.target')"}),
    "an annotation": ("A", PY | {"u.py": "from p import a\ndef f(x: 'a.A'): ..."}),
    "spyOn": ("A.target", TS | {"u.ts": "import { A } from './a'\njest.spyOn(A.prototype, 'target')"}),
    "spyOn of a module": ("helper", TS | {"u.ts": "import * as a from './a'\nvi.spyOn(a, 'helper')"}),
    "a pair": ("A.target", PHP | {"u.php": "<?php array_map([A::class, 'target'], []);"}),
    "a static callable": ("A.target", PHP | {"u.php": "<?php call_user_func('A::target');"}),
    "a callback": ("helper", PHP | {"u.php": "<?php array_map('helper', []);"}),
    "a hook": ("helper", PHP | {"u.php": "<?php add_action('init', 'helper');"}),
    "public_send": ("A.target", {"a.rb": "class A\n def target; end\nend", "u.rb": "x.public_send('target')"}),
    "serde": ("helper", CARGO | {"src/u.rs": 'struct S { #[serde(default = "crate::a::helper")] x: u8 }'}),
    "MethodByName": (
        "A.Target",
        {"a.go": "package a\ntype A int\nfunc (A) Target() {}", "u.go": 'package a\nvar _ = v.MethodByName("Target")'},
    ),
    "getMethod": (
        "A.target",
        {"A.java": "class A { void target() {} }", "U.java": 'class U { Object m = c.getMethod("target"); }'},
    ),
    "MethodSource": (
        "A.target",
        {"A.java": 'class A { static void target() {}\n@MethodSource("target") void t() {} }'},
    ),
    "GetMethod": (
        "A.Target",
        {"A.cs": "class A { void Target() {} }", "U.cs": 'class U { object m = t.GetMethod("Target"); }'},
    ),
}


@pytest.mark.parametrize("case", IN_STRINGS)
def test_a_name_that_reflection_takes_as_a_string_is_a_use(ask, case):
    symbol, files = IN_STRINGS[case]
    assert files_of(ask(files).refs(symbol)) == [[*files][-1]]


@pytest.mark.parametrize(("case", "home"), [("serde", "src/a.rs"), ("a callback", "a.php")])
def test_where_uses_make_imports_such_a_name_makes_one(ask, case, home):
    files = IN_STRINGS[case][1]
    assert [*files][-1] in files_of(ask(files).reverse_lookup(home))


def test_such_a_use_is_placed_at_the_name(ask):
    (found,) = ask(PY | {"u.py": "é = patch('p.a.helper')"}).refs("helper").results
    assert (found.line, found.col, found.evidence) == (1, 16, "name")


def test_any_other_string_is_no_use_and_is_not_kept(ask, gather):
    files = PY | {
        "u.py": "from p import a\n# patch('p.a.helper')\nx = \"patch('p.a.helper')\"\nm.setattr(a, 'K', 'hunter2')"
    }
    files |= {"u.rs": '#[env(from = "K", default = "hunter2")] struct S;', "u.rb": "socket.send('hunter2')"}
    files |= {"u.php": "<?php login($this, 'hunter2');"}
    assert ask(files).refs("helper").results == []
    assert not any(b"hunter2" in content for content in gather(files).files().values())


@pytest.mark.parametrize(
    ("files", "symbol"),
    [
        (TS | {"u.ts": "import { helper } from './a'\nconst table = { x: helper }"}, "helper"),
        (TS | {"u.ts": "import { A } from './a'\nfunction f(a: A) { later(a.target) }"}, "A.target"),
        (PY | {"u.py": "from p.a import helper\nregister(helper)"}, "helper"),
        ({"a.go": "package a\nfunc helper() {}", "u.go": "package a\nvar table = []func(){helper}"}, "helper"),
    ],
)
def test_a_function_that_is_passed_on_may_have_more_callers(ask, files, symbol):
    context = ask(files)
    assert [(gap.code, gap.path, gap.line) for gap in context.callers(symbol).confidence.gaps] == [
        ("passed_on", [*files][-1], 2)
    ]
    assert context.refs(symbol).confidence == Trusted()


@pytest.mark.parametrize("export", ["export { f }", "export default f", "module.exports = { f }", "exports.g = f"])
def test_to_export_a_function_is_not_to_pass_it_on(ask, export):
    answer = ask({"a.js": f"function f() {{}}\nf()\n{export}"}).callers("f")
    assert ([call.line for call in answer.results], answer.confidence) == ([2], Trusted())


def test_to_read_a_property_is_to_call_it(ask):
    files = {"a.py": "class A:\n  @property\n  def total(self): ...", "u.py": "from a import A\nA().total"}
    answer = ask(files).callers("A.total")
    assert (files_of(answer), answer.confidence) == (["u.py"], Trusted())


@pytest.mark.parametrize(
    ("member", "is_known"),
    [
        ("A a = new();", True),
        ("A? P { get; } = new();", True),
        ("A M() => new();", True),
        ("A M() { if (x) { return new(); } }", True),
        ("void M() { F(new()); }", False),
        ("async Task<A> M() { return new(); }", False),
        ("B M() { F(() => { return new(); }); }", False),
    ],
)
def test_a_target_typed_new_is_a_call_or_a_gap(ask, member, is_known):
    context = ask({"A.cs": "class A { public A() {} void N() {} }", "U.cs": f"class U {{ {member} }}"})
    for answer in (context.callers("A"), context.callers("A.A")):
        assert (files_of(answer), gaps(answer)) == ((["U.cs"], []) if is_known else ([], ["U.cs"]))
    assert context.callers("A.N").confidence == Trusted()


@pytest.mark.parametrize(
    ("code", "is_known"),
    [
        ("define(['require', './a'], (r, a) => a.f())", True),
        ("define('u', ['./a'], (a) => a.f())", True),
        ("define(['lib/a'], (a) => a.f())", False),
        ("self.importScripts('https://example.com/x.js', 'a.js')", True),
        ("importScripts('/lib/a.js')", False),
    ],
)
def test_amd_and_a_workers_scripts_are_imports(ask, code, is_known):
    answer = ask({"lib/a.js": "", "lib/u.js": code}).reverse_lookup("lib/a.js")
    assert (files_of(answer), gaps(answer)) == ((["lib/u.js"], []) if is_known else ([], ["lib/u.js"]))


def test_a_umd_wrapper_is_no_gap(ask):
    wrapper = "if (define.amd) define(['jquery'], make); else make(require('jquery'))"
    assert ask({"a.js": "", "u.js": wrapper}).reverse_lookup("a.js").confidence == Trusted()


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("s.js", "require('http').createServer((request) => { if (request.url === '/x') f() })"),
        ("s.ts", "Bun.serve({ routes: { '/x': f } })"),
        ("s.ts", "Deno.serve(f)"),
        ("s.py", "from http.server import BaseHTTPRequestHandler\nclass H(BaseHTTPRequestHandler): ..."),
        ("S.java", '@WebServlet("/x") class S {}'),
    ],
)
def test_a_server_without_a_router_is_a_gap(ask, path, code):
    assert gaps(ask({path: code, "w.js": "require('http').createServer(app)"}).routes()) == [path]


def test_a_route_whose_method_is_computed_takes_any(ask):
    code = "const app = require('express')()\nfor (const m of all) app[m]('/x', handle)\ntable[k]('/y', handle)"
    assert [(route.method, route.path) for route in ask({"s.js": code}).routes().results] == [("ANY", "/x")]


@pytest.mark.parametrize(("runner", "expected"), [("test-runner", ["a.stories.ts"]), ("react", [])])
def test_a_story_is_a_gap_where_a_runner_makes_it_a_test(ask, runner, expected):
    manifest = json.dumps({"devDependencies": {f"@storybook/{runner}": "1"}})
    context = ask({"package.json": manifest, "a.ts": "", "b.ts": "", "a.stories.ts": "import './a'"})
    assert [gaps(context.tests_exercising(file)) for file in ("a.ts", "b.ts")] == [expected, []]


def test_a_template_of_lambda_functions_is_a_gap(ask):
    template = "Resources:\n  F:\n    Type: AWS::Serverless::Function\n    Properties: {CodeUri: ../src}"
    context = ask({"infra/template.yaml": template, "src/a.py": "", "README.md": ""})
    assert [gaps(context.blast_radius([file])) for file in ("src/a.py", "README.md")] == [["infra/template.yaml"], []]


BASE = {
    "base/Dockerfile": "FROM node\nONBUILD COPY . /app",
    "compose.yaml": "services: {b: {build: base, image: acme/base}}",
}


@pytest.mark.parametrize(("base", "is_affected"), [("node:8-onbuild", True), ("acme/base", True), ("node:22", False)])
def test_a_base_images_triggers_may_copy_any_file(ask, base, is_affected):
    results = ask(BASE | {"app/Dockerfile": f"FROM {base}", "app/x.js": ""}).blast_radius(["app/x.js"]).results
    assert [found.name for found in results if found.kind == "image"] == ["app/Dockerfile"][:is_affected]


def package(name, *dependencies):
    return {f"{name}/package.json": json.dumps({"name": name, "dependencies": dict.fromkeys(dependencies, "*")})}


WORKSPACE = (
    {"package.json": '{"workspaces": ["*"]}', "a/x.js": ""} | package("a", "ms") | package("b", "a") | package("c")
)


@pytest.mark.parametrize(
    ("subject", "code", "expected"),
    [
        ("a", {"c/u.js": "import '../a/x.js'"}, ["c/u.js"]),
        ("a", {"b/u.js": "import '../a/x.js'"}, []),
        ("ms", {"c/u.js": "import 'ms'"}, ["c/u.js"]),
        ("ms", {"a/u.js": "import 'ms'"}, []),
    ],
)
def test_an_import_that_no_manifest_declares_is_a_gap_for_consumers(ask, subject, code, expected):
    assert gaps(ask(WORKSPACE | code).consumers(subject)) == expected


@pytest.mark.parametrize(
    ("name", "path", "text"),
    [
        ("PyYAML", "tool.py", '# /// script\n# dependencies = ["pyyaml"]\n# ///\nimport yaml'),
        ("gunicorn", "Dockerfile", "FROM python\nRUN true && pip install --no-cache-dir 'Gunicorn[gevent]>=21'"),
        ("@acme/cli", "Dockerfile", "FROM node\nRUN npm install -g @acme/cli@2"),
    ],
)
def test_a_dependency_outside_every_manifest_is_a_gap(ask, name, path, text):
    assert gaps(ask({path: text}).dependency(name)) == [path]
