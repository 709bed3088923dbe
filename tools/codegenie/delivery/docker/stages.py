"""Applies a Dockerfile's instructions in order, to learn what each stage ends up with."""

import posixpath
import re
import shlex
from collections import ChainMap
from collections.abc import Callable, Iterator
from copy import copy
from typing import Any

from codegenie import sdk
from codegenie.delivery.docker.syntax import Instruction, Parsed, json_array, parse
from codegenie.delivery.docker.words import Words
from codegenie.sdk.limits import INHERITED_SETTINGS
from codegenie.sdk.redaction import redact_variable
from codegenie.syntax.shell_script import Script
from codegenie_schemas.slices.dockerfile import Command, Copy, Dockerfile, Healthcheck, RunStep, Stage

_INHERITED = (
    "base_image",
    "platform",
    "args",
    "user",
    "user_line",
    "workdir",
    "env",
    "env_lines",
    "labels",
    "expose",
    "volumes",
    "shells",
    "stop_signal",
    "healthcheck",
    "entrypoint",
    "cmd",
)
_SCRIPT_HEREDOC = re.compile(
    r"""(?:(?:\S*/)?(?:ba|a|da|z)?sh(?:\s+-\w+)*\s+)?<<-?\s*["']?\w+["']?(?:\s+(?:\S*/)?(?:ba)?sh\b.*)?"""
)
_OTHER_INTERPRETER = re.compile(r"#!(?!.*sh\b)")
_PORT = re.compile(r"(?i)(?:\S*:)?(\d+(?:-\d+)?|\S*\$\S*?)(?:/(tcp|udp|sctp))?")


class _Malformed(Exception):
    pass


def _command(text: str, line: int) -> Command:
    arguments = json_array(text)
    return (
        Command(form="shell", command=[text], line=line)
        if arguments is None
        else Command(form="exec", command=arguments, line=line)
    )


def _declare_args(words: Words, text: str, args: dict[str, str | None], defaults: dict[str, str | None]) -> None:
    for word in words.split(text):
        name, has_value, value = word.partition("=")
        # Redacted now, so that a secret is not copied into a value under a harmless name.
        args[name] = redact_variable(name, words.expand(value)) if has_value else defaults.get(name, args.get(name))


class _Stages:
    """The finished stages."""

    def __init__(self) -> None:
        self.in_order: list[Stage] = []
        self.last_named: dict[str | None, Stage] = {}
        self.first_called: dict[str | None, Stage] = {}  # By name and by number.
        self._inherited = 0

    def add(self, stage: Stage) -> None:
        self.in_order.append(stage)
        self.last_named[stage.name] = stage
        for name in (stage.name, str(stage.index)):
            self.first_called.setdefault(name, stage)

    def settings_of(self, stage: Stage) -> dict[str, Any]:
        """Each stage reports all that it inherits, so a long chain's facts would grow as the square of its length."""
        settings = {field: copy(getattr(stage, field)) for field in _INHERITED}
        self._inherited += sum(len(value) for value in settings.values() if isinstance(value, dict | list))
        if self._inherited > INHERITED_SETTINGS:
            message = f"Its stages inherit more than {INHERITED_SETTINGS:,} settings in all"
            raise sdk.InputError(message, code="limit_exceeded")
        return settings


