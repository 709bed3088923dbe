"""From what is affected to the CI jobs that build, check or deploy it."""

import re
from collections.abc import Iterator

from codegenie import sdk
from codegenie.query.blast.code import CodeRadius
from codegenie.query.blast.effects import ByPlace, Effect, Effects, with_folders
from codegenie.query.blast.images import Rebuilt
from codegenie.query.blast.route import Filter, Job, Route, Scope

_LONGEST_COMMAND = 80


def _matches(pattern: str, path: str) -> bool:
    """In a path filter `**.js` crosses folders, and a folder stands for what it holds."""
    pattern = re.sub(r"\*\*(?=[^/])", "**/*", pattern).removeprefix("./").strip("/")
    return any(sdk.matches(pattern, place) for place in list(with_folders(path))[:-1])


def _admits(each: Filter, path: str) -> bool:
    verdicts = (
        not pattern.startswith("!") for pattern in reversed(each.include) if _matches(pattern.removeprefix("!"), path)
    )
    return next(verdicts, not each.include) and not any(_matches(pattern, path) for pattern in each.exclude)


def _starting_change(job: Job, changes: list[Effect]) -> Effect | None:
    def passes(filters: list[Filter], path: str) -> bool:
        return not filters or any(_admits(each, path) for each in filters)

    if not any(passes(job.pipeline_filters, change.path) for change in changes):
        return None
    return next((c for c in changes if passes(job.own_filters or job.pipeline_filters, c.path)), None)


class _Matcher:
    def __init__(self, code: CodeRadius, rebuilt: Rebuilt, effects: Effects) -> None:
        self._code, self._changes = code, ByPlace(code.changes)
        self._files = ByPlace([*effects.of("file", "test"), *code.whole_packages])
        self._workloads = ByPlace(effects.of("workload"))
        self._rebuilt = rebuilt

    def _in_scope(self, scope: Scope) -> Effect | None:
        if scope.deploys:
            return next(iter([*self._changes.at(scope.place), *self._workloads.at(scope.place)]), None)
        for effect in self._files.at(scope.place):
            ecosystem = self._code.ecosystem_of(effect.path)
            if effect.path == scope.place or (ecosystem and scope.ecosystem in (ecosystem, "any")):
                return effect
        return None

    def causes(self, job: Job) -> Iterator[tuple[Effect, str]]:
        for place in job.definitions:
            yield from ((change, f"{place} defines {job.name}") for change in self._changes.at(place))
        starter = _starting_change(job, self._code.changes)
        unstarted = "" if starter else ", though its path filter does not start it for this change"
        for name, context in job.images:
            if image := self._rebuilt.get((name, context)):
                yield image, f"{job.name} builds {name}{unstarted}"
        for scope in job.scopes if starter else ():
            if cause := self._in_scope(scope):
                cut = scope.command[:_LONGEST_COMMAND] + "…" * (len(scope.command) > _LONGEST_COMMAND)
                yield cause, f"{job.name} runs `{cut}`"
        # A pipeline's filter may take in several services, so it decides only for a job that names nothing itself.
        filters = job.own_filters or ([] if job.images or job.scopes else job.pipeline_filters)
        if starter and any(each.include for each in filters):
            yield starter, f"the path filter of {job.name} matches {starter.path}"


def follow_jobs(route: Route, code: CodeRadius, rebuilt: Rebuilt, effects: Effects) -> None:
    matcher = _Matcher(code, rebuilt, effects)
    shipping: dict[str, Effect] = {}
    for job in route.jobs:
        if found := next(matcher.causes(job), None):
            effect = effects.add("ci_job", job.name, job.path, found[1], found[0])
            shipping |= {job.name: effect} if found[0].kind == "image" else {}
    # What follows an image's build takes that image onward, unless it says that it works on something else.
    pending = list(shipping)
    for needed in pending:
        for job in route.jobs:
            if needed in job.needs and not (job.name in shipping or job.images or job.scopes or job.own_filters):
                shipping[job.name] = effects.add(
                    "ci_job", job.name, job.path, f"{job.name} needs {needed}", shipping[needed]
                )
                pending.append(job.name)
