"""Jenkinsfiles, declarative and scripted. A job is a stage."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from codegenie import sdk
from codegenie.delivery.ci.groovy import Call, calls
from codegenie.delivery.ci.jobs import JobBuilder, Scope, combinations
from codegenie.delivery.ci.shell import expand
from codegenie.sdk.sequences import distinct
from codegenie.syntax.braced_scripts import Token, parse
from codegenie_schemas.slices.ci import Include, Job, PathFilter, Pipeline

_SHELL_STEPS = ("sh", "bat", "powershell", "pwsh")
_DEEPEST_CALLS = 100


@dataclass(frozen=True)
class _Surroundings:
    """What a block hands down to the stages in it."""

    scope: Scope = field(default_factory=Scope)
    parent: str | None = None
    runners: tuple[str, ...] = ()
    images: tuple[str, ...] = ()
    secrets: tuple[str, ...] = ()
    changesets: tuple[str, ...] = ()
    matrix: tuple[dict[str, str], ...] = ()


def _all_calls(tokens: list[Token], depth: int = 0) -> Iterator[Call]:
    for call in calls(tokens) if depth < _DEEPEST_CALLS else ():
        yield call
        yield from _all_calls(call.arguments, depth + 1)
        yield from _all_calls(call.block, depth + 1)


def _with_old_stages_closed(tokens: list[Token]) -> Iterator[Call]:
    """The old `stage 'Name'` has no block, and lasts until the next one."""
    starts = [
        index
        for index, (token, following) in enumerate(pairwise(tokens))
        if (token.kind, token.text, following.kind) == ("word", "stage", "string")
    ]
    yield from calls(tokens[: starts[0]] if starts else tokens)
    for start, end in pairwise([*starts, len(tokens)]):
        yield Call("stage", tokens[start].line, tokens[start + 1 : start + 2], tokens[start + 2 : end])


def _credentials(call: Call) -> list[str]:
    if call.name == "sshagent":
        return [inner.text for token in call.arguments for inner in token.inside if inner.kind == "string"]
    position = {"credentials": 0, "docker.withRegistry": 1}.get(call.name, "credentialsId")
    return [] if call.assigns else list(filter(None, [call.value(position)]))


def _with_agent(around: _Surroundings, agent: Call) -> _Surroundings:
    inner = list(_all_calls(agent.block))
    labels = [text for call in inner if call.name in ("label", "node") and (text := call.value(0))]
    images = [text for call in inner if call.name in ("image", "docker") and (text := call.value(0))]
    kinds = [token.text for token in agent.arguments] or [call.name for call in inner[:1]]
    return replace(around, runners=tuple(labels or [kind for kind in kinds if kind != "none"]), images=tuple(images))


def _with_directives(around: _Surroundings, block: list[Token]) -> _Surroundings:
    for directive in calls(block):
        inner = list(_all_calls(directive.block)) if directive.name in ("environment", "when", "axes") else []
        if directive.name == "agent":
            around = _with_agent(around, directive)
        elif directive.name == "environment":
            variables = {call.name: call.value(0) or "" for call in inner if call.assigns}
            secrets = [name for call in inner for name in _credentials(call)]
            around = replace(around, scope=around.scope.setting(variables), secrets=(*around.secrets, *secrets))
        elif directive.name == "when" and not any(call.name == "not" for call in inner):
            globs = [text for call in inner if call.name == "changeset" and (text := call.value("pattern", 0))]
            around = replace(around, changesets=tuple(globs) or around.changesets)
        elif directive.name == "axes":
            names = [call.value(0) or "" for call in inner if call.name == "name"]
            values = [[given.text for given in call.values().values()] for call in inner if call.name == "values"]
            around = replace(around, matrix=tuple(combinations(dict(zip(names, values, strict=False)))))
    return around


class _Jenkinsfile:
    def __init__(self, probe: sdk.Probe, path: str) -> None:
        self._probe, self._path = probe, path
        self.jobs: list[Job] = []

    def _stage(self, call: Call, outer: _Surroundings, depth: int) -> None:
        name, around = call.value("name", 0) or "stage", _with_directives(outer, call.block)
        job, position = JobBuilder(self._probe, name, self._path, call.line), len(self.jobs)
        job.matrix, job.secrets = list(around.matrix), set(around.secrets)
        images = self.walk(job, call.block, replace(around, parent=name), depth)
        when = [
            nested
            for directive in calls(call.block)
            if directive.name == "when"
            for nested in _all_calls(directive.block)
        ]
        finished = job.job(
            stage=outer.parent,
            runners=list(around.runners),
            images=distinct([*around.images, *images]),
            condition=" ".join(f"{condition.name}({condition.value(0) or ''})" for condition in when if condition.name)
            or None,
            path_filters=[PathFilter(include=list(around.changesets))] if around.changesets else [],
        )
        if finished.steps or len(self.jobs) == position:  # One that only groups other stages is not a job.
            self.jobs.insert(position, finished)

    def _step(self, job: JobBuilder, call: Call, scope: Scope) -> None:
        job.secrets.update(_credentials(call))
        values = call.values()
        if call.name in _SHELL_STEPS and (script := values.get("script") or values.get(0)):
            job.run([(script.text, script.line)], scope, call.value("label"))
        elif call.name == "docker.build":
            tag, arguments = call.value(0) or "", call.value(1) or "."
            # The step is this command, but it is not a line of a script.
            job.run([(" ".join(["docker build -t", tag, *arguments[:2000].split()]), None)], scope.called(call.line))
        elif call.name == "build" and "job" in values:
            job.use(values["job"].text, call.line, scope)

    def walk(self, job: JobBuilder, tokens: list[Token], around: _Surroundings, depth: int = 0) -> list[str]:
        """Adds the steps among the tokens to `job`. Returns the images that they name to run in."""
        if depth > _DEEPEST_CALLS:
            raise sdk.InputError("Calls are nested too deep", tokens[0].line if tokens else None, "limit_exceeded")
        images = []
        for call in _with_old_stages_closed(tokens):
            inner, first = around, call.value(0)
            if call.name == "stage" and not call.assigns:
                self._stage(call, around, depth + 1)
                continue
            if call.assigns and first and call.arguments[0].kind == "string":
                around = replace(around, scope=around.scope.setting({call.name.removeprefix("env."): first}))
            elif call.name in ("pipeline", "matrix"):
                inner = _with_directives(around, call.block)
            elif call.name == "node":
                inner = replace(around, runners=(first or "any",))
            elif call.name == "dir" and (folder := call.value("path", 0)):
                inner = replace(around, scope=around.scope.inside(f"{around.scope.folder}/{folder}"))
            elif call.name == "docker.image" and first:
                images.append(expand(first, around.scope.variables))
            elif call.name in ("withCredentials", "docker.withRegistry", "sshagent"):
                found = [name for nested in (call, *_all_calls(call.arguments)) for name in _credentials(nested)]
                inner = replace(around, secrets=(*around.secrets, *found))
            if not call.assigns:
                self._step(job, call, around.scope)
            images += self.walk(job, call.arguments, around, depth + 1) + self.walk(job, call.block, inner, depth + 1)
        return images


def read(probe: sdk.Probe, file: sdk.SourceFile) -> Iterator[Pipeline]:
    tokens = file.parse(parse)
    jenkinsfile, outside = _Jenkinsfile(probe, file.path), JobBuilder(probe, "pipeline", file.path, 1)
    jenkinsfile.walk(outside, tokens, _Surroundings())
    everything = list(_all_calls(tokens))
    triggers = [
        nested
        for call in everything
        if call.name in ("triggers", "pipelineTriggers")
        for nested in calls([*call.block, *(inner for token in call.arguments for inner in token.inside)])
    ]
    yield Pipeline(
        path=file.path,
        provider="jenkins",
        triggers=distinct(call.name for call in triggers if call.name),
        schedules=[text for call in triggers if call.name in ("cron", "pollSCM") and (text := call.value(0))],
        includes=[
            Include(reference=text, path=None, line=call.line)
            for call in everything
            if call.name in ("@Library", "library", "load") and (text := call.value("identifier", 0))
        ],
        commands_outside_jobs=outside.commands if jenkinsfile.jobs else [],
        jobs=jenkinsfile.jobs or ([outside.job()] if outside.commands else []),
    )