class _StageBuilder:
    """Has a method for each instruction, which changes the fields of the `Stage` to be."""

    def __init__(self, start: Instruction, escape: str, global_args: dict[str, str | None], earlier: _Stages) -> None:
        self._global_args, self._earlier = global_args, earlier
        outer = Words(escape, global_args)
        match outer.expand_all(start.rest):
            case [image]:
                name = None
            case [image, keyword, name] if keyword.upper() == "AS":
                name = name.lower()
            case _:
                raise _Malformed("Expected FROM IMAGE [AS NAME]")
        parent = earlier.last_named.get(image.lower())
        blank = Stage(
            index=len(earlier.in_order),
            name=name,
            line=start.line,
            base_image=image,
            inherits_from=parent and parent.name,
        )
        self.fields: dict[str, Any] = dict(blank) | earlier.settings_of(parent or blank)
        if platform := dict(start.flags).get("platform"):
            self.fields["platform"] = outer.expand(platform)
        self._words = Words(escape, ChainMap(self.fields["env"], self.fields["args"]))
        self._sets_cmd = False

    def _pairs(self, step: Instruction) -> dict[str, str]:
        words = self._words.split(step.rest)
        if len(words) > 1 and "=" not in words[0]:  # The old form: one name, and the rest of the line.
            pairs = [(words[0], "=", step.rest[len(words[0]) :].strip())]
        else:
            pairs = [word.partition("=") for word in words]
        if not all(name and equals for name, equals, _ in pairs):
            raise _Malformed("Expected NAME=VALUE pairs")
        expanded = {self._words.expand(name): self._words.expand(value) for name, _, value in pairs}
        return {name: redact_variable(name, value) for name, value in expanded.items()}

    def _paths(self, step: Instruction) -> list[str]:
        written = json_array(step.rest)
        return [self._words.expand(word) for word in (self._words.split(step.rest) if written is None else written)]

    def arg(self, step: Instruction) -> None:
        _declare_args(self._words, step.rest, self.fields["args"], self._global_args)

    def env(self, step: Instruction) -> None:
        pairs = self._pairs(step)
        self.fields["env"].update(pairs)
        self.fields["env_lines"].update(dict.fromkeys(pairs, step.line))

    def label(self, step: Instruction) -> None:
        self.fields["labels"].update(self._pairs(step))

    def maintainer(self, step: Instruction) -> None:
        """It sets the image's author, which is no label."""

    def user(self, step: Instruction) -> None:
        self.fields.update(user=self._words.expand(step.rest), user_line=step.line)

    def workdir(self, step: Instruction) -> None:
        folder, before = self._words.expand(step.rest), self.fields["workdir"]
        if not re.match(r"[A-Za-z]:|\$|\\", folder):  # A relative first one is relative to the base image's.
            folder = posixpath.normpath(posixpath.join(before or "", folder))
        self.fields["workdir"] = folder

    def expose(self, step: Instruction) -> None:
        for word in " ".join(self._words.expand_all(step.rest)).split():
            if not (found := _PORT.fullmatch(word)):
                raise _Malformed("Expected PORT[/PROTOCOL]")
            port = f"{found[1]}/{(found[2] or 'tcp').lower()}"
            if port not in self.fields["expose"]:
                self.fields["expose"] += [port]

    def volume(self, step: Instruction) -> None:
        self.fields["volumes"] = list(dict.fromkeys(self.fields["volumes"] + self._paths(step)))

    def stopsignal(self, step: Instruction) -> None:
        self.fields["stop_signal"] = self._words.expand(step.rest)

    def shell(self, step: Instruction) -> None:
        if not (arguments := json_array(step.rest)):
            raise _Malformed("Expected a JSON array")
        self.fields["shells"].append(Command(form="exec", command=arguments, line=step.line))

    def healthcheck(self, step: Instruction) -> None:
        match step.rest.split(maxsplit=1):
            case [keyword] if keyword.upper() == "NONE":
                test = None
            case [keyword, command] if keyword.upper() == "CMD":
                test = _command(command, step.line)
            case _:
                raise _Malformed("Expected CMD or NONE")
        self.fields["healthcheck"] = Healthcheck(test=test, flags=dict(step.flags), line=step.line)

    def entrypoint(self, step: Instruction) -> None:
        self.fields["entrypoint"] = _command(step.rest, step.line)
        if not self._sets_cmd:  # A new entrypoint drops the CMD that was inherited.
            self.fields["cmd"] = None

    def cmd(self, step: Instruction) -> None:
        self.fields["cmd"], self._sets_cmd = _command(step.rest, step.line), True

    def onbuild(self, step: Instruction) -> None:
        self.fields["onbuild"].append(step.rest.split()[0].upper())

    def run(self, step: Instruction) -> None:
        is_script = (
            step.heredocs and _SCRIPT_HEREDOC.fullmatch(step.rest) and not _OTHER_INTERPRETER.match(step.heredocs[0])
        )
        whole = (
            Command(form="shell", command=step.heredocs[:1], line=step.line)
            if is_script
            else _command(step.rest, step.line)
        )
        commands = [shlex.join(whole.command)] if whole.form == "exec" else Script(whole.command[0]).commands()
        mounts = [self._words.expand(value) for name, value in step.flags if name == "mount"]
        self.fields["run"] += commands
        self.fields["run_steps"].append(RunStep(**dict(whole), commands=commands, mounts=mounts))

    def copy(self, step: Instruction) -> None:
        paths = self._paths(step)
        if len(paths) < 2:
            raise _Malformed("Expected a source and a destination")
        flags = {name: self._words.expand(value) for name, value in step.flags}
        origin = flags.pop("from", None)
        stage = self._earlier.first_called.get((origin or "").lower())
        self.fields["copy_"].append(
            Copy(
                instruction="ADD" if step.keyword == "ADD" else "COPY",
                from_=(stage and stage.name) or origin,
                sources=paths[:-1],
                dest=paths[-1],
                flags=flags,
                excludes=[self._words.expand(value) for name, value in step.flags if name == "exclude"],
                workdir=self.fields["workdir"],
                line=step.line,
            )
        )


