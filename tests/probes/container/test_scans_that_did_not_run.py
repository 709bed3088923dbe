import json

import pytest

from codegenie.toolbox.discovery import Found
from tests.support.images import ImageOf
from tests.support.real_tools import fake_tool
from tests.support.repository import write_files

LOCKED = {"package-lock.json": "{}"}
PACKAGE = {"name": "left-pad", "version": "1.0.0", "type": "npm", "locations": [{"path": "/package-lock.json"}]}


def prints(*artifacts):
    document = {"artifacts": artifacts, "source": {"type": "directory"}, "descriptor": {"name": "syft", "version": "1"}}
    return f"echo '{json.dumps(document)}'"


@pytest.mark.parametrize(
    ("scripts", "status", "reason"),
    [
        ({"grype": ""}, "skipped", "tool_missing"),
        ({"syft": prints(PACKAGE)}, "skipped", "tool_missing"),
        ({"syft": prints(PACKAGE), "grype": "", "grype-db": None}, "skipped", "tool_missing"),
        ({"syft": prints(), "grype": ""}, "skipped", "no_inputs"),
        ({"syft": prints(PACKAGE | {"version": "UNKNOWN"}), "grype": ""}, "skipped", "no_inputs"),
        ({"syft": "echo '{\"artifacts\": ['", "grype": ""}, "failed", "dependency_failed"),
        ({"syft": prints(PACKAGE), "grype": "exit 1"}, "failed", "tool_failed"),
        ({"syft": prints(PACKAGE), "grype": "echo '{\"matches\": []}'"}, "failed", "bad_tool_output"),
    ],
)
def test_a_scan_that_did_not_happen_is_never_zero_findings(gather, tmp_path, scripts, status, reason):
    tools = {name: fake_tool(tmp_path / name, script) for name, script in scripts.items() if script is not None}
    tools |= {} if "grype-db" in scripts else {"grype-db": Found("2026-01-01", "fake", str(tmp_path))}
    context = gather(LOCKED, "cve", tools=tools, may_crash=True)
    assert (context.status("cve")["status"], context.status("cve")["reason"]) == (status, reason)
    assert context.yaml.get("cve_scan") is None
    assert context.yaml["gather_status"] == ("complete" if reason == "no_inputs" else "partial")


def test_nothing_in_the_repository_turns_tracing_on(gather, tmp_path):
    files = {".codegenie/scenarios.yaml": "scenarios: {}", "@trace_request/yes": "", "@trace/trace.json": ""}
    context = gather(files, "runtime_trace", folders={"image": ImageOf({}).layout(tmp_path)}, tools={})
    assert (context.status("runtime_trace")["reason"], context.yaml["gather_status"]) == ("not_configured", "complete")


@pytest.mark.parametrize(
    ("image", "scenarios", "has_tools", "reason", "message"),
    [
        (None, "", True, "no_image", "no image"),
        (ImageOf({}), "", False, "tool_missing", "bubblewrap"),
        (ImageOf({}, platform="windows/amd64"), "", True, "other_platform", "windows/amd64"),
        (ImageOf({}), "scenarios:\n  startup:\n    steps: [{status: 200}]", True, "schema_error", "scenarios.yaml:3"),
        (ImageOf({}), "defaults:\n  timeout_seconds: 121", True, "schema_error", "scenarios.yaml:2"),
        (ImageOf({}), "scenarios:\n  start_up: {}", True, "schema_error", "start_up"),
    ],
)
def test_a_trace_that_cannot_be_made_says_why(gather, tmp_path, image, scenarios, has_tools, reason, message):
    folders = {"trace_request": write_files(tmp_path / "asked", {"yes": ""})}
    folders |= {"image": image.layout(tmp_path)} if image else {}
    tools = {name: fake_tool(tmp_path / name, "exit 1") for name in ("strace", "bwrap", "unshare") if has_tools}
    context = gather(
        {".codegenie/scenarios.yaml": scenarios}, "runtime_trace", folders=folders, tools=tools, may_crash=True
    )
    assert context.status("runtime_trace")["reason"] == reason
    assert message in context.status("runtime_trace")["message"]


def test_a_prebuilt_trace_is_checked_against_the_image(gather, tmp_path):
    traced, other = ImageOf({"a": "1"}), ImageOf({"a": "2"})
    lists = "binaries_executed binaries_missing shell_invocations shared_libraries certificate_paths ports endpoints files_read files_written"
    trace = {
        "image": {"id": traced.id},
        "given_image": {"id": traced.id},
        "scenarios": {"startup": {"kind": "completed", "exit_code": 0}},
    }
    (tmp_path / "trace.json").write_text(json.dumps(trace | {name: [] for name in lists.split()}))

    def freshness(image):
        folders = {"trace": tmp_path / "trace.json"} | ({"image": image.layout(tmp_path)} if image else {})
        found = gather({"a": ""}, "runtime_trace", folders=folders, tools={}).yaml["index_health"]["runtime_trace"]
        return found["freshness"].get("reason", found["freshness"])["kind"]

    assert [freshness(each) for each in (traced, other, None)] == ["fresh", "digest_mismatch", "indexer_error"]


@pytest.mark.parametrize(("group", "probe"), [("trace", "runtime_trace"), ("sbom", "sbom")])
@pytest.mark.parametrize("text", ["", "[]", '{"bomFormat": "CycloneDX"}'])
def test_a_prebuilt_file_of_another_kind_fails_its_probe(gather, tmp_path, group, probe, text):
    (tmp_path / "given.json").write_text(text)
    context = gather({"a": ""}, probe, folders={group: tmp_path / "given.json"}, tools={}, may_crash=True)
    assert context.status(probe)["reason"] == f"bad_{group}"
