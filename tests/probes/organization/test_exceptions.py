from tests.support.repository import commit

PATH = ".codegenie/exceptions.yaml"
WAIVERS = """\
exceptions:
  - {id: today, reason: r, expires: 2026-01-01, paths: Dockerfile}
  - {id: yesterday, reason: r, expires: "2025-12-31T10:00:00Z"}
  - {id: forever, reason: r}
  - {id: number, reason: r, expires: 20270131}
  - {id: ambiguous, reason: r, expires: 01/02/2027}
  - {id: no-such-day, reason: r, expires: 2027-02-30}
  - {id: today, reason: again, expires: 2030-01-01}
"""


def _ids(context):
    return {
        state: [each["id"] for each in entries]
        for state, entries in context.yaml["organizational"]["exceptions"].items()
    }


def test_an_exception_holds_through_its_last_day(gather, tmp_path):
    commit(tmp_path / "repo", {PATH: WAIVERS})
    context = gather(tmp_path / "repo", "exceptions")
    assert _ids(context) == {"active": ["today"], "expired": ["yesterday"], "unjudged": []}
    assert context.warnings("exceptions") == [("schema_error", PATH, line) for line in range(4, 9)]
    assert context.raw("exceptions")["exceptions"][1]["paths"] == ["Dockerfile"]


def test_without_a_commit_there_is_no_date(gather):
    assert _ids(gather({PATH: WAIVERS}, "exceptions")) == {
        "active": [],
        "expired": [],
        "unjudged": ["yesterday", "today"],
    }
