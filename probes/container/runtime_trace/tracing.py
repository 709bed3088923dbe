"""Runs the five scenarios, one after another, and joins what they show."""

import tempfile
import time
from collections import defaultdict
from pathlib import Path

from codegenie import sdk
from codegenie.delivery.images.image_layout import Image
from codegenie_schemas.scenarios import ALL_SCENARIOS_SECONDS, Scenario, Scenarios
from codegenie_schemas.slices.runtime_trace import (
    SCENARIO_NAMES,
    Failed,
    Observed,
    Outcome,
    RuntimeTraceFacts,
    ScenarioName,
    ShellInvocation,
    Skipped,
)
from probes.container.runtime_trace import strace
from probes.container.runtime_trace.isolation import play_isolated, unavailable
from probes.container.runtime_trace.observations import Observations, Shell
from probes.container.runtime_trace.plans import Plan, plan_of
from probes.container.runtime_trace.rootfs import RootFileSystem, unlock
from probes.container.runtime_trace.sandbox import Log, Sandbox
from probes.container.runtime_trace.scenario import LARGEST_TRACE_BYTES

_LISTS = [name for name, field in RuntimeTraceFacts.model_fields.items() if field.annotation == list[Observed]]


def _calls(log: Log) -> list[strace.Call]:
    with log.trace.open(errors="replace") as file:
        return list(strace.calls(file.readlines(LARGEST_TRACE_BYTES)))


def _check_machine(tools: dict[str, sdk.Tool], folder: Path) -> None:
    """Traces an attempt to start a program in an empty sandbox, to tell this machine's faults from the image's."""
    sandbox = Sandbox(tools, folder, (0, 0, "/"))
    sandbox.root.mkdir(parents=True)
    _, (log,), _ = play_isolated(tools["unshare"], sandbox, Plan(Scenario(wait_for="exit"), ["/none"], {}, "/", []), 60)
    if not any(call.name == "execve" and call.pid == log.first_pid() for call in _calls(log)):
        raise unavailable("strace 5.9 or later could not follow bwrap 0.5 or later into a new sandbox")


class _Tracer:
    def __init__(self, tools: dict[str, sdk.Tool], image: Image, scratch: Path) -> None:
        self._tools, self._scratch = tools, scratch
        self._rootfs = RootFileSystem(image, scratch / "store")
        self._account = self._rootfs.account(image.config["config"]["User"].text or "")
        self._deadline = time.monotonic() + ALL_SCENARIOS_SECONDS
        self.seen: dict[str, defaultdict[str, list[ScenarioName]]] = {field: defaultdict(list) for field in _LISTS}
        self.shells: defaultdict[Shell, list[ScenarioName]] = defaultdict(list)

    def trace(self, name: ScenarioName, plan: Plan | None) -> Outcome:
        seconds = self._deadline - time.monotonic()
        if not plan:
            return Skipped(reason="not_configured")
        if seconds < 1:
            raise sdk.TransientFailure("timeout", f"The scenarios took more than {ALL_SCENARIOS_SECONDS} s")
        if not plan.command or not self._account:
            cause = "does not define the user that it names" if plan.command else "has no ENTRYPOINT or CMD"
            return Failed(reason="not_started", message=f"The image {cause}")
        if any("\0" in text for text in (*plan.command, *plan.environment, *plan.environment.values())):
            return Failed(reason="not_started", message="The image's command or environment holds a NUL character")
        observations = Observations(self._rootfs, plan.environment)
        with tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as folder:
            sandbox = Sandbox(self._tools, Path(folder), self._account)
            self._rootfs.copy_to(sandbox.root)
            seconds = min(seconds, plan.scenario.timeout_seconds)
            outcome, logs, looked_up = play_isolated(self._tools["unshare"], sandbox, plan, seconds)
            unlock(Path(folder))
            if isinstance(outcome, Failed) and outcome.reason == "timeout":  # The machine may only have been busy.
                raise sdk.TransientFailure("timeout", f"{name}: {outcome.message}")
            started = [observations.read(_calls(log), log.first_pid() or 0, plan.workdir) for log in logs]
        for field, names in [*observations.names().items(), ("endpoints", looked_up)]:
            for wanted in names:
                self.seen[field][wanted].append(name)
        for shell in observations.shells():
            self.shells[shell].append(name)
        return outcome if started[0] else Failed(reason="not_started", message="The program could not be started")


def trace_image(tools: dict[str, sdk.Tool], image: Image, settings: Scenarios) -> RuntimeTraceFacts:
    with tempfile.TemporaryDirectory(prefix="trace-", ignore_cleanup_errors=True) as scratch:
        _check_machine(tools, Path(scratch, "check"))
        tracer = _Tracer(tools, image, Path(scratch))
        outcomes = {
            name: tracer.trace(name, plan_of(name, settings, image.config["config"])) for name in SCENARIO_NAMES
        }
    shells = sorted(tracer.shells.items(), key=lambda item: [text or "" for text in item[0]])
    return RuntimeTraceFacts(
        image=image.identity,
        given_image=image.identity,
        scenarios=outcomes,
        shell_invocations=[ShellInvocation(**shell._asdict(), scenarios=names) for shell, names in shells],
        **{
            field: [Observed(name=name, scenarios=scenarios) for name, scenarios in sorted(seen.items())]
            for field, seen in tracer.seen.items()
        },
    )
