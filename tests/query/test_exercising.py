import pytest

from codegenie.query import Trusted, UnknownSubject
from tests.support.repository import commit

PROBES = ("import_graph", "test_inventory", "symbol_graph", "test_coverage_mapping", "file_references")
PYTEST = {"pyproject.toml": "[project]\nname = 'x'\ndependencies = ['pytest']\n"}
TEST = "\ndef test_it(): ...\n"


def found(context, subject):
    return {result.file: result.via for result in context.tests_exercising(subject).results}


def test_python_runs_conftests_and_the_packages_above_an_import(ask):
    files = {
        "lib/__init__.py": "",
        "lib/db.py": "def connect(): ...\n",
        "lib/deep/__init__.py": "",
        "lib/deep/tax.py": "",
        "tests/db/conftest.py": "import lib.db",
        "tests/db/inner/test_a.py": TEST,
        "tests/db_other/test_b.py": "import lib.deep.tax" + TEST,
    }
    context = ask(PYTEST | files, *PROBES)
    assert (
        found(context, "connect")
        == found(context, "lib.db")
        == {"tests/db/inner/test_a.py": ["tests/db/conftest.py", "lib/db.py"]}
    )
    assert list(found(context, "lib/deep/__init__.py")) == ["tests/db_other/test_b.py"]
    assert sorted(found(context, "lib/__init__.py")) == ["tests/db/inner/test_a.py", "tests/db_other/test_b.py"]
    with pytest.raises(UnknownSubject, match="did you mean connect"):
        context.tests_exercising("conect")


def test_a_go_package_is_one_unit_but_its_tests_are_not_imported(ask):
    test = '\nimport "testing"\nfunc TestIt(t *testing.T) {}\n'
    files = {
        "go.mod": "module example.com/m\n",
        "a/a.go": "package a\n",
        "a/a_test.go": "package a" + test,
        "b/uses.go": 'package b\nimport "example.com/m/a"\n',
        "b/b_test.go": "package b" + test,
        "b/c/c_test.go": "package c" + test,
    }
    context = ask(files, *PROBES)
    assert list(found(context, "a/a.go")) == ["a/a_test.go", "b/b_test.go"]
    assert list(found(context, "a/a_test.go")) == ["a/a_test.go"]


def test_a_setup_file_runs_with_every_test_of_its_suite(ask):
    manifest = '{"devDependencies": {"jest": "^29"}, "jest": {"setupFiles": ["./setup.js"]}}'
    files = {
        "package.json": manifest,
        "setup.js": "require('./clock.js')",
        "clock.js": "",
        "a.test.js": "test('a', () => {})",
    }
    assert found(ask(files, *PROBES), "clock.js") == {"a.test.js": ["setup.js", "clock.js"]}


def test_coverage_comes_first_and_knows_a_symbols_lines(ask, tmp_path):
    files = {
        "lib.py": "def one():\n    return 1\ndef two():\n    return 2\n",
        "tests/test_a.py": "import lib" + TEST,
        "tests/test_z.py": TEST,
        "lcov.info": "TN:tests/test_z.py\nSF:lib.py\nDA:2,1\nDA:4,0\nend_of_record\n",
    }
    assert list(found(ask(PYTEST | files, *PROBES), "two")) == ["tests/test_z.py", "tests/test_a.py"], "it is unproven"
    commit(tmp_path / "repo", PYTEST | files)
    context = ask(tmp_path / "repo", *PROBES)
    evidence = [(each.file, each.evidence) for each in context.tests_exercising("one").results]
    assert evidence == [("tests/test_z.py", "coverage"), ("tests/test_a.py", "imports")]
    assert list(found(context, "two")) == ["tests/test_a.py"]


@pytest.mark.parametrize(("test_source", "expected"), [("import './load.js'", [("b.test.js", "package")]), ("", [])])
def test_a_computed_import_widens_to_the_tests_behind_it(ask, test_source, expected):
    files = {"package.json": '{"devDependencies": {"jest": "^29"}}', "load.js": "import(name)", "a.js": ""}
    other = {"other/package.json": '{"name": "other"}', "other/c.js": ""}
    context = ask(files | other | {"b.test.js": f"{test_source}\ntest('b', () => {{}})"}, *PROBES, "dep_graph")
    answer = context.tests_exercising("a.js")
    assert ([(test.file, test.evidence) for test in answer.results], answer.confidence) == (expected, Trusted())
    assert context.tests_exercising("other/c.js").results == []
