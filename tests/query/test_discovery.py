"""Code that is loaded with no import of it. Each case is its files, with the changed one first and its test last."""

import json

import pytest

from codegenie.query import Trusted

PY, JS = "\ndef test_it(): ...\n", "\ntest('it', () => {})\n"
PYPROJECT = "[project]\nname = 'p'\ndependencies = ['pytest']\n"
POM = "<project><groupId>g</groupId><artifactId>{}</artifactId>{}</project>"
JAVA = "package a;\nimport org.junit.Test;\n%s\nclass ATest {\n%s\n}"
XUNIT = '<Project><ItemGroup><ProjectReference Include="../src/a.csproj"/></ItemGroup></Project>'


def python(files, test, pyproject=""):
    return files | {"pyproject.toml": PYPROJECT + pyproject, "tests/test_a.py": test + PY}


def node(files, test, **dependencies):
    return files | {
        "package.json": json.dumps({"devDependencies": {"jest": "29", **dependencies}}),
        "a.test.ts": test + JS,
    }


def member(files):
    manifest = json.dumps({"name": "a", "devDependencies": {"jest": "29", "c": "*"}})
    return files | {"package.json": '{"workspaces": ["p/*"]}', "p/a/package.json": manifest, "p/a/a.test.js": JS}


def java(annotation, body):
    return {
        "lib/src/main/java/b/Bean.java": "package b;\npublic class Bean {}",
        "lib/pom.xml": POM.format("lib", ""),
        "pom.xml": POM.format("all", "<modules><module>lib</module><module>app</module></modules>"),
        "app/pom.xml": POM.format(
            "app",
            "<dependencies><dependency><groupId>g</groupId><artifactId>lib</artifactId></dependency></dependencies>",
        ),
        "app/src/test/java/a/ATest.java": JAVA % (annotation, body),
    }


CASES = {
    "a module by its file": python({"bin/tool.py": ""}, "importlib.util.spec_from_file_location('m', found)"),
    "runpy": python({"p/__main__.py": ""}, "runpy.run_module('p')"),
    "celery": python({"p/tasks.py": "", "p/app.py": "app.autodiscover_tasks(['p'])"}, "import p.app"),
    "alembic": python({"db/versions/1.py": ""}, "from alembic import command"),
    "a C extension": python({"csrc/s.c": "int a;"}, ""),
    "maturin": python({"src/lib.rs": "", "Cargo.toml": "[package]\nname = 'p'"}, ""),
    "napi": node({"n/src/lib.rs": "", "n/Cargo.toml": "[package]\nname = 'n'\n[dependencies]\nnapi = '2'"}, ""),
    "C in a crate": {"c/s.c": "int a;", "Cargo.toml": "[package]\nname = 'p'", "tests/a.rs": "#[test]\nfn a() {}"},
    "importorskip": python({"mod.py": ""}, "import pytest\npytest.importorskip('mod')"),
    "behave": {
        "p/a.py": "",
        "pyproject.toml": "[project]\nname = 'p'\ndependencies = ['behave']",
        "features/a.feature": "",
    },
    "a Rust doctest": {
        "src/b.rs": "",
        "Cargo.toml": "[package]\nname = 'p'",
        "src/lib.rs": "//! ```\n//! ```\nmod b;\nuse b::B;",
    },
    "C without a header": {"src/f.c": "int f() {}", "test/t.c": "int f();\nint main() { f(); }"},
    "a platform's file": node({"a.ios.js": "", "a.js": ""}, "import './a'"),
    "modulePaths": node({"src/x.js": "", "jest.config.js": "module.exports = {modulePaths: ['src']}"}, "import 'x'"),
    "NODE_PATH": {"src/x.js": "", "package.json": '{"scripts": {"test": "NODE_PATH=src jest"}}', "a.test.js": JS},
    "pretest": {
        "gen.js": "",
        "package.json": '{"scripts": {"pretest": "node gen.js", "test": "jest"}}',
        "a.test.js": JS,
    },
    "a Kotlin operator": {
        "src/main/kotlin/a/Plus.kt": "package a\noperator fun Foo.plus(other: Foo) = 1",
        "pom.xml": POM.format("p", ""),
        "src/test/java/a/ATest.java": JAVA % ("", "@Test void a() {}"),
    },
    "a workspace's Babel settings": member({"babel.config.js": ""}),
    "a member that is a preset": member({"p/c/jest-preset.js": "", "p/c/package.json": '{"name": "c"}'}),
    "buildSrc": {
        "buildSrc/src/main/java/P.java": "class P {}",
        "buildSrc/build.gradle": "",
        "settings.gradle": "include 'a'",
        "a/build.gradle": "",
        "a/src/test/java/a/ATest.java": JAVA % ("", "@Test void a() {}"),
    },
    "a star import": python({"p/a.py": "", "p/__init__.py": "__all__ = ['a']"}, "from p import *"),
    "a notebook": {"p/a.py": "", "pyproject.toml": "[project]\nname = 'p'\ndependencies = ['nbmake']", "n.ipynb": "{}"},
    "a doctest": {
        "p/b.py": "",
        "pyproject.toml": PYPROJECT + "[tool.pytest.ini_options]\naddopts = '--doctest-modules'",
        "p/a.py": "'''\n>>> 1\n1\n'''\nimport p.b",
    },
    "a named folder": node({"routes/a.js": "", "app.js": "load(path.join(__dirname, 'routes'))"}, "import './app'"),
    "a glob": node(
        {"src/entity/a.ts": "", "src/b.ts": "import './entity/a'", "src/db.ts": "open(__dirname + '/entity/*.ts')"},
        "import './src/db'",
    ),
    "a worker": node({"lib/worker.js": "", "lib/a.js": "fork(path.join(__dirname, 'worker'))"}, "import './lib/a'"),
    "a Babel plugin": node({"tools/x.js": "", "babel.config.js": "module.exports = {plugins: ['./tools/x']}"}, ""),
    "ambient types": node({"src/global.d.ts": "declare const X: number"}, ""),
    "auto-imports": node({"composables/useA.ts": ""}, "", nuxt="3"),
    "ServiceLoader": java("", "@Test void a() { ServiceLoader.load(I.class); }"),
    "a bean of another module": java("@SpringBootTest", "@Test void a() {}"),
    "Cucumber": java("@RunWith(Cucumber.class)", ""),
    "ASP.NET": {
        "src/Controller.cs": "class Controller {}",
        "src/a.csproj": "<Project/>",
        "t/t.csproj": XUNIT,
        "t/A.cs": "using Xunit;\nclass A : IClassFixture<WebApplicationFactory<Program>> {\n[Fact] void a() {} }",
    },
    "Bats": {"p/cli.py": "", "pyproject.toml": PYPROJECT, "test/a.bats": "@test 'a' { run p; }"},
}


@pytest.mark.parametrize("case", CASES)
def test_the_test_is_selected(ask, case):
    changed, *_, test = CASES[case]
    answer = ask(CASES[case]).tests_exercising(changed)
    assert ([found.file for found in answer.results], answer.confidence) == ([test], Trusted())


def test_a_crate_that_binds_to_nothing_is_no_part_of_the_package_around_it(ask):
    files = node({"n/src/lib.rs": "", "n/Cargo.toml": "[package]\nname = 'n'"}, "")
    assert ask(files).tests_exercising("n/src/lib.rs").results == []
