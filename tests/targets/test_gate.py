import pytest

from codegenie.targets import gate
from tests.support.repository import commit

ALL = ["partial_gather", "stale_index", "violated_convention", "violated_policy"]
POLICY = {"Dockerfile": "FROM a\nUSER root\n", ".codegenie/policy.yaml": "allow_root_user: false\n"}


@pytest.fixture
def errors(gather, tmp_path):
    def judge(files, fail_on=ALL):
        commit(tmp_path / "repo", files)
        context = gather(tmp_path / "repo")
        gate.run({"context": str(context.folder), "fail_on": fail_on, "verdict": str(tmp_path / "verdict")})
        lines = (tmp_path / "verdict").read_text().splitlines()
        assert all(line.startswith("hint: ") for line in lines[1::2])
        return [line.removeprefix("error: ") for line in lines[::2]]

    return judge


def test_a_stale_index_fails_unless_that_check_is_left_out(errors):
    files = {"a.ts": "export {}\n", "big.ts": " " * 10_000_001}
    assert "the index import_graph is stale (coverage_gap): covers 1 of 2 files" in errors(files)
    assert errors({}, ["partial_gather"]) == []


@pytest.mark.parametrize(
    ("exception", "waived"),
    [
        ("id: allow_root_user, expires: 2026-01-01", True),
        ("id: allow_root_user, expires: 2026-01-01, paths: [Docker*]", True),
        ("id: allow_root_user, expires: 2025-12-31", False),
        ("id: allow_root_user, expires: 2026-01-01, paths: [other]", False),
        ("id: allow_root_user, expires: 2026-01-01, tasks: [upgrade]", False),
        ("id: another, expires: 2026-01-01", False),
    ],
)
def test_only_an_active_exception_for_that_rule_and_path_waives_it(errors, exception, waived):
    found = errors({**POLICY, ".codegenie/exceptions.yaml": f"exceptions: [{{reason: r, {exception}}}]"})
    assert found == ([] if waived else ["Dockerfile:2: root breaks allow_root_user in .codegenie/policy.yaml"])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".codegenie/policy.yaml", "allow_root_user: [\n"),
        (".codegenie/conventions/a.yaml", "rules: [\n"),
        (".codegenie/conventions/a.yaml", "rules: [{id: a, kind: no_such_kind}]\n"),
        ("AGENTS.md", "---\npolicy_repos: [acme/policy]\n---\n"),
    ],
)
def test_a_rule_that_was_not_checked_does_not_pass(errors, path, text):
    (error,) = errors({"Dockerfile": "FROM a\n", path: text}, ALL[2:])
    assert error.startswith(path) and "a rule was not checked" in error
