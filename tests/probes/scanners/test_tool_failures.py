"""What becomes of a scan whose tool is missing or misbehaves. Shell scripts stand for the tools."""

import json
import shlex

import pytest

from codegenie.sdk.redaction import fingerprint
from tests.support.real_tools import fake_tool, real_tools
from tests.support.repository import commit, fake_secret, git

FILES = {"a.py": "x = 1\n"}
TOOLS = {"semgrep": "semgrep", "ast_grep": "ast-grep", "ripgrep_curated": "ripgrep", "secret_scan": "kingfisher"}
each_scanner = pytest.mark.parametrize("probe", TOOLS)


def prints(data):
    return f"printf %s {shlex.quote(json.dumps(data))}"


def kingfisher_report(read):
    audit = {"summary": {"scan_partial": 0, "scan_failed": 0}}
    return prints({"findings": [], "audit": audit, "metadata": {"summary": {"blobs_scanned": read}}})


@pytest.fixture
def scan(gather, tmp_path):
    def run(probe, script, files=FILES, tool=None):
        return gather(files, probe, tools={tool or TOOLS[probe]: fake_tool(tmp_path / "tool", script)}, may_crash=True)

    return run


@each_scanner
def test_the_fast_profile_runs_no_scanner(gather, probe):
    context = gather(FILES, probe)
    assert (context.status(probe)["reason"], context.yaml["gather_status"]) == ("not_in_profile", "complete")


@pytest.mark.parametrize("probe", [*TOOLS, "security_index"])
def test_a_missing_tool_makes_the_gather_partial(gather, probe):
    context = gather(FILES, probe, tools={})
    assert context.yaml["probe_failures"] == [{"probe": probe, "reason": "tool_missing"}]
    assert context.yaml.get(probe) is None


@each_scanner
@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("true", "bad_tool_output"),
        ("echo private_words", "bad_tool_output"),
        ("""echo '{"results": [{"private_words": '""", "bad_tool_output"),
        ("echo '[1]'; echo scannedFileCount=1 >&2", "bad_tool_output"),
        ("echo private_words >&2; exit 99", "tool_failed"),
        ("exec cat /dev/zero", "tool_output_too_large"),
    ],
)
def test_bad_output_is_a_typed_failure_that_quotes_nothing(scan, probe, script, reason):
    context = scan(probe, script)
    assert (context.status(probe)["status"], context.status(probe)["reason"]) == ("failed", reason)
    assert context.yaml.get(probe) is None and not context.holds("private_words")


@each_scanner
def test_a_killed_tool_fails_the_action_so_that_nothing_is_cached(scan, probe):
    with pytest.raises(SystemExit, match="121"):
        scan(probe, "kill -KILL $$")


@pytest.mark.parametrize(
    ("probe", "script"),
    [
        ("semgrep", prints({"results": [], "errors": [], "paths": {"scanned": []}})),
        ("ast_grep", "echo 'sg: summary|file: scannedFileCount=0,skippedFileCount=0' >&2"),
        ("ripgrep_curated", prints({"type": "summary"}) + "; exit 1"),
        ("secret_scan", kingfisher_report(read=0)),
    ],
)
def test_a_tool_that_read_no_file_is_a_failure_and_not_a_clean_scan(scan, probe, script):
    assert scan(probe, script).status(probe)["reason"] == "nothing_scanned"


def test_kingfisher_must_read_every_file(scan):
    context = scan("secret_scan", kingfisher_report(read=1), {"a": "1", "b": "2"})
    assert context.status("secret_scan")["reason"] == "incomplete_scan"


def test_kingfisher_neither_validates_nor_looks_for_updates(scan, tmp_path):
    scan("secret_scan", f'echo "$@" > {tmp_path}/arguments; {kingfisher_report(read=1)}')
    assert {"--no-validate", "--no-update-check"} <= set((tmp_path / "arguments").read_text().split())


