"""The programs that workloads, CI jobs and scripts run in the repository's images."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from codegenie.delivery.ci.purposes import words_of
from codegenie.delivery.joins.known import Known
from codegenie.delivery.joins.names import ImageNames
from codegenie.sdk.paths import ancestors, folder_of, name_of
from codegenie.syntax.programs import interpreter_of, is_computed, is_shell, shell_call, unwrap
from codegenie.syntax.shell_script import Script
from codegenie_schemas.route import ImageUse, Need, RouteWorkload
from codegenie_schemas.slices.ci import Call

_SWITCHES = re.compile(
    r"-[ditTPq]+|--(?:rm|detach|interactive|tty|no-TTY|no-tty|init|privileged|no-deps|service-ports|use-aliases|build"
    r"|read-only|publish-all|quiet|quiet-pull|remove-orphans|stdin|compatibility|dry-run)"
)


def programs_of(command: list[str]) -> Iterator[str]:
    """The first, those that it hands over to, and those that a shell among them is told to run."""
    for words in unwrap(command):
        if not is_computed(words[0]) and not words[0].startswith(("-", "<")):
            yield words[0]
        if is_shell(words[0]) and (text := shell_call(words).text):
            yield from Script(text).programs()


def _operands(words: list[str]) -> tuple[dict[str, str], list[str]]:
    """The options before the first operand, and all from that on."""
    options, rest = {}, list(words)
    while rest and rest[0].startswith("-"):
        name, equals, value = rest.pop(0).partition("=")
        options[name] = value if equals or _SWITCHES.fullmatch(name) or not rest else rest.pop(0)
    return options, rest


def _needs(
    uses: Iterable[ImageUse],
    command: list[str],
    kind: Literal["healthcheck", "workload", "ci"],
    path: str,
    line: int | None,
    *,
    follows: bool,
) -> Iterator[Need]:
    for use in uses:
        yield from (
            Need(use.image, program, kind, path, line, follows, use.if_repository_is, use.target)
            for program in programs_of(command)
        )


def with_scripts(known: Known, needs: Iterable[Need]) -> Iterator[Need]:
    """Adds what the shell scripts among them need: their shell, and their programs if it is plain which file one is."""
    for need in needs:
        yield need
        if need.program.endswith((".sh", ".bash")):
            paths = [path for path in known.readable if name_of(path) == name_of(need.program)]
            near = [path for path in paths if folder_of(need.image) in ancestors(path)] if len(paths) > 1 else paths
            text = known.text_of(near[0]) or "" if len(near) == 1 else ""
            shell = interpreter_of(text.partition("\n")[0])[-1:] or ["sh"]
            yield from (replace(need, program=program) for program in (*shell, *Script(text).programs()))


def workload_needs(known: Known, joined: list[RouteWorkload]) -> Iterator[Need]:
    for workload, route in zip(known.deployment.workloads, joined, strict=True):
        overridden = (container for override in workload.overrides for container in override.containers)
        for container in (*workload.containers, *overridden):
            uses = [use for use in route.runs if use.container == container.name]
            for run in container.executions if uses else ():
                place, follows = run.set_at or workload.defined_at, run.kind == "arguments"
                kind: Literal["healthcheck", "workload"] = "healthcheck" if run.kind == "healthcheck" else "workload"
                yield from _needs(uses, run.command, kind, place.path, place.line, follows=follows)


def call_needs(calls: Iterable[Call], names: ImageNames, workloads: list[RouteWorkload]) -> Iterator[Need]:
    containers: dict[str, list[ImageUse]] = {}

    def of_workload(name: str, *, in_compose: bool) -> list[ImageUse]:
        return [
            use for found in workloads if found.name == name and bool(found.project) == in_compose for use in found.runs
        ]

    for call in calls:
        tool, *words = words_of(call.command) or [""]
        is_compose = tool == "docker-compose" or words[:1] == ["compose"]
        if tool == "kubectl" and "exec" in words and "--" in words:
            targets = (word.rpartition("/")[2] for word in words[: words.index("--")])
            uses = [use for name in targets for use in of_workload(name, in_compose=False)]
            yield from _needs(uses, words[words.index("--") + 1 :], "ci", call.path, call.line, follows=False)
        elif tool in ("docker", "docker-compose", "podman", "nerdctl"):
            verb, *rest = _operands(words[1:] if words[:1] in (["compose"], ["container"]) else words)[1] or [""]
            options, operands = _operands(rest)
            if verb not in ("run", "exec") or not operands:
                continue
            if is_compose or verb == "exec":
                uses = containers.get(operands[0]) or of_workload(operands[0], in_compose=True)
            else:
                uses = containers[options.get("--name", "")] = names.meant(operands[0], call.path)
            entrypoint = options.get("--entrypoint", "").split()
            follows = verb == "run" and "--entrypoint" not in options
            yield from _needs(uses, entrypoint + operands[1:], "ci", call.path, call.line, follows=follows)
            if check := options.get("--health-cmd"):
                yield from _needs(uses, ["/bin/sh", "-c", check], "ci", call.path, call.line, follows=False)


def job_needs(known: Known, names: ImageNames, workloads: list[RouteWorkload]) -> Iterator[Need]:
    for job in (job for pipeline in known.pipelines for job in pipeline.jobs):
        yield from call_needs((call for step in job.steps for call in step.calls), names, workloads)
        # A job's script is handed to a shell in the job's image.
        uses = [use for image in job.images for use in names.declared(image, job.defined_in)] if job.commands else []
        yield from _needs(uses, ["sh"], "ci", job.defined_in, job.line, follows=False)
