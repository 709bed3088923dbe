"""How a JavaScript runner is told to run chosen files once, with all that the package's own script sets up for it."""

import re
import shlex
from collections.abc import Mapping
from typing import NamedTuple

from codegenie.languages.ecmascript.testing.js_frameworks import Framework
from codegenie.syntax.shell_script import Script
from codegenie_schemas.slices.test_inventory import Invocation

_WATCHING = {"--watch", "--watchAll", "-w", "--ui", "watch", "dev", "--onlyChanged", "-o", "--changed", "--lastCommit"}
_FILTERS = {
    *("-t", "--testNamePattern", "--testPathPattern", "--testPathPatterns", "--changedSince", "--shard", "--dir"),
    *("-g", "--grep", "--grep-invert", "--fgrep", "--spec", "--test-name-pattern"),
}
_TAKE_A_VALUE = {
    *("-c", "--config", "--config-file", "-r", "--require", "--import", "--loader", "--env-file", "--env", "--project"),
    *("--reporter", "--test-reporter", "--timeout", "--maxWorkers", "--mode", "--environment", "--root", "--rootDir"),
    *("--selectProjects", "--browser", "--extension", "--file", "--pool", "--workers", "--testTimeout", "-R"),
}
_BEFORE_FILES = {"jest": " --runTestsByPath ", "cypress": " --spec "}
_LOADS_WHAT_IT_IS_GIVEN = ("mocha", "node:test", "ava", "jasmine")  # So they may be given compiled files.
_ASSIGNMENTS = re.compile(r"""(?:\w+=(?:"[^"]*"|'[^']*'|\S)*\s+)*""")


class Launch(NamedTuple):
    manager: str
    executor: str  # Such as `npx`.


def _invocation(framework: Framework, command: str, separator: str = "") -> Invocation:
    before = separator + _BEFORE_FILES.get(framework.name, " ")
    return Invocation(command=command, before=before, between="," if framework.name == "cypress" else " ")


def without_script(framework: Framework, command: str) -> Invocation:
    return _invocation(framework, command)


def _kept(arguments: list[str], framework: Framework) -> list[str]:
    """Without what makes it wait, pass over files, or fail because a few tests cover too little."""
    kept: list[str] = []
    words = iter(arguments)
    for word in words:
        flag, has_value, _ = word.partition("=")
        value = [next(words, "")] if flag in _FILTERS | _TAKE_A_VALUE and not has_value else []
        is_subcommand = word == "run" and framework.name == "vitest"
        is_watching = flag in _WATCHING and not word.endswith("=false")
        if is_subcommand or (
            word.startswith("-") and not (is_watching or flag in _FILTERS or flag.startswith("--coverage"))
        ):
            kept += [word, *value]
    return kept


def through_script(framework: Framework, launch: Launch, scripts: Mapping[str, str], name: str) -> Invocation | None:
    """None if only the whole script can be trusted to run the files."""
    commands = Script(scripts[name]).commands()
    calls = [re.search(rf"(?:^|(?<=\s)|(?<=bin/))(?:{framework.call})(?=\s|$)", command) for command in commands]
    position, call = next(((position, call) for position, call in enumerate(calls) if call), (0, None))
    if call is None or re.search(r"[|<>$`]", call.string[call.end() :]):
        return None
    is_compiled_first = position > 0 or f"pre{name}" in scripts
    if is_compiled_first and framework.name in _LOADS_WHAT_IT_IS_GIVEN:
        return None
    try:
        arguments = shlex.split(call.string[call.end() :])
    except ValueError:  # The call was itself in quotes.
        return None
    kept = _kept(arguments, framework)
    once = ["--run"] if framework.name == "vitest" and not {"run", "--run"}.intersection(kept) else []
    once += ["--watchAll=false"] if framework.name == "jest" and call[0].endswith(" test") else []
    if kept == arguments and position == len(commands) - 1:
        run = f"{launch.manager} run {shlex.quote(name)}"
        separator = " --" if launch.manager == "npm" else ""  # The others would pass it on.
        return (
            _invocation(framework, f"{run}{separator} {shlex.join(once)}")
            if once
            else _invocation(framework, run, separator)
        )
    steps = [*([f"{launch.manager} run {shlex.quote(f'pre{name}')}"] if f"pre{name}" in scripts else [])]
    steps += [_outside_a_script(command, launch) for command in (*commands[:position], call.string[: call.end()])]
    return _invocation(framework, " ".join([" && ".join(steps), *map(shlex.quote, kept + once)]))


def _outside_a_script(command: str, launch: Launch) -> str:
    """There the installed programs are not on PATH."""
    variables = _ASSIGNMENTS.match(command)
    prefix = variables[0] if variables else ""
    program = command[len(prefix) :]
    is_on_path = re.match(
        r"(?:node|npm|npx|pnpm|yarn|bun|export|cd|source|set|rm|mkdir|cp|sh|bash|docker|\.\S*)(?:\s|$)", program
    )
    return command if is_on_path else f"{prefix}{launch.executor} {program}"
