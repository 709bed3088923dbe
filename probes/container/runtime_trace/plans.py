"""Joins the image's settings and `.codegenie/scenarios.yaml` into what each scenario does."""

import signal
from typing import NamedTuple

from codegenie import sdk
from codegenie_schemas.scenarios import Scenario, Scenarios, Step
from codegenie_schemas.slices.runtime_trace import ScenarioName

_DEFAULT_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


class Plan(NamedTuple):
    scenario: Scenario
    command: list[str]
    environment: dict[str, str]
    workdir: str
    exposed: list[int]


def signal_number(name: str) -> int | None:
    if name.isdecimal():
        return int(name) if 0 < int(name) < signal.NSIG else None
    name = name.upper().removeprefix("SIG")
    if name.startswith("RTMIN+") and name[6:].isdecimal():
        return signal_number(str(signal.SIGRTMIN + int(name[6:])))
    return signal.Signals.__members__.get(f"SIG{name}")


def _exposed(config: sdk.Node) -> list[int]:
    pairs = (name.partition("/") for name, _ in config["ExposedPorts"].items())
    return sorted(int(port) for port, _, protocol in pairs if port.isdecimal() and protocol in ("", "tcp"))


def _health_command(config: sdk.Node) -> list[str] | None:
    match config["Healthcheck"]["Test"].texts():
        case ["CMD", *arguments] if arguments:
            return arguments
        case ["CMD-SHELL", text]:
            return [*(config["Shell"].texts() or ["/bin/sh", "-c"]), text]
    return None


def _built_in(name: ScenarioName, config: sdk.Node, is_server: bool) -> dict[str, object]:
    match name:
        case "smoke_test":
            return {"steps": [Step(http="/")]} if is_server else {"skip": True}
        case "healthcheck":
            return {"steps": [Step(run=command)]} if (command := _health_command(config)) else {"skip": True}
        case "shutdown":
            return {"signal": config["StopSignal"].text or "SIGTERM"}
        case "error_path" if is_server:
            return {"steps": [Step(http="/codegenie-no-such-path")], "exit_codes": "any"}
        case "error_path":
            return {"exit_codes": "any"}
    return {}


def _written(scenario: Scenario | None) -> dict[str, object]:
    return {field: getattr(scenario, field) for field in scenario.model_fields_set} if scenario else {}


def plan_of(name: ScenarioName, settings: Scenarios, config: sdk.Node) -> Plan | None:
    """None for a scenario that is turned off, or that neither the image nor the file gives anything to do."""
    defaults, own, exposed = settings.defaults, settings.scenarios.get(name), _exposed(config)
    written = _written(defaults) | _written(own) | {"env": defaults.env | (own.env if own else {})}
    wait_for = written.get("wait_for", "listen" if exposed or written.get("port") else "time")
    built_in = _built_in(name, config, wait_for == "listen") | ({"skip": False} if _written(own) else {})
    scenario = Scenario(**{"wait_for": wait_for} | built_in | written)
    if scenario.skip:
        return None
    entrypoint, cmd = config["Entrypoint"].texts(), config["Cmd"].texts()
    if scenario.entrypoint is not None:
        entrypoint, cmd = scenario.entrypoint, []
    command = entrypoint + (cmd if scenario.args is None else scenario.args)
    if name == "error_path" and not own and not scenario.steps and command:
        command.append("--codegenie-no-such-option")
    pairs = (entry.partition("=") for entry in config["Env"].texts())
    environment = {"PATH": _DEFAULT_PATH} | {key: value for key, _, value in pairs if key} | scenario.env
    return Plan(scenario, command, environment, config["WorkingDir"].text or "/", exposed)
