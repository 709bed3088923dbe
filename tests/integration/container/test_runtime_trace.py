import re
import socket

import pytest

from tests.support.declarations import CHECKOUT
from tests.support.images import ImageOf
from tests.support.real_tools import fake_tool, real_tools
from tests.support.repository import fake_secret, write_files

SERVER = {"Entrypoint": ["/app/service"], "ExposedPorts": {"8080/tcp": {}}, "User": "1000"}
ONLY_STARTUP = "defaults: {skip: true}\nscenarios:\n  startup: {skip: false, %s}\n"


@pytest.fixture
def trace(gather, tmp_path):
    def run(image, scenarios=None, **tools):
        files = {".codegenie/scenarios.yaml": scenarios} if scenarios else {"README.md": ""}
        folders = {"image": image.layout(tmp_path), "trace_request": write_files(tmp_path / "asked", {"yes": ""})}
        return gather(files, "runtime_trace", folders=folders, tools=real_tools("strace", "bwrap", "unshare") | tools)

    return run


def outcomes(context):
    return {name: each.get("reason", each["kind"]) for name, each in context.yaml["runtime_trace"]["scenarios"].items()}


def test_the_documented_scenarios_show_what_is_needed_only_at_run_time(trace, service):
    page = (CHECKOUT / "docs/probes/container.md").read_text()
    scenarios = re.search(r"(?s)```yaml\n(# \.codegenie/scenarios\.yaml\n.*?)```", page)[1]
    context = trace(ImageOf(service, **SERVER), scenarios)
    found, raw = context.yaml["runtime_trace"], context.raw("runtime_trace")
    assert (found["completeness"], context.status("runtime_trace")["confidence"]) == ("complete", "high"), found
    assert raw["shell_invocations"] == [
        {
            "shell": "/bin/sh",
            "command": "/bin/uname -r; pdftotext --version; true",
            "started_by": "/app/service",
            "scenarios": ["smoke_test"],
        }
    ]
    assert raw["certificate_paths"] == [{"name": "/opt/trust/company.crt", "scenarios": ["smoke_test"]}]
    assert found["binaries_executed"] == ["/app/service", "/bin/sh", "/bin/uname", "/bin/wget"]
    assert found["binaries_missing"] == ["pdftotext"]
    libraries = {each["name"].rpartition("/")[2]: each["scenarios"] for each in raw["shared_libraries"]}
    assert libraries["libm.so.6"] == ["smoke_test"]
    assert any(name.startswith("ld-linux") for name in libraries)
    assert found["ports"] == ["8080/tcp"]
    assert found["endpoints"] == ["127.0.0.1:5432/tcp", "127.0.0.1:8080/tcp", "database.test"]
    assert raw["files_written"] == [
        {"name": "/tmp/*", "scenarios": ["smoke_test"]},
        {"name": "/tmp/stopped", "scenarios": ["shutdown"]},
    ]
    assert context.yaml["index_health"]["runtime_trace"]["freshness"]["kind"] == "fresh"
    assert trace(ImageOf(service, **SERVER), scenarios).files() == context.files()


def test_without_a_file_the_image_says_what_to_do(trace, service):
    check = {"Test": ["CMD-SHELL", "wget -q -O /dev/null http://127.0.0.1:8080/healthz"]}
    context = trace(ImageOf(service, Healthcheck=check, **SERVER))
    assert set(outcomes(context).values()) == {"completed"}
    (shell,) = context.yaml["runtime_trace"]["shell_invocations"]
    assert (shell["started_by"], shell["scenarios"]) == (None, ["healthcheck"])


def test_a_script_shows_its_interpreter_and_each_scenario_starts_afresh(trace, busybox):
    script = "#!/bin/env sh\n[ -e left ] && exit 9\n: >left\n: >/tmp/run-$$.log\ncd /etc; /bin/cat ./settings\n"
    image = ImageOf({**busybox, "srv/start": script, "etc/settings": ""}, Cmd=["./start"], WorkingDir="/srv")
    context = trace(image)
    found = context.yaml["runtime_trace"]
    assert outcomes(context) == dict.fromkeys(("startup", "shutdown", "error_path"), "completed") | dict.fromkeys(
        ("smoke_test", "healthcheck"), "not_configured"
    )
    assert (found["completeness"], context.status("runtime_trace")["confidence"]) == ("partial", "medium")
    assert found["binaries_executed"] == ["/bin/cat", "/bin/env", "/bin/sh", "/srv/start"]
    assert [(each["command"], each["started_by"]) for each in found["shell_invocations"]] == [("./start", None)]
    assert found["files_written"] == ["/srv/left", "/tmp/run-*.log"]
    assert "/etc/settings" in [each["name"] for each in context.raw("runtime_trace")["files_read"]]


