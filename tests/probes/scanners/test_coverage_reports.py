import json
import sqlite3
from contextlib import closing

import pytest

from codegenie.sources.coverage_reports import USUAL_NAME
from codegenie_schemas.slices.test_coverage_mapping import CoverageFacts
from tests.support.declarations import default_probes
from tests.support.repository import as_people_save_it, commit, git, write_files

PROBE = "test_coverage_mapping"
LCOV = "TN:\nSF:%s\nDA:1,3\nDA:2,0\nDA:3,0,checksum\nend_of_record\n"
STATEMENTS = {str(n): {"start": {"line": line}, "end": {"line": 9}} for n, line in enumerate([1, 1, 2, 3])}
REPORTS = {
    "lcov": ("web/coverage/lcov.info", LCOV % "src/a.ts", "web/src/a.ts"),
    "go": (
        "web/coverage.out",
        "mode: set\nexample.com/site/a.go:1.1,1.9 1 1\nexample.com/site/a.go:2.1,3.2 2 0\n",
        "web/a.go",
    ),
    "cobertura": (
        "coverage.xml",
        '<?xml version="1.0"?>\n<coverage><sources><source>C:\\ci\\shop\\web</source></sources><packages><package><classes>'
        '<class filename="a.py"><lines><line number="1" hits="1"/><line number="2" hits="0"/><line number="3" hits="0"/>'
        "</lines></class></classes></package></packages></coverage>\n",
        "web/a.py",
    ),
    "jacoco": (
        "web/target/jacoco.xml",
        '<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">\n<report><group><package name="shop">'
        '<sourcefile name="A.java"><line nr="1" ci="2"/><line nr="2" ci="0"/><line nr="3" ci="0"/></sourcefile>'
        "</package></group></report>\n",
        "web/src/main/java/shop/A.java",
    ),
    "istanbul": (
        "coverage-final.json",
        json.dumps({"/ci/shop/web/a.js": {"statementMap": STATEMENTS, "s": {"0": 0, "1": 1, "2": 0, "3": 0}}}),
        "web/a.js",
    ),
    "coverage_py": (
        "coverage.json",
        json.dumps({"files": {"web/a.py": {"executed_lines": [1], "missing_lines": [2, 3]}}}),
        "web/a.py",
    ),
}


@pytest.fixture
def coverage(gather):
    return lambda files: CoverageFacts.model_validate(gather(files, PROBE).raw(PROBE))


@pytest.mark.parametrize("name", REPORTS)
def test_each_format_gives_the_same_lines(coverage, name):
    report, text, source = REPORTS[name]
    for saved in (text, as_people_save_it(text)["utf-16"]):
        facts = coverage({report: saved, source: "", source.replace("web/", "other/"): ""})
        assert [(each.format, each.unmatched) for each in facts.reports] == [(name, [])]
        assert [(f.path, f.lines_found, f.lines_hit, f.missed) for f in facts.files] == [(source, 3, 1, [(2, 3)])]


def test_a_path_that_fits_no_one_file_is_not_guessed(gather):
    unmatched = ["/ci/node_modules/x/index.js", "/usr/lib/index.js", "gone.js", "util.js"]
    report = "".join(LCOV % path for path in ["/ci/lib/x.js", "/ci/main.js", *unmatched])
    sources = dict.fromkeys(["lib/x.js", "main.js", "index.js", "a/util.js", "b/util.js"], "")
    context = gather({"lcov.info": report, **sources}, PROBE)
    assert [file["path"] for file in context.raw(PROBE)["files"]] == ["lib/x.js", "main.js"]
    assert context.raw(PROBE)["reports"][0]["unmatched"] == unmatched
    assert context.warnings(PROBE) == [("unmatched_paths", "lcov.info", None)]


SOURCES = {"shop/tax.py": "", "tests/test_tax.py": "", "tests/test_cart.py": ""}


@pytest.mark.parametrize(
    "context", ["tests/test_tax.py::test_rate[a.b]|run", "test_tax.TaxTest.test_rate", "tests.test_tax.test_rate"]
)
def test_a_context_names_its_test_file(coverage, context):
    entry = {"executed_lines": [1, 5, 6], "contexts": {"1": [""], "5": [context], "6": [context, "nightly"]}}
    facts = coverage({"coverage.json": json.dumps({"files": {"shop/tax.py": entry}}), **SOURCES})
    assert [(test.file, test.lines) for test in facts.tests_covering("shop/tax.py", (6, 9))] == [
        ("tests/test_tax.py", [(5, 6)])
    ]
    assert facts.tests_covering("shop/tax.py", (1, 4)) == []