_INSTRUCTIONS: dict[str, Callable[[_StageBuilder, Instruction], None]] = {
    "ADD": _StageBuilder.copy,
    **{name.upper(): method for name, method in vars(_StageBuilder).items() if not name.startswith("_")},
}


def _with_triggers(parsed: Parsed) -> Iterator[Instruction]:
    """A stage's ONBUILD instructions run at the start of each stage that is built on it."""
    triggers: dict[str, list[Instruction]] = {}
    name = ""
    for step in parsed.instructions:
        yield step
        if step.keyword == "FROM" and (words := step.rest.lower().split()):
            yield from triggers.get(words[0], [])
            triggers[name := words[-1] if len(words) == 3 else ""] = []
        elif step.keyword == "ONBUILD" and name:
            inner = (
                instruction
                for instruction in parse(step.rest).instructions
                if instruction.keyword not in ("FROM", "ONBUILD")
            )
            triggers[name] += [command._replace(line=step.line, heredocs=step.heredocs) for command in inner]


def evaluate(path: str, parsed: Parsed) -> tuple[Dockerfile | None, list[sdk.ParseWarning]]:
    """A malformed instruction is skipped with a warning, and so are those of a stage whose FROM is malformed."""
    warnings, stages = list(parsed.warnings), _Stages()
    global_args: dict[str, str | None] = {}
    current: _StageBuilder | None = None
    for step in _with_triggers(parsed):
        try:
            if step.keyword == "FROM":
                if current:
                    stages.add(Stage(**current.fields))
                current = None
                current = _StageBuilder(step, parsed.escape, global_args, stages)
            elif step.keyword not in _INSTRUCTIONS:
                raise _Malformed("This is no Dockerfile instruction")
            elif not step.rest:
                raise _Malformed(f"{step.keyword} has no arguments")
            elif current:
                _INSTRUCTIONS[step.keyword](current, step)
            elif step.keyword == "ARG" and not stages.in_order:
                _declare_args(Words(parsed.escape, global_args), step.rest, global_args, {})
            else:
                raise _Malformed(f"{step.keyword} follows no valid FROM")
        except _Malformed as problem:
            warnings.append(sdk.ParseWarning(step.line, f"{problem}; line skipped"))
    if current:
        stages.add(Stage(**current.fields))
    if not stages.in_order:
        return None, [sdk.ParseWarning(None, "The file has no valid FROM instruction")]
    return Dockerfile(
        path=path, syntax=parsed.directives.get("syntax"), args=global_args, stages=stages.in_order
    ), warnings
