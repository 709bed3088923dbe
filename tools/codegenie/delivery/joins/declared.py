"""The commands by which the repository tests, checks and generates: in CI, a Makefile, tox or nox."""

import ast
import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from codegenie import sdk
from codegenie.delivery.ci.purposes import command_purposes, words_of
from codegenie.delivery.joins.known import Known
from codegenie.delivery.joins.local import Task
from codegenie.delivery.scripts.programs import ecosystem_of_command
from codegenie.sdk.paths import folder_of, name_of
from codegenie.syntax import python_literals
from codegenie.syntax.ini import parse_ini
from codegenie_schemas.route import Declared
from codegenie_schemas.slices.ci import Call

_CHECKS_TYPES = re.compile(r"\b(?:mypy|pyright|tsc|type-?check)\b")
_REWRITES_FILES = re.compile(r"\b(?:fmt|format|black|isort)\b(?!.*(?:check|--diff| -l\b))|--(?:fix|write)\b")
_NOT_KNOWN = re.compile(r"\$|<REDACTED")
_OF_A_TOOL = re.compile(r"_VERSION$")  # What the job installs.
_IS_A_CHECK = re.compile(r"lint|check|vet|valid|verify|test|type|mypy|style")
_GENERATES = re.compile(r"(?:protoc|mockgen|controller-gen|(?:buf|go|sqlc|openapi-generator(?:-cli)?) generate)\b")


def _purpose(words: list[str]) -> Literal["test", "lint", "typecheck", "generate"] | None:
    text, purposes = " ".join(words), command_purposes(words)
    if _GENERATES.match(text):
        return "generate"
    if "test" in purposes:
        return "test"
    if "lint" not in purposes or _REWRITES_FILES.search(text):
        return None
    return "typecheck" if _CHECKS_TYPES.search(text) else "lint"


def _from_calls(calls: Iterable[Call], said_in: str) -> Iterator[Declared]:
    """A command that a step or a target leads to is run by way of that step or target."""
    first: Call | None = None
    for call in calls:
        first = first if call.depth else call
        words = words_of(call.command)
        purpose, ecosystem = _purpose(words), ecosystem_of_command(words)
        if (
            first
            and first.folder
            and call.folder
            and purpose
            and (ecosystem or purpose == "generate" or words[0] == "helm")
        ):
            env = {
                name: value
                for name, value in call.env.items()
                if not (_NOT_KNOWN.search(value) or _OF_A_TOOL.search(name))
            }
            # A script that lints on its way to something else is no way to lint.
            is_meant = purpose in ("test", "generate") or _IS_A_CHECK.search(first.command)
            if typed := next(
                (found for found in ((first, call) if is_meant else (call,)) if not _NOT_KNOWN.search(found.command)),
                None,
            ):
                folder = typed.folder or call.folder
                yield Declared(purpose, ecosystem, typed.command, folder, call.command, call.folder, said_in, env=env)


def _from_tox(text: str, path: str) -> Iterator[Declared]:
    try:
        sections = parse_ini(text)
    except sdk.InputError:
        return
    for section in (name for name in sections if re.fullmatch(r"testenv(?::[\w.-]+)?", name)):
        settings = sections[section]
        pairs = (line.partition("=") for line in settings.get("setenv", settings.get("set_env", "")).splitlines())
        env = {
            name.strip(): value.strip() for name, _, value in pairs if name.strip().isidentifier() and "{" not in value
        }
        command = f"tox -e {section.partition(':')[2] or 'py'}"
        for line in settings.get("commands", "").splitlines():
            runs = re.sub(r"\{posargs[^}]*\}", "", line).strip()
            if "{" not in runs and (purpose := _purpose(words_of(runs))):
                yield Declared(purpose, "pypi", command, folder_of(path), runs, folder_of(path), path, env=env)


def _from_nox(text: str, path: str) -> Iterator[Declared]:
    try:
        module = python_literals.parse(text, "Python")
    except sdk.InputError:
        return
    for session in (node for node in module.body if isinstance(node, ast.FunctionDef) and node.decorator_list):
        for call in ast.walk(session):
            if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute) and call.func.attr == "run":
                runs = shlex.join(str(word.value) for word in call.args if isinstance(word, ast.Constant))
                if purpose := _purpose(words_of(runs)):
                    yield Declared(
                        purpose, "pypi", f"nox -s {session.name}", folder_of(path), runs, folder_of(path), path
                    )


def declared_commands(known: Known, tasks: list[Task]) -> Iterator[Declared]:
    """Those that are most to be trusted come first."""
    for pipeline in known.pipelines:
        for job in pipeline.jobs:
            found = _from_calls((call for step in job.steps for call in step.calls), pipeline.path)
            yield from (replace(command, job=f"{pipeline.path}#{job.name}", services=job.services) for command in found)
    for task in sorted(tasks, key=lambda task: len(task.runs)):  # The narrowest target that does a thing.
        yield from _from_calls(task.calls(), task.path) if task.runs and task.runs[0].words[0] == "make" else ()
    for path in sorted(known.readable):
        if reader := {"tox.ini": _from_tox, "noxfile.py": _from_nox}.get(name_of(path)):
            yield from reader(known.text_of(path) or "", path)
