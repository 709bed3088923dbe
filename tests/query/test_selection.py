"""What a test depends on besides its imports. Each case maps a changed file to exactly the tests that it can affect."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codegenie.query import Trusted
from tests.support.repository import commit, write_files

CASE = "\ntest('it', () => {})\n"
PY_CASE = "\ndef test_it(): ...\n"
PYPROJECT = "[project]\nname = 'p'\ndependencies = ['pytest']\n"
GO_CASE = '\nimport "testing"\nfunc TestIt(t *testing.T) {}\n'
JEST = json.dumps({"name": "p", "devDependencies": {"jest": "^29"}})

CASES = {
    "mocks and snapshots": (
        {
            "package.json": JEST,
            "lib/db.js": "",
            "lib/__mocks__/db.js": "",
            "__mocks__/axios.js": "",
            "test/a.test.js": "jest.mock('../lib/db')" + CASE,
            "test/b.test.js": "require('../lib/db')" + CASE,
            "test/__snapshots__/b.test.js.snap": "",
        },
        {
            "lib/__mocks__/db.js": "test/a.test.js",
            "__mocks__/axios.js": "test/a.test.js test/b.test.js",
            "test/__snapshots__/b.test.js.snap": "test/b.test.js",
        },
    ),
    "mapped names": (
        {
            "package.json": JEST,
            "jest.config.js": r"""module.exports = {moduleNameMapper: {
                '^@app/(.*)$': '<rootDir>/src/$1', '^config$': '<rootDir>/src/settings.js', '\\.css$': '<rootDir>/stub.js'}}""",
            **dict.fromkeys(["src/x.js", "src/y.js", "src/settings.js", "stub.js"], ""),
            "a.test.js": "require('@app/x')" + CASE,
            "b.test.js": "require('@app/y'); require('config')" + CASE,
        },
        {"src/x.js": "a.test.js", "src/settings.js": "b.test.js", "stub.js": "a.test.js b.test.js"},
    ),
    "shared settings": (
        {
            "package.json": '{"name": "root", "workspaces": ["p/*"]}',
            **dict.fromkeys([".env.test", "README.md", "LICENSE", "babel.config.js"], ""),
            "shared/base.json": "{}",
            "p/a/package.json": JEST.replace('"p"', '"a"'),
            "p/a/tsconfig.json": '{"extends": "../../shared/base"}',
            "p/a/vite.config.ts": "export default {build: {lib: {entry: './src/entry.ts'}}}",
            "p/a/src/entry.ts": "",
            "p/a/a.test.ts": CASE,
            "p/b/package.json": JEST.replace('"p"', '"b"'),
            "p/b/b.test.ts": CASE,
        },
        {
            **dict.fromkeys([".env.test", "package.json", "babel.config.js"], "p/a/a.test.ts p/b/b.test.ts"),
            **dict.fromkeys(["README.md", "LICENSE", "p/a/src/entry.ts"], ""),
            **dict.fromkeys(["shared/base.json", "p/a/vite.config.ts"], "p/a/a.test.ts"),
        },
    ),
    "names in Python": (
        {
            "pyproject.toml": PYPROJECT
            + "[tool.pytest.ini_options]\naddopts = '-p hooks'\n[tool.mypy]\nmodules = 'app.spare'\n",
            **dict.fromkeys(
                ["hooks.py", "app/__init__.py", "app/mail.py", "app/log.py", "app/spare.py", "app/kit.py"], ""
            ),
            "app/prompt.md": "",
            "logging.yaml": "handlers: {a: {class: app.log.Handler}}",
            "docs/usage.md": "",
            "docs/other.md": "",
            "tests/one/conftest.py": "pytest_plugins = ['app.kit']",
            "tests/one/test_a.py": "patch('app.mail.send')" + PY_CASE,
            "tests/test_b.py": "ROOT / 'docs' / 'usage.md'" + PY_CASE,
            "tests/programs/crash.py": "",
        },
        {
            **dict.fromkeys(["app/mail.py", "app/kit.py"], "tests/one/test_a.py"),
            **dict.fromkeys(
                ["hooks.py", "app/log.py", "app/prompt.md", "tests/programs/crash.py"],
                "tests/one/test_a.py tests/test_b.py",
            ),
            **dict.fromkeys(["app/spare.py", "docs/other.md"], ""),
            "docs/usage.md": "tests/test_b.py",
        },
    ),
    "Django": (
        {
            **dict.fromkeys(["manage.py", "blog/__init__.py", "blog/signals.py", "blog/views.py", "tool.py"], ""),
            "site/settings/base.py": "ROOT_URLCONF = 'blog.urls'",
            "blog/urls.py": "from . import views",
            "blog/apps.py": "def ready():\n    from . import signals",
            "blog/tests.py": "from django.test import TestCase\nclass T(TestCase):\n    def test_a(self): ...",
        },
        {"blog/views.py": "blog/tests.py", "blog/signals.py": "blog/tests.py", "tool.py": ""},
    ),
    "Go": (
        {
            "go.mod": "module example.com/m\n",
            "web/web.go": "package web\n\n//go:embed static\nvar files string\n",
            "web/static/css/a.css": "",
            "web/testdata/page.html": "",
            "web/web_test.go": "package web" + GO_CASE,
            "cmd/cmd_test.go": 'package cmd\nimport _ "example.com/m/web"' + GO_CASE,
            "far/far_test.go": "package far" + GO_CASE,
        },
        {"web/static/css/a.css": "cmd/cmd_test.go web/web_test.go", "web/testdata/page.html": "web/web_test.go"},
    ),
    "Rust": (
        {
            "a/Cargo.toml": "[package]\nname = 'a'\n",
            "a/src/main.rs": 'const HELP: &str = include_str!("../../help.md");\nfn main() {}',
            "a/build.rs": "fn main() {}",
            "a/tests/cli.rs": "#[test]\nfn runs() {}",
            "help.md": "",
        },
        dict.fromkeys(["help.md", "a/build.rs", "a/src/main.rs"], "a/tests/cli.rs"),
    ),
    "Spring": (
        {
            "pom.xml": "<project><groupId>g</groupId><artifactId>a</artifactId></project>",
            "src/main/java/a/Bean.java": "package a;\nclass Bean {}",
            "src/test/java/b/Base.java": "package b;\n@SpringBootTest\nabstract class Base {}",
            "src/test/java/b/AppTest.java": "package b;\nclass AppTest extends Base { @Test void a() {} }",
            "src/test/java/b/UnitTest.java": "package b;\nclass UnitTest { @Test void a() {} }",
        },
        {"src/main/java/a/Bean.java": "src/test/java/b/AppTest.java"},
    ),
    "a browser, and a server in another package": (
        {
            "ui/package.json": '{"name": "ui", "scripts": {"dev": "vite"}, "devDependencies": {"cypress": "^13"}}',
            "ui/cypress/e2e/a.cy.js": "it('a', () => {})",
            "ui/src/page.js": "",
            "api/pyproject.toml": PYPROJECT,
            "api/Dockerfile": "FROM python",
            "api/app.py": "",
            "cli/pyproject.toml": PYPROJECT.replace("'p'", "'cli'"),
            "cli/run.py": "",
            "cli/test_run.py": "import subprocess, sys\nsubprocess.run([sys.executable, '-m', 'run'])" + PY_CASE,
            "cli/test_git.py": "import subprocess\nsubprocess.run(['git', 'init'])" + PY_CASE,
        },
        {
            "ui/src/page.js": "ui/cypress/e2e/a.cy.js",
            "api/app.py": "ui/cypress/e2e/a.cy.js",
            "cli/run.py": "cli/test_run.py",
        },
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_file_affects_exactly_these_tests(ask, name):
    files, expected = CASES[name]
    context = ask(files)
    answers = {file: context.tests_exercising(file) for file in expected}
    assert {
        file: " ".join(sorted(test.file for test in answer.results)) for file, answer in answers.items()
    } == expected
    assert {answer.confidence for answer in answers.values()} == {Trusted()}
    for file, tests in expected.items():
        assert (
            sorted(found.name for found in context.blast_radius(file).results if found.kind == "test") == tests.split()
        )


def test_the_tests_of_the_changed_lines_come_first(ask, tmp_path):
    files = {
        "package.json": JEST,
        "lib.js": "export function one() {\n  return 1\n}\nexport function two() {\n  return 2\n}\n",
        "a.test.js": "import {one} from './lib.js'\none()" + CASE,
        "b.test.js": "import {two} from './lib.js'\ntwo()" + CASE,
    }
    commit(root := tmp_path / "repo", files)
    write_files(root, {"lib.js": files["lib.js"].replace("return 2", "return 3")})
    context = ask(root)
    for answer in (context.tests_exercising(since="HEAD"), context.tests_exercising("two")):
        assert [(test.file, test.evidence) for test in answer.results] == [
            ("b.test.js", "symbols"),
            ("a.test.js", "imports"),
        ]


@pytest.mark.parametrize("case", list(CASES)[1:4])
def test_a_change_to_several_files_affects_what_each_does(ask, case):
    files, _ = CASES[case]
    context = ask(files)

    def affected(changed):
        return {(found.kind, found.name) for found in context.blast_radius(changed).results if found.kind != "file"}

    @settings(max_examples=10)
    @given(st.lists(st.sampled_from(sorted(files)), min_size=2, max_size=3, unique=True))
    def check(changed):
        assert affected(changed) == set().union(*map(affected, changed))

    check()


def test_a_computed_runner_setting_is_a_gap_for_the_files_that_it_could_load(ask):
    context = ask(
        {
            "package.json": JEST,
            "jest.config.js": "module.exports = {setupFiles: process.env.SETUP.split(',')}",
            "src/polyfill.js": "",
            "src/used.js": "",
            "a.test.js": "require('./src/used')" + CASE,
        }
    )
    assert [gap.code for gap in context.tests_exercising("src/polyfill.js").confidence.gaps] == ["dynamic_config"]
    assert context.tests_exercising("src/used.js").confidence == Trusted()


def test_symbols_are_the_evidence_only_where_they_set_a_test_apart(ask):
    files = {"package.json": JEST, "a.js": "export function f() {}", "a.test.js": "import {f} from './a'\nf()" + CASE}
    assert [test.evidence for test in ask(files).tests_exercising("a.js").results] == ["imports"]
    both = ask(files | {"b.test.js": "import './a'" + CASE}).tests_exercising("a.js")
    assert [test.evidence for test in both.results] == ["symbols", "imports"]