def test_reports_are_joined_and_an_lcov_test_name_counts_only_where_a_line_ran(coverage):
    first = "TN:tests_test_tax_py\nSF:shop/tax.py\nDA:2,1\nend_of_record\nTN:test_cart\nSF:shop/tax.py\nDA:2,0\nend_of_record\n"
    (file,) = coverage({"a.lcov": first, "b.lcov": LCOV % "shop/tax.py", **SOURCES}).files
    assert (file.reports, file.missed, [test.file for test in file.tests]) == (
        ["a.lcov", "b.lcov"],
        [(3, 3)],
        ["tests/test_tax.py"],
    )


def _database(arcs="CREATE TABLE arc (file_id, context_id, fromno, tono)"):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(f"""
            CREATE TABLE file (id, path); CREATE TABLE context (id, context);
            CREATE TABLE line_bits (file_id, context_id, numbits); {arcs};
            INSERT INTO file VALUES (1, '/ci/shop/tax.py');
            INSERT INTO context VALUES (1, 'tests/test_tax.py::test_rate|run');
            INSERT INTO line_bits VALUES (1, 1, x'0602');
        """)
        return database.serialize()


def test_an_ignored_database_is_read_once_it_is_configured(gather, coverage):
    files = {".coverage": _database(), ".gitignore": ".coverage", **SOURCES}
    assert gather(files, PROBE).status(PROBE)["status"] == "skipped"
    (file,) = coverage({**files, ".codegenie/config.yaml": "coverage_files: [.coverage]"}).files
    assert (file.lines_found, file.lines_hit) == (None, 3)
    assert file.tests[0].model_dump() == {
        "file": "tests/test_tax.py",
        "names": ["tests/test_tax.py::test_rate"],
        "lines": [(1, 2), (9, 9)],
    }


def test_a_broken_report_is_named_and_the_others_are_read(gather):
    endless = "CREATE VIEW arc AS WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x FROM n) SELECT x file_id, x context_id, x fromno, x tono FROM n"
    broken = {
        "a/.coverage": _database(endless),
        "b/.coverage": _database()[:600],
        "cover.out": "mode: set\na.go:1.1,999999999.1 1 1\n",
        "coverage.xml": "<coverage>",
        "cut.lcov": "SF:shop/tax.py\nDA:1,1\n",
    }
    context = gather({**broken, "lcov.info": LCOV % "shop/tax.py", "testdata/lcov.info": LCOV % "x", **SOURCES}, PROBE)
    assert [warning[:2] for warning in context.warnings(PROBE)] == [("parse_error", path) for path in broken]
    assert context.yaml[PROBE]["reports"] == ["lcov.info"]


SOURCE = "one()\ntwo()\nthree()\n"


def judged(context):
    health = context.yaml["index_health"]["coverage"]
    return health["freshness"].get("reason", health["freshness"])["kind"], health["confidence"]


def test_a_tracked_report_is_judged_by_git(gather, tmp_path):
    root = tmp_path / "repo"
    commit(root, {"a.js": SOURCE, "lcov.info": LCOV % "a.js"})
    commit(root, {"README.md": "Changes nothing that it names."})
    assert judged(gather(root, PROBE)) == ("fresh", "high")
    write_files(root, {"a.js": SOURCE.upper()})
    assert judged(gather(root, PROBE)) == ("digest_mismatch", "low")
    commit(root)
    assert judged(gather(root, PROBE)) == ("commits_behind", "low")

    git(tmp_path, "clone", "--depth=1", root.as_uri(), "shallow")
    assert judged(gather(tmp_path / "shallow", PROBE)) == ("fresh", "medium")
    write_files(root, {"lcov.info": (LCOV % "a.js").replace("1,3", "1,4")})
    assert judged(gather(root, PROBE)) == ("fresh", "medium")
    commit(root)
    assert judged(gather(root, PROBE)) == ("fresh", "high")


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        (SOURCE, "fresh"),
        ("one()\n\nthree()\n", "fresh"),
        ("one()\n", "indexer_error"),
        ("one()\ntwo()\n// moved\nthree()\n", "indexer_error"),
    ],
)
def test_any_other_report_is_judged_by_what_it_says(gather, source, kind):
    assert judged(gather({"a.js": source, "lcov.info": LCOV % "a.js"}, PROBE))[0] == kind


def test_git_is_asked_about_every_name_that_the_probe_reads():
    names = [glob.replace("*", "x") for glob in default_probes()[PROBE].declared_inputs if glob[0] != "@"]
    assert len(names) > 5 and all(map(USUAL_NAME.search, names))
