import pytest

from codegenie.languages.streams import streams_of
from codegenie.sdk import SourceFile
from tests.support.repository import as_people_save_it

FUNCTION = "def test_a():\n    pass\n"
CASE_CLASS = "class A(unittest.TestCase):\n    def test_a(self): ...\n"


@pytest.fixture
def found(gather):
    def read(files, *keys):
        facts = gather(files, "test_inventory").raw("test_inventory")
        commands = {(suite["path"], suite["framework"]): suite["command"] for suite in facts["suites"]}
        tests = [
            test | {"command": test["command"] or commands[test["project"], test["framework"]]}
            for test in facts["test_files"]
        ]
        return {test["path"]: " ".join(str(test[key]) for key in keys or ["framework"]) for test in tests}

    return read


INI = "testpaths =\n    checks\n    libs/*/t\npython_files = check_*.py\nnorecursedirs = old\naddopts = -q --ignore=checks/slow\n"
TOML = 'testpaths = ["checks", "libs/*/t"]\npython_files = "check_*.py"\nnorecursedirs = ["old"]\naddopts = ["--ignore", "checks/slow"]\n'


@pytest.mark.parametrize(
    "settings",
    [
        *({"pytest.ini": text} for text in as_people_save_it(f"[pytest]\n{INI}").values()),
        {"setup.cfg": f"[tool:pytest]\n{INI}", "pyproject.toml": "[tool.ruff]\n"},
        {"tox.ini": f"[tox]\n[pytest]\n{INI}"},
        {"pyproject.toml": f"[tool.pytest]\n{TOML}", "tox.ini": "[pytest]\n"},
        {"pytest.toml": f"[pytest]\n{TOML}"},
    ],
)
def test_pytest_follows_its_settings(found, settings):
    tests = ["checks/check_a.py", "checks/build/check_a.py", "libs/a/t/check_a.py"]
    others = ["check_a.py", "checks/test_a.py", "checks/old/check_a.py", "checks/slow/check_a.py"]
    assert found(settings | dict.fromkeys(tests + others, FUNCTION)) == dict.fromkeys(tests, "pytest")


def test_python_without_settings(found):
    files = {
        "a/tests/test_a.py": FUNCTION,
        "a/tests/test_helpers.py": "def make():\n    pass\n",
        "a/tests/conftest.py": FUNCTION,
        "a/tests/test_class.py": CASE_CLASS,
        "b/tests/test_b.py": CASE_CLASS,
        "c/test_plain.py": "class TestA:\n    def test_a(self): ...\n",
        "c/test_imported.py": "from shared import *\n",
        "c/testcases.py": "class Base(unittest.TestCase):\n    def login(self): ...\n",
        "site/manage.py": "",
        "site/shop/tests.py": CASE_CLASS,
        "site/shop/testing.py": "def client():\n    pass\n",
    }
    assert found(files, "framework", "command") == {
        "a/tests/test_a.py": "pytest pytest",
        "a/tests/test_class.py": "pytest pytest",
        "b/tests/test_b.py": "unittest python -m unittest discover -s b/tests",
        "c/test_plain.py": "pytest pytest",
        "c/test_imported.py": "unknown None",
        "site/shop/tests.py": "unittest python manage.py test",
    }


def test_broken_settings_are_named_and_the_defaults_hold(gather):
    context = gather({"pytest.ini": "testpaths = a\n", "test_a.py": FUNCTION}, "test_inventory")
    assert context.warnings("test_inventory") == [("parse_error", "pytest.ini", 1)]
    assert context.yaml["test_inventory"]["frameworks"] == {"pytest": 1}


def test_go(found):
    paths = [
        "a_test.go",
        "testdata/b_test.go",
        "_old/c_test.go",
        "vendor/x/d_test.go",
        "test.go",
        "smoke-alarm/e_test.go",
    ]
    files = {"go.mod": "module example.com/a\n", **dict.fromkeys(paths, "//go:build !integration\npackage a\n")}
    assert found(files | {"db_test.go": "//go:build linux && integration\npackage a\n"}, "kind", "command") == {
        "a_test.go": "unit go test ./...",
        "db_test.go": "integration go test -tags integration ./...",
        "smoke-alarm/e_test.go": "unit go test ./...",
    }


def test_jvm(found):
    junit = "import org.junit.jupiter.api.Test;\n%s {\n  @Test void a() {}\n}\n"
    files = {
        "pom.xml": "<project><artifactId>a</artifactId></project>",
        "src/test/java/ATest.java": junit % "class ATest",
        "src/test/java/DbIT.java": junit % "public class DbIT",
        "src/test/java/BaseTest.java": junit % "public abstract class BaseTest",
        "src/test/java/MySqlIntegrationTests.java": "package a;\nclass MySqlIntegrationTests extends BaseTest {}\n",
        "src/test/java/TestData.java": "import org.junit.Assert;\n/**\n * For each @Test\n */\n@TestConfiguration\nclass TestData {}\n",
        "src/test/java/Ng.java": "import org.testng.annotations.Test;\nclass Ng { @Test void a() {} }\n",
        "src/test/kotlin/CartSpec.kt": "import io.kotest.core.spec.style.FunSpec\nclass CartSpec : FunSpec({})\n",
        "src/main/java/AbTest.java": "class AbTest extends Experiment {}\n",
    }
    assert {path.rpartition("/")[2]: text for path, text in found(files, "framework", "kind").items()} == {
        "ATest.java": "junit unit",
        "DbIT.java": "junit integration",
        "MySqlIntegrationTests.java": "junit integration",
        "Ng.java": "testng unit",
        "CartSpec.kt": "kotest unit",
    }
    assert found(files, "command")["src/test/java/DbIT.java"].endswith(" verify")