def test_gitleaks_is_preferred_and_given_a_config_of_our_own(gather, tmp_path):
    token = fake_secret("ghp_")
    leak = {
        "RuleID": "github-pat",
        "File": "a.py",
        "StartLine": 1,
        "Secret": token,
        "Match": token,
        "Commit": "",
        "Date": "",
    }
    script = f"""for each; do case $each in
      --config=*) grep -q useDefault "${{each#*=}}" && test ! -e .gitleaksignore && own=1 ;;
      --report-path=*) {prints([leak])} > "${{each#*=}}" ;;
    esac; done; test "$own" """
    tools = {"gitleaks": fake_tool(tmp_path / "a", script), "kingfisher": fake_tool(tmp_path / "b", "exit 1")}
    context = gather(
        {**FILES, ".gitleaks.toml": "", ".gitleaksignore": "a.py:github-pat:1"}, "secret_scan", tools=tools
    )
    assert context.raw("secret_scan")["findings"] == [
        {"path": "a.py", "line": 1, "rule": "github-pat", "fingerprint": fingerprint(token)}
    ]
    assert not context.holds(token)


# Finds a secret in each file that it is given, but skips names as gitleaks does.
GITLEAKS = """for option; do case $option in --report-path=*) report=${option#*=} ;; esac; done
find . -type f | grep -v -e '[.]tar' -e '[.]br' -e '[.]gz' |
  sed 's|.*|{"RuleID": "r", "File": "&", "StartLine": 1, "Secret": "s", "Commit": "", "Date": ""}|' | paste -sd, |
  sed 's/.*/[&]/' > "$report"
"""


def test_gitleaks_is_given_no_name_that_it_takes_for_an_archive(scan):
    files = dict.fromkeys(["Directory.Build.targets", "a.py", "pt.br/app.gzip.js"], "text")
    findings = scan("secret_scan", GITLEAKS, files, tool="gitleaks").raw("secret_scan")["findings"]
    assert [finding["path"] for finding in findings] == list(files)


def test_an_error_that_gitleaks_logs_is_no_clean_scan(scan):
    script = GITLEAKS + "echo '1:02PM ERR [git] fatal: bad object' >&2"
    assert scan("secret_scan", script, tool="gitleaks").status("secret_scan")["reason"] == "incomplete_scan"


def test_gitleaks_is_shown_what_a_merge_adds(gather, tmp_path):
    commit(root := tmp_path / "repo", FILES)
    git(root, "checkout", "-b", "side")
    commit(root, {"b.py": ""})
    git(root, "checkout", "main")
    git(root, "merge", "--no-ff", "--no-commit", "side")
    commit(root, {"a.py": "added_in_the_merge"})
    script = f"""[ "$1" = dir ] || git log -p -U0 ${{2#--log-opts=}} > {tmp_path}/shown\n{GITLEAKS}"""
    tools = real_tools("git") | {"gitleaks": fake_tool(tmp_path / "gitleaks", script)}
    gather(root, "secret_scan", folders={"git": root / ".git"}, tools=tools)
    assert "+added_in_the_merge" in (tmp_path / "shown").read_text()


@pytest.mark.parametrize(
    "feature",
    ["mode: join", "validators: [{http: {}}]", "patterns: [{pattern-where-python: x}]"],
)
def test_a_semgrep_rule_that_would_run_code_or_fetch_never_reaches_the_tool(scan, tmp_path, feature):
    pack = f"rules:\n- {{id: a, languages: [python], pattern: marker_word, {feature}}}\n"
    report = prints({"results": [], "errors": [], "paths": {"scanned": ["a.py"]}})
    script = f"cat ../scratch/rules.json > {tmp_path}/rules; {report}"
    context = scan("semgrep", script, {**FILES, ".codegenie/rules/semgrep/a.yaml": pack})
    assert context.warnings("semgrep") == [("bad_rules", ".codegenie/rules/semgrep/a.yaml", 2)]
    assert "eval(" in (rules := (tmp_path / "rules").read_text()) and "marker_word" not in rules
