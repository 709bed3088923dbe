"""Works out what a stage's ENTRYPOINT and CMD start."""

import re
from itertools import pairwise
from typing import NamedTuple

from codegenie.syntax.programs import INITS, is_builtin, is_shell, program_name, shell_call, unwrap
from codegenie.syntax.shell_script import Script
from codegenie_schemas.slices.dockerfile import Command, Stage

_DEEPEST_NESTING = 4
_INTERPRETER = re.compile(r"node|nodejs|nodemon|bun|deno|tsx|ts-node|python[\d.]*|pypy3?|ruby|perl|php|dotnet|Rscript")
_TAKES_A_VALUE = {"-r", "--require", "--import", "--loader", "--env-file", "--config", "-W", "-X", "-I", "-d"}
_RUNS_NO_FILE = {"-m", "-c", "-e", "--eval", "-p", "-S"}


class Launch(NamedTuple):
    init: str | None
    program: str | None
    file: str | None  # What the program is told to run, if it is an interpreter.
    folder: str | None  # Where a `cd` leads first.


def _arguments(command: Command | None, stage: Stage) -> list[str]:
    if not command:
        return []
    return command.command if command.form == "exec" else [*stage.shell_for(command), *command.command]


def first_process(stage: Stage) -> list[str]:
    """A shell-form ENTRYPOINT ignores CMD. An exec-form one takes it as further arguments."""
    ignores_cmd = stage.entrypoint and stage.entrypoint.form == "shell"
    return _arguments(stage.entrypoint, stage) + ([] if ignores_cmd else _arguments(stage.cmd, stage))


def _file_of(arguments: list[str]) -> str | None:
    name = program_name(arguments[0])
    if is_shell(name):
        return shell_call(arguments).script
    if name == "java":
        return arguments[arguments.index("-jar") + 1] if "-jar" in arguments[:-1] else None
    if _INTERPRETER.fullmatch(name):
        for before, word in pairwise(arguments):
            if word in _RUNS_NO_FILE:
                break
            if not word.startswith("-") and before not in _TAKES_A_VALUE and ("." in word or "/" in word):
                return word
    return None


def launch_of(arguments: list[str]) -> Launch:
    """Looks past init processes, wrappers and `sh -c`, of whose commands the last is the one that stays."""
    init = folder = None
    for _ in range(_DEEPEST_NESTING):
        chain = unwrap(arguments)
        if not chain:
            return Launch(init, None, None, None)
        init = init or next((command[0] for command in chain if program_name(command[0]) in INITS), None)
        arguments = chain[-1]
        text = shell_call(arguments).text if is_shell(arguments[0]) else None
        commands = (
            [invocation.arguments for invocation in Script(text).invocations(with_substitutions=False)] if text else []
        )
        folder = next((command[-1] for command in reversed(commands) if command[0] == "cd" and command[1:]), folder)
        if not (programs := [command for command in commands if not is_builtin(unwrap(command)[-1][0])]):
            break
        arguments = programs[-1]
    return Launch(init, arguments[0], _file_of(arguments), folder)
