"""Collects a job's steps in the same way for every provider, and works out what they do."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import islice, product
from typing import TypeVar

from codegenie import sdk
from codegenie.delivery.ci.image_commands import built_image, images_built_by, with_options
from codegenie.delivery.ci.purposes import action_purposes, command_purposes
from codegenie.delivery.ci.shell import expand, locate, script_lines
from codegenie.delivery.scripts.following import Follower, Lines, Run
from codegenie.delivery.scripts.programs import is_of_interest
from codegenie.sdk.paths import ROOT
from codegenie.sdk.redaction import is_secret_name, redact, redact_variable
from codegenie.sdk.sequences import distinct
from codegenie_schemas.slices.ci import BuiltImage, Call, Job, Purpose, PurposeCommand, Step

T = TypeVar("T")

_MOST_COMBINATIONS = 256  # GitHub's own limit.
_MOST_STEPS = 5000  # Templates that use each other can multiply.
_MOST_CALLS = 300  # Of one step.
_WORKSPACE = r"(?:\$\{\{\s*github\.workspace\s*\}\}|\$\{?GITHUB_WORKSPACE\}?)"
_SHELL_VARIABLE = re.compile(r"\$\{?(?:env[.:])?([A-Za-z_]\w*)")


def combinations(axes: Mapping[str, list[T]]) -> list[dict[str, T]]:
    filled = {name: values for name, values in axes.items() if values}
    return [dict(zip(filled, values, strict=True)) for values in islice(product(*filled.values()), _MOST_COMBINATIONS)]


def first_line(script: sdk.Node) -> int | None:
    """A block of text starts on the line after its key."""
    return script.line and script.line + ("\n" in (script.text or ""))


def call_of(run: Run, env: Mapping[str, str]) -> Call:
    is_check = not {"test", "lint"}.isdisjoint(command_purposes(run.words))
    return Call(
        command=shlex.join(run.whole),
        folder=run.folder,
        path=run.path,
        line=run.line,
        depth=run.depth,
        env={**env, **run.env} if is_check else {},
    )


@dataclass(frozen=True)
class Scope:
    """Where a step runs, and with what."""

    variables: Mapping[str, str] = field(default_factory=dict)
    folder: str = ROOT
    called_at: int | None = None  # Set for the steps of another file, which are all placed at this line.

    def setting(self, variables: Mapping[str, str], prefix: str = "") -> "Scope":
        added = {prefix + name: expand(value, self.variables) for name, value in variables.items()}
        return Scope({**self.variables, **added}, self.folder, self.called_at)

    def inside(self, folder: str | None) -> "Scope":
        return Scope(self.variables, folder or self.folder, self.called_at)

    def called(self, line: int | None) -> "Scope":
        return Scope(self.variables, self.folder, self.called_at or line)


class JobBuilder:
    def __init__(self, probe: sdk.Probe, name: str, defined_in: str, line: int | None) -> None:
        self.name, self.defined_in, self.line = name, defined_in, line
        self.secrets: set[str] = set()
        self.matrix: list[dict[str, str]] = []  # The variables of each combination.
        self.commands: list[str] = []
        self.checkout: str | None = None  # The folder of the workspace that the repository is put in.
        self.text_of = cache(lambda path: probe.by_path[path].text_if_readable() if path in probe.by_path else None)
        self._files, self._follower = probe.by_path, Follower(self.text_of)
        self._steps: list[Step] = []
        self._evidence: list[PurposeCommand] = []
        self._builds: dict[str, BuiltImage] = {}
        self._undefined: set[str] = set()

    def _variants(self, scope: Scope) -> Iterator[dict[str, str]]:
        return ({**scope.variables, **combination} for combination in self.matrix or [{}])

    def _add_build(self, build: BuiltImage, line: int | None) -> None:
        self._builds.setdefault(build.model_dump_json(), build.model_copy(update={"line": line}))

    def _add_step(self, step: Step, evidence: Iterable[PurposeCommand]) -> None:
        if len(self._steps) >= _MOST_STEPS:
            raise sdk.InputError(f"A job has more than {_MOST_STEPS:,} steps", self.line, "limit_exceeded")
        found = distinct(evidence)
        self._evidence += found
        self._steps.append(step.model_copy(update={"purposes": distinct(built.purpose for built in found)}))

    def _in_checkout(self, lines: list[tuple[int | None, str]], scope: Scope) -> tuple[Lines, Scope]:
        """The same as if the repository were at the workspace's top, and not in the folder `checkout`."""
        if not self.checkout:
            return tuple(lines), scope
        own = re.compile(rf"""(?<![^\s="'])(?:\./|{_WORKSPACE}/)?{re.escape(self.checkout)}(?=/|["'\s;]|$)""")
        is_at_top, moved = scope.folder == ROOT, []
        for line, text in lines:
            entering = re.search(r"\b(?:cd|pushd)\s+\S+", text)
            end = 0 if not is_at_top else entering.end() if entering else len(text)
            moved.append((line, own.sub(".", text[:end]) + text[end:]))
            is_at_top = is_at_top and not entering
        return tuple(moved), scope.inside(own.sub(".", expand(scope.folder, scope.variables)))

    def from_checkout(self, path: str) -> str:
        return self._in_checkout([(None, path)], Scope())[0][0][1]

    def _trace(
        self, lines: Lines, variables: dict[str, str], start: str, calls: list[Call]
    ) -> Iterator[PurposeCommand]:
        shown = {name: redact_variable(name, value) for name, value in variables.items()}
        env = {name: expand(value, shown) for name, value in shown.items() if name.isidentifier()}
        command, line = "", None
        unrecorded: Run | None = None
        for run in self._follower.runs(lines, shown, locate(ROOT, expand(start, variables)), self.defined_in):
            if not run.depth:
                command, line = run.written, run.line
            purposes = command_purposes(run.words)
            for build in images_built_by(run.words, run.folder, self._files):
                self._add_build(build, line)
                purposes.insert(0, "image_build")
            if purposes or is_of_interest(run.words):
                calls += [call_of(found, env) for found in ([unrecorded, run] if unrecorded and run.depth else [run])]
                unrecorded = None
            elif not run.depth:
                unrecorded = run  # It is of interest if it leads to something that is.
            yield from (PurposeCommand(purpose=purpose, command=command, line=line) for purpose in purposes)

    def run(self, scripts: Iterable[tuple[str, int | None]], scope: Scope, name: str | None = None) -> None:
        """Adds a step of scripts that run in one shell, each given with its first line."""
        # Redacted whole, since a private key spans lines.
        lines = [
            (scope.called_at or (line and line + offset), command)
            for script, line in scripts
            for offset, command in script_lines(redact(script) if "PRIVATE KEY" in script else script)
        ]
        if not lines:
            return
        commands = [command for _, command in lines]
        moved, scope = self._in_checkout(lines, scope)
        calls: list[Call] = []
        variants = self._variants(scope)
        evidence = [found for variables in variants for found in self._trace(moved, variables, scope.folder, calls)]
        if "smoke" in (name or self.name).lower():
            evidence = [
                sign.model_copy(update={"purpose": "smoke_test"}) if sign.purpose == "test" else sign
                for sign in evidence
            ]
            if not evidence and name and "smoke" in name.lower():
                shown = commands[0] if len(commands) == 1 else f"(the step {name})"
                evidence = [PurposeCommand(purpose="smoke_test", command=shown, line=lines[0][0])]
        folder = locate(ROOT, expand(scope.folder, scope.variables))
        step = Step(
            name=name,
            line=lines[0][0],
            commands=[text for _, text in moved],
            working_directory=None if folder == ROOT else folder,
            calls=list({call.model_dump_json(): call for call in calls}.values())[:_MOST_CALLS],
        )
        self._add_step(step, evidence)
        self._undefined.update(
            set(_SHELL_VARIABLE.findall("\n".join([*commands, *scope.variables.values()]))) - set(scope.variables)
        )
        if scope.called_at is None:
            self.commands += commands

    def run_nodes(self, scripts: Iterable[sdk.Node], scope: Scope, name: str | None = None) -> None:
        self.run([(script.text, first_line(script)) for script in scripts if script.text], scope, name)

    def use(
        self,
        reference: str,
        line: int | None,
        scope: Scope,
        name: str | None = None,
        also: Iterable[Purpose] = (),
        folders: Iterable[str] = (),
    ) -> None:
        """Adds a step that is an action, an orb's command or a plugin."""
        line = scope.called_at or line
        purposes = [*also, *action_purposes(reference)]
        evidence = [PurposeCommand(purpose=purpose, command=reference, line=line) for purpose in purposes]
        written = (
            self.from_checkout(expand(folder, variables)) for folder in folders for variables in self._variants(scope)
        )
        located = distinct(filter(None, (locate(ROOT, folder) for folder in written)))
        self._add_step(Step(name=name, line=line, uses=reference, folders=located), evidence)

    def builds_image(
        self,
        tool: str,
        line: int | None,
        scope: Scope,
        context: str,
        dockerfile: str | None,
        tags: list[str],
        target: str | None = None,
        options: Iterable[str] = (),
    ) -> None:
        """`options` are further arguments, as `docker build` takes them."""
        for variables in self._variants(scope):
            names = [expand(tag, variables) for tag in tags]
            file, folder = (path and self.from_checkout(expand(path, variables)) for path in (dockerfile, context))
            build = built_image(tool, ROOT, folder or ".", file, names, target and expand(target, variables))
            build = with_options(build, [expand(option, variables) for option in options], ROOT)
            self._add_build(build, scope.called_at or line)

    def builds_from(self, tool: str, line: int | None, scope: Scope, config: str) -> None:
        path = locate(ROOT, expand(config, scope.variables))
        self._add_build(BuiltImage(tool=tool, dockerfile=None, context=None, config=path), scope.called_at or line)

    def take_secrets_from_variables(self) -> None:
        """For providers that hand over secrets as plain variables: those named as secrets that the file does not set."""
        self.secrets.update(filter(is_secret_name, self._undefined))

    def job(self, **fields: object) -> Job:
        axes = distinct(name for combination in self.matrix for name in combination)
        return Job(
            name=self.name,
            defined_in=self.defined_in,
            line=self.line,
            matrix={
                name.rpartition("matrix.")[2]: distinct(
                    redact_variable(name, combination[name]) for combination in self.matrix if name in combination
                )
                for name in axes
            },
            commands=self.commands,
            secrets=sorted(self.secrets),
            purposes=sorted({sign.purpose for sign in self._evidence}),
            evidence=distinct(self._evidence),
            image_builds=list(self._builds.values()),
            steps=self._steps,
            **fields,
        )
