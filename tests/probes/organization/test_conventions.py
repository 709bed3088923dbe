import json

import pytest

from codegenie_schemas.slices.conventions import ConventionsFacts
from tests.support.repository import as_people_save_it

RULES = ".codegenie/conventions/a.yaml"
FILES = {
    "Dockerfile": "# never use :latest\nFROM node:20\nUSER node\n",
    "job/Dockerfile": "FROM node:latest AS a\nRUN true\nFROM b:latest\nUSER root\n",
    "src/a.ts": "// licence\nget('/healthz')\n",
    "src/deep/b.ts": "// licence\n",
    "src/logo.png": b"\x89PNG\0\0\1\2",
}


@pytest.fixture
def check(gather):
    return lambda files=FILES, **rule: gather(
        {**files, RULES: json.dumps({"rules": [{"id": "r", **rule}]})}, "conventions"
    )


@pytest.mark.parametrize(
    ("kind", "pattern", "file_glob", "outcome", "places"),
    [
        ("dockerfile_pattern", "^USER ", None, "pass", []),
        ("dockerfile_pattern", "^USER (?!root$)", None, "fail", [("job/Dockerfile", None)]),
        ("dockerfile_pattern", "^# never", "Dockerfile", "pass", []),
        ("dockerfile_pattern", "^USER ", "web/**", "not_applicable", []),
        ("dockerfile_pattern_inverted", ":latest", None, "fail", [("job/Dockerfile", 1), ("job/Dockerfile", 3)]),
        ("file_pattern", "(?i)LICENCE$", "src/**", "pass", []),
        ("file_pattern", "healthz", "src/**/*.{ts,js}", "fail", [("src/deep/b.ts", None)]),
        ("any_file_pattern", "healthz", "src/", "pass", []),
        ("any_file_pattern", "readyz", "**/*.{ts,yaml}", "fail", [("src/a.ts", None), ("src/deep/b.ts", None)]),
        ("any_file_pattern", "x", "*.ts", "not_applicable", []),
        ("missing_file", None, ".env", "pass", []),
        ("missing_file", None, "**/*.png", "fail", [("src/logo.png", None)]),
        ("missing_file", None, "src/deep", "fail", [("src/deep/b.ts", None)]),
    ],
)
def test_each_kind_of_rule(check, kind, pattern, file_glob, outcome, places):
    context = check(kind=kind, pattern=pattern, file_glob=file_glob)
    (rule,) = context.raw("conventions")["conventions"]
    assert (rule["outcome"], [(each["path"], each["line"]) for each in rule["violations"]]) == (outcome, places)
    assert context.yaml["index_health"]["conventions"]["freshness"]["kind"] == "fresh"


@pytest.mark.parametrize("text", as_people_save_it("FROM a\nUSER node\n").values())
def test_line_ends_and_encodings_do_not_matter(check, text):
    context = check({"Dockerfile": text}, kind="dockerfile_pattern", pattern="^USER node$")
    assert context.yaml["organizational"]["conventions"]["followed"] == ["r"]


def test_a_dockerfile_with_a_languages_extension_is_told_by_its_content(check):
    context = check(
        {"Dockerfile.go": "FROM golang\n", "Dockerfile.java": "class Dockerfile {}"},
        kind="dockerfile_pattern",
        pattern="^USER",
    )
    assert context.raw("conventions")["conventions"][0]["violations"] == [{"path": "Dockerfile.go", "line": None}]


def test_a_pattern_cannot_hang_the_gather(check):
    files = {f"{number}.txt": "a" * 80 + "!" for number in range(50)}
    linear = check(files, kind="file_pattern", file_glob="*.txt", pattern="^(a+)+$")
    assert linear.yaml["organizational"]["conventions"]["violated"] == ["r"]


def test_a_pattern_that_times_out_fails_the_action_so_that_nothing_is_cached(check, capsys):
    with pytest.raises(SystemExit, match="124"):
        check({"a.txt": "a" * 60 + "!"}, kind="file_pattern", file_glob="*.txt", pattern="^(?=a)(a+)+$")
    assert f"{RULES}:1" in capsys.readouterr().err


def test_a_file_that_was_not_searched_does_not_pass(check):
    context = check({"a.js": "ok", "b.js": "ok" * 5_000_001}, kind="file_pattern", file_glob="*.js", pattern="ok")
    assert context.yaml["organizational"]["conventions"]["undecided"] == ["r"]
    assert context.warnings("conventions") == [("not_searched", "b.js", None)]


def test_a_wrong_rule_costs_only_itself_and_makes_the_index_stale(gather):
    rules = """\
rules:
  - {id: a, kind: file_pattern, file_glob: "*", pattern: "("}
  - {id: b, kind: no_such_kind}
  - {id: c, kind: file_pattern, pattern: x}
  - {id: 4, kind: dockerfile_pattern, pattern: 20, file_glob: Dockerfile}
  - just words
"""
    context = gather({**FILES, RULES: rules}, "conventions")
    assert context.yaml["organizational"]["conventions"]["followed"] == ["4"]
    assert context.warnings("conventions") == [("schema_error", RULES, line) for line in (2, 3, 4, 6)]
    assert context.yaml["index_health"]["conventions"]["freshness"]["reason"]["kind"] == "indexer_error"


def test_the_users_rule_wins_aloud(gather):
    rule = "rules: [{id: r, kind: missing_file, file_glob: %s}]"
    context = gather({**FILES, RULES: rule % "Dockerfile"}, "conventions", home={"conventions/b.yml": rule % "none"})
    assert context.yaml["organizational"]["conventions"]["followed"] == ["r"]
    assert context.warnings("conventions") == [("convention_shadowed", RULES, 1)]


def test_a_target_is_judged_by_its_own_files(check):
    facts = ConventionsFacts.model_validate(
        check(kind="dockerfile_pattern_inverted", pattern=":latest").raw("conventions")
    )
    outcomes = [facts.within({path}).conventions[0].outcome for path in ("Dockerfile", "job/Dockerfile", "src/a.ts")]
    assert outcomes == ["pass", "fail", "not_applicable"]