@pytest.mark.parametrize(
    ("command", "settings", "reason"),
    [
        (["/nothing"], "", "not_started"),
        ([], "", "not_started"),
        (["sh", "\0"], "", "not_started"),
        (["sh", "-c", "exit 3"], "", "exit_code"),
        (["sh", "-c", ":"], "port: 80", "not_ready"),
        (["sleep", "60"], "wait_seconds: 1, signal: TERM, stop_seconds: 0.5", "step_failed"),  # PID 1 ignores it.
        (["sh", "-c", ":"], "steps: [{run: [sh, -c, exit 1]}]", "step_failed"),
        (["sh", "-c", ":"], "steps: [{http: /}]", "step_failed"),
    ],
)
def test_a_failed_scenario_says_why(trace, busybox, command, settings, reason):
    context = trace(ImageOf(busybox, Cmd=command), ONLY_STARTUP % settings)
    assert outcomes(context)["startup"] == reason
    assert context.status("runtime_trace")["confidence"] == "low"
    assert context.yaml["index_health"]["runtime_trace"]["freshness"]["reason"]["kind"] == "indexer_error"


@pytest.mark.parametrize(
    "settings",
    [
        "wait_for: listen, wait_seconds: 0.5",
        "wait_for: exit, timeout_seconds: 1",
        "wait_seconds: 1, signal: TERM, stop_seconds: 0.5",
    ],
)
def test_a_timeout_fails_the_action_so_that_nothing_is_cached(trace, busybox, settings):
    with pytest.raises(SystemExit, match="124"):
        trace(ImageOf(busybox, Cmd=["sh", "-c", "trap : TERM; sleep 60; :"]), ONLY_STARTUP % settings)


def test_a_script_whose_interpreter_is_gone_names_it(trace):
    context = trace(ImageOf({"start": "#!/bin/bash\n"}, Cmd=["/start"]), ONLY_STARTUP % "")
    assert context.yaml["runtime_trace"]["binaries_missing"] == ["/bin/bash"]


def test_the_program_has_no_capability_and_sees_no_file_or_port_of_this_machine(trace, busybox, tmp_path):
    (marker := tmp_path / "marker").touch()
    with socket.create_server(("127.0.0.1", 0)) as server:
        checks = [
            "grep -q 'CapEff:.0*$' /proc/self/status",
            f"[ ! -e {marker} ]",
            '[ "$(grep -c : /proc/net/dev)" = "$(grep -cE "lo:|tun|sit|gre|vti|tnl|span" /proc/net/dev)" ]',
            f"! grep -qi :{server.getsockname()[1]:04x} /proc/net/tcp",
        ]
        context = trace(ImageOf(busybox, Cmd=["sh", "-c", " && ".join(checks)]), ONLY_STARTUP % "wait_for: exit")
    assert context.yaml["runtime_trace"]["scenarios"]["startup"] == {"kind": "completed", "exit_code": 0}


def test_a_secret_in_a_command_is_not_kept(trace, busybox):
    secret = fake_secret("ghp_")
    context = trace(ImageOf(busybox, Cmd=["sh", "-c", f": {secret}"]), ONLY_STARTUP % "")
    assert "REDACTED" in context.yaml["runtime_trace"]["shell_invocations"][0]["command"]
    assert not context.holds(secret)


@pytest.mark.parametrize(
    ("tool", "script"), [("strace", "exit 1"), ("bwrap", "exit 1"), ("unshare", "echo not permitted >&2; exit 1")]
)
def test_a_machine_that_cannot_trace_fails_the_action_so_that_nothing_is_cached(
    trace, busybox, tmp_path, capsys, tool, script
):
    with pytest.raises(SystemExit):
        trace(ImageOf(busybox, Cmd=["sh"]), **{tool: fake_tool(tmp_path / tool, script)})
    assert "runtime_trace:sandbox_unavailable" in capsys.readouterr().err
