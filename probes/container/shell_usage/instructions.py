"""Finds the instructions of a final stage that need a shell."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from codegenie.syntax.programs import is_shell, program_name, shell_call, unwrap
from codegenie.syntax.shell_script import Script
from codegenie_schemas.slices.dockerfile import Command, Dockerfile, Stage
from codegenie_schemas.slices.entrypoint import Entrypoint, ShellScript
from codegenie_schemas.slices.shell_usage import ImageShellUse

Instruction = Literal["RUN", "ENTRYPOINT", "CMD", "HEALTHCHECK"]

_RUNS_SCRIPTS = {"start", "run", "run-script", "test", "exec", "restart"}
_RUNS_NO_SCRIPT = {"install", "add", "node", "config", "cache"}


class _Need(NamedTuple):
    how: Literal["shell_form", "explicit_shell", "shell_script", "script_runner"]
    shell: str | None
    programs: list[str]


def _programs(text: str) -> list[str]:
    return list(Script(text).programs())


def _runs_package_script(arguments: list[str]) -> bool:
    name, verbs = program_name(arguments[0]), [word for word in arguments[1:] if not word.startswith("-")]
    if name == "npm":
        return not _RUNS_SCRIPTS.isdisjoint(verbs[:2])
    return name == "npx" or (name in ("yarn", "pnpm") and bool(verbs) and verbs[0] not in _RUNS_NO_SCRIPT)


def _need_of_arguments(arguments: list[str]) -> _Need | None:
    command = next(reversed(unwrap(arguments)), None)
    if not command:
        return None
    if is_shell(command[0]):
        return _Need("explicit_shell", command[0], _programs(shell_call(command).text or ""))
    if command[0].endswith((".sh", ".bash")):
        return _Need("shell_script", None, [])
    return _Need("script_runner", None, []) if _runs_package_script(command) else None


def _need_of(command: Command, stage: Stage) -> _Need | None:
    if command.form == "exec":
        return _need_of_arguments(command.command)
    return _Need("shell_form", stage.shell_for(command)[0], _programs(command.command[0]))


def _needs_at_start(
    dockerfile: Dockerfile, start: Entrypoint | None
) -> Iterator[tuple[Instruction, int, _Need | None]]:
    final = dockerfile.stages[-1]
    entrypoint, cmd = final.entrypoint if final.entrypoint and final.entrypoint.command else None, final.cmd
    if not (leading := entrypoint or cmd):
        return
    instruction: Instruction = "ENTRYPOINT" if entrypoint else "CMD"
    if entrypoint and cmd and entrypoint.form == cmd.form == "exec":
        leading = entrypoint.model_copy(update={"command": entrypoint.command + cmd.command})
    need = _need_of(leading, final)
    script = start.starts if start and isinstance(start.starts, ShellScript) else None
    if need and (need.how != "shell_script" or not script):
        yield instruction, leading.line, need
    if script:
        yield (
            instruction,
            leading.line,
            _Need("shell_script", script.interpreter, [program.name for program in script.programs]),
        )
    # An entrypoint script commonly ends by running CMD.
    if (
        entrypoint
        and cmd
        and entrypoint.form == "exec"
        and (cmd.form == "shell" or script or (need and need.how == "shell_script"))
    ):
        yield "CMD", cmd.line, _need_of(cmd, final)


def shell_uses(dockerfile: Dockerfile, start: Entrypoint | None) -> list[ImageShellUse]:
    final = dockerfile.stages[-1]
    steps = [step for stage in dockerfile.final_lineage() for step in stage.run_steps]
    needs: list[tuple[Instruction, int, _Need | None]] = [("RUN", step.line, _need_of(step, final)) for step in steps]
    needs += _needs_at_start(dockerfile, start)
    if final.healthcheck and final.healthcheck.test:
        needs.append(("HEALTHCHECK", final.healthcheck.line, _need_of(final.healthcheck.test, final)))
    return [
        ImageShellUse(
            path=dockerfile.path,
            line=line,
            instruction=instruction,
            when="build" if instruction == "RUN" else "run",
            how=need.how,
            shell=need.shell,
            programs=need.programs,
        )
        for instruction, line, need in sorted(needs, key=lambda placed: placed[1])
        if need
    ]
