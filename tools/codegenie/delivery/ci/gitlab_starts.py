"""When a GitLab job runs: the workflow's rules, and the job's own `rules`, or its `only` and `except`."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from codegenie.delivery.ci.expressions import Expression, Open, Value
from codegenie.delivery.ci.gitlab_config import Configuration, Merged
from codegenie.delivery.ci.shell import expand
from codegenie_schemas.conditions import (
    ALWAYS,
    NEVER,
    Condition,
    Event,
    Starts,
    all_of,
    any_of,
    changed,
    known,
    negated,
    unknown,
)

_SOME, _OWN_BRANCH = Open(is_set=True), Open(is_set=True, is_unnamed=True)
_BY_HAND = unknown("it is started by hand")
_OTHER_SOURCES = ("api", "chat", "external", "external_pull_requests", "pipelines", "schedules", "triggers", "web")
_MOST_RULES = 50


class _Kind(NamedTuple):
    """A kind of pipeline."""

    keyword: str  # As `only` names it.
    variables: Mapping[str, Value]


def _kind(keyword: str, source: str, ref: Open, open_requests: Value) -> _Kind:
    variables = {
        "CI_PIPELINE_SOURCE": source,
        "CI_COMMIT_BRANCH": ref if keyword == "branches" else None,
        "CI_COMMIT_TAG": _SOME if keyword == "tags" else None,
        "CI_COMMIT_REF_NAME": ref,
        "CI_COMMIT_REF_SLUG": ref,
        "CI_DEFAULT_BRANCH": _SOME,
        "CI_OPEN_MERGE_REQUESTS": open_requests,
    }
    return _Kind(keyword, variables)


# A merge request faces its own pipeline, and that of the push to its branch.
_KINDS: dict[Event, list[_Kind]] = {
    "pull_request": [
        _kind("merge_requests", "merge_request_event", _OWN_BRANCH, _SOME),
        _kind("branches", "push", _OWN_BRANCH, _SOME),
    ],
    "push": [_kind("branches", "push", _SOME, Open())],
    "tag": [_kind("tags", "push", _SOME, None)],
}


class _Rules:
    def __init__(self, config: Configuration, kind: _Kind, variables: Mapping[str, str], *, is_child: bool) -> None:
        self._config, self._kind, self._variables, self._is_child = config, kind, variables, is_child
        rules = config.flattened(config.top["workflow"]["rules"])
        self._set_by_workflow = {name for _, rule in rules for name, _ in rule["variables"].items()}

    def _look_up(self, reference: str) -> Value:
        name = reference.strip("${}")
        if name == "CI_PIPELINE_SOURCE" and self._is_child:
            return "parent_pipeline"
        if name in self._kind.variables:
            return self._kind.variables[name]
        if name.startswith("CI_MERGE_REQUEST_"):
            is_always_set = name.endswith(("_ID", "_IID", "_BRANCH_NAME"))
            return Open(is_set=is_always_set) if self._kind.keyword == "merge_requests" else None
        value = self._variables.get(name)
        return Open() if value is None or "$" in value or name in self._set_by_workflow else value

    def _holds(self, text: str) -> Condition:
        return Expression(text, self._look_up, is_loose=False).condition()

    def _texts(self, value: Merged) -> list[str]:
        return [text for _, node in self._config.flattened(value) if (text := node.text)]

    def _changes(self, changes: Merged) -> Condition:
        changes = self._config.dereferenced(changes)
        globs = [expand(glob, self._variables) for glob in self._texts(changes["paths"]) or self._texts(changes)]
        if not changes.layers or (self._kind.keyword == "tags" and not changes["compare_to"].layers):
            return ALWAYS
        if not globs or any("$" in glob for glob in globs):
            return unknown("its `changes` cannot be worked out")
        return changed("gitlab", globs)

    def _first_match(self, rules: Merged, default_when: str | None) -> Condition:
        listed = self._config.flattened(rules)
        result = unknown("it has too many rules") if len(listed) > _MOST_RULES else NEVER
        for written in reversed(listed[:_MOST_RULES]):
            rule = Merged([written])
            condition = self._config.dereferenced(rule["if"]).node.text
            matches = all_of(
                self._holds(condition) if condition else ALWAYS,
                self._changes(rule["changes"]),
                unknown("it depends on which files exist") if rule["exists"].layers else ALWAYS,
            )
            when = rule["when"].node.text or default_when
            if when == "never":
                result = all_of(negated(matches), result)
            elif when == "manual":
                result = any_of(all_of(matches, _BY_HAND), all_of(negated(matches), result))
            else:
                result = any_of(matches, result)
        return result

    def _is_ref(self, written: str) -> Condition:
        name, _, project = written.rpartition("@") if re.search(r"@[\w./-]+$", written) else (written, "", "")
        if name in ("branches", "tags", "merge_requests", "pushes", *_OTHER_SOURCES):
            matches = known(name == self._kind.keyword or (name == "pushes" and self._kind.keyword != "merge_requests"))
        elif self._kind.keyword == "merge_requests" or (self._kind.keyword == "tags" and name in ("main", "master")):
            matches = NEVER
        else:
            matches = self._holds(
                f"$CI_COMMIT_REF_NAME =~ {name}" if name[:1] == "/" else f'$CI_COMMIT_REF_NAME == "{name}"'
            )
        return all_of(matches, unknown(f"it depends on whether the project is {project}") if project else ALWAYS)

    def _policy(self, policy: Merged) -> list[Condition]:
        """What each key of an `only` or an `except` says."""
        policy = self._config.dereferenced(policy)
        refs, expressions = self._texts(policy["refs"]) or self._texts(policy), self._texts(policy["variables"])
        return [
            *([any_of(*map(self._is_ref, refs))] if refs else []),
            *([any_of(*map(self._holds, expressions))] if expressions else []),
            *([self._changes(policy["changes"])] if policy["changes"].layers else []),
        ]

    def workflow(self) -> Condition:
        rules = self._config.top["workflow"]["rules"]
        return self._first_match(rules, None) if rules.layers else ALWAYS

    def job(self, job: Merged) -> Condition:
        when = job["when"].node.text
        if job["rules"].node:
            return self._first_match(job["rules"], when)
        has_default = not job["only"].node and not self._config.top["workflow"]["rules"].layers
        return all_of(
            known(not has_default or self._kind.keyword != "merge_requests"),
            *self._policy(job["only"]),
            negated(any_of(*self._policy(job["except"]))),
            _BY_HAND
            if when == "manual"
            else unknown("it runs only after a failure")
            if when == "on_failure"
            else ALWAYS,
        )


def job_starts(
    config: Configuration, job: Merged, shared: Mapping[str, str], variables: Mapping[str, str], parents: list[str]
) -> Starts:
    """`shared` are the pipeline's variables, and `parents` the jobs that start it as their child."""

    def in_pipeline(kind: _Kind) -> Condition:
        workflow, own = (_Rules(config, kind, given, is_child=bool(parents)) for given in (shared, variables))
        return all_of(workflow.workflow(), own.job(job))

    triggered = any_of(*(Condition("job", name=parent) for parent in parents)) if parents else ALWAYS
    return Starts(**{event: all_of(triggered, any_of(*map(in_pipeline, kinds))) for event, kinds in _KINDS.items()})