def test_rust(found):
    files = {
        "Cargo.toml": '[package]\nname = "a"\n[[test]]\nname = "ui"\npath = "checks/ui.rs"\nharness = false\n',
        "src/lib.rs": "#[cfg(test)]\nmod tests {\n    #[tokio::test]\n    async fn a() {}\n}\n",
        "src/main.rs": "// #[test]\n#[cfg(test)]\nmod tests;\n",
        "src/tests.rs": "#[test]\nfn a() {}\n",
        **dict.fromkeys(["tests/api.rs", "tests/common/mod.rs", "checks/ui.rs"], ""),
    }
    assert found(files, "kind", "inline") == {
        "checks/ui.rs": "integration False",
        "src/lib.rs": "unit True",
        "src/tests.rs": "unit False",
        "tests/api.rs": "integration False",
    }


def test_dotnet(found):
    files = {
        "t/A.cs": '  [Trait("a", "b"), Fact]\n  public void A() {}',
        "t/B.cs": "[TestFixture]\nclass B {\n  [TestCase(1)]\n}",
        "t/C.vb": "<TestMethod()>\n",
        "t/Helper.cs": "// [Fact]\nvar x = items[Factor];\nList<Test> tests;\nvar y = map[Test];",
    }
    assert found(files) == {"t/A.cs": "xunit", "t/B.cs": "nunit", "t/C.vb": "mstest"}


def test_ruby(found):
    paths = [
        "spec/a_spec.rb",
        "spec/spec_helper.rb",
        "test/a_test.rb",
        "test/test_helper.rb",
        "b/t/a_check.rb",
        "b/t/wip/a_check.rb",
        "b/spec/a_spec.rb",
    ]
    options = "--default-path t\n--pattern '**/*_check.rb'\n--exclude-pattern t/wip/*\n"
    assert found({"b/.rspec": options, **dict.fromkeys(paths, "")}) == {
        "b/t/a_check.rb": "rspec",
        "spec/a_spec.rb": "rspec",
        "test/a_test.rb": "minitest",
    }


def test_php(found):
    config = """<phpunit><testsuites><testsuite name="a"><directory>./tests/</directory><exclude>tests/Old</exclude>
      <directory suffix="Check.php">src/*/t</directory><file>one.php</file></testsuite></testsuites></phpunit>"""
    tests = ["one.php", "src/a/t/ACheck.php", "tests/Unit/ATest.php"]
    others = ["tests/TestCase.php", "tests/Old/ATest.php", "src/tests/ATest.php"]
    assert found({"phpunit.xml.dist": config, **dict.fromkeys(tests + others, "")}) == dict.fromkeys(tests, "phpunit")


def test_coverage_files_are_listed_and_no_tests_is_a_finding(gather):
    summary = gather({".coveragerc": "", "out/lcov.info": "", "a.py": ""}, "test_inventory").yaml["test_inventory"]
    assert summary["coverage_files"] == [
        {"path": ".coveragerc", "kind": "config"},
        {"path": "out/lcov.info", "kind": "report"},
    ]
    assert summary["test_file_count"] == 0


@pytest.mark.parametrize(
    ("name", "text"), [("a.py", FUNCTION), ("a.ts", "it('a', f)\n"), ("a.rs", "#[test]\nfn a() {}\n")]
)
def test_moving_or_adding_a_test_does_not_change_the_stream(tmp_path, name, text):
    def markers(content):
        (tmp_path / name).write_text(content)
        return streams_of(SourceFile(name, "given", str(tmp_path / name)))["test_markers"]

    before, after = markers(text), markers("\n\n" + text * 2)
    assert "cases" in before and before == after


def frameworks_of(gather, files):
    return {
        test["path"]: test["framework"] for test in gather(files, "test_inventory").raw("test_inventory")["test_files"]
    }


def test_pytest_leaves_out_what_a_conftest_always_ignores(gather):
    conftest = """\
collect_ignore = ["old"]
collect_ignore_glob = ["*_py2.py"]
if WINDOWS:
    collect_ignore.append("test_posix.py")
"""
    tests = ["a/old/test_x.py", "a/test_py2.py", "a/test_posix.py", "b/test_py2.py"]
    files = {"a/conftest.py": conftest, **dict.fromkeys(tests, "def test_it(): pass\n")}
    assert frameworks_of(gather, files) == {"a/test_posix.py": "pytest", "b/test_py2.py": "pytest"}


def test_groovy_and_scala_tests_go_by_place_and_name(gather):
    tests = {"src/test/groovy/a/CartSpec.groovy": "spock", "src/test/scala/CartSuite.scala": "unknown"}
    others = ["src/main/scala/CartSpec.scala", "src/test/groovy/BaseCartSpec.groovy", "src/test/scala/Carts.scala"]
    assert frameworks_of(gather, dict.fromkeys([*tests, *others], "")) == tests


def test_c_and_starlark(gather):
    files = {
        "a_test.cc": "#include <gtest/gtest.h>\nTEST_F(A, B) {}\n",
        "b.cpp": '#include "catch.hpp"\nTEST_CASE("b") {}\n',
        "tests/plain.c": "int main(void) { return 0; }\n",
        "tests/helper.c": "int help(void) { return 0; }\n",
        "main.c": "int main(void) { return 0; }\n",
        "rules_test.bzl": "a_test = analysistest.make(_a)\n",
    }
    assert frameworks_of(gather, files) == {
        "a_test.cc": "gtest",
        "b.cpp": "catch2",
        "tests/plain.c": "unknown",
        "rules_test.bzl": "skylib",
    }
