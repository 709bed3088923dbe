"""When a GitHub job runs: its workflow's events and filters, its `needs` and its `if`."""

import re
from collections.abc import Callable, Iterator

from codegenie import sdk
from codegenie.delivery.ci.expressions import Expression, Flag, Open, Value
from codegenie.sdk.yaml_reader import parse_yaml
from codegenie_schemas.conditions import (
    ALWAYS,
    NEVER,
    Condition,
    Event,
    Starts,
    all_of,
    any_of,
    changed,
    unknown,
)

_TRIGGERS: dict[Event, tuple[str, ...]] = {
    "pull_request": ("pull_request", "pull_request_target", "workflow_run"),
    "push": ("push", "workflow_run"),
    "tag": ("push", "create", "workflow_run"),
}
_BROUGHT_BY_A_CHANGE = {"opened", "synchronize", "reopened", "ready_for_review"}
_LIKELY_BASES = {"main", "master", "*", "**"}
_STATUS_FUNCTION = re.compile(r"(?i)\b(?:always|cancelled|failure|success)\(\s*\)")
_WHOLE_EXPRESSION = re.compile(r"\s*\$\{\{((?:(?!\}\}).)*)\}\}\s*", re.DOTALL)
_SUCCEEDED = re.compile(r"(needs\.[\w-]+)\.result\s*==\s*'success'")
_TJ_OUTPUT = re.compile(r"(?:(.+)_)?any_(changed|modified|deleted)")


def _ref_filter(settings: sdk.Node, key: str, *, is_base: bool) -> Condition:
    """Which branch or tag it is cannot be known, but a pull request is taken to be for the main one."""
    wanted, unwanted = settings[key].texts(), settings[f"{key}-ignore"].texts()
    if "**" in unwanted or (wanted and all(name.startswith("!") for name in wanted)):
        return NEVER
    if wanted:
        is_met = wanted == ["**"] or (is_base and not _LIKELY_BASES.isdisjoint(wanted))
        return ALWAYS if is_met else unknown(f"it runs only for the {key} {', '.join(wanted)}")
    is_met = not unwanted or (is_base and _LIKELY_BASES.isdisjoint(unwanted))
    return ALWAYS if is_met else unknown(f"it does not run for the {key} {', '.join(unwanted)}")


def _triggered(event: Event, trigger: str, settings: sdk.Node) -> Condition:
    if trigger == "workflow_run":
        follows = any_of(*(Condition("workflow", name=name) for name in settings["workflows"].texts()))
        return all_of(follows, _ref_filter(settings, "branches", is_base=False))
    has_branches, has_tags = (bool(settings[key] or settings[f"{key}-ignore"]) for key in ("branches", "tags"))
    if event == "tag":  # GitHub does not apply path filters to tags.
        return NEVER if has_branches and not has_tags else _ref_filter(settings, "tags", is_base=False)
    types = settings["types"].texts()
    if (event == "push" and has_tags and not has_branches) or (types and _BROUGHT_BY_A_CHANGE.isdisjoint(types)):
        return NEVER
    include, exclude = settings["paths"].texts(), settings["paths-ignore"].texts()
    paths = changed("github", include, exclude) if include or exclude else ALWAYS
    return all_of(_ref_filter(settings, "branches", is_base=event == "pull_request"), paths)


def _patterns(rules: sdk.Node) -> Iterator[tuple[str, bool]]:
    """Each with whether it counts only some kinds of change, as `added: GLOB` does. Anchors make nested lists."""
    if rules.text is not None:
        yield rules.text, False
    for rule in rules.elements():
        yield from _patterns(rule)
    for _, rule in rules.items():
        yield from ((pattern, True) for pattern, _ in _patterns(rule))


def _glob_filter(include: list[str], exclude: list[str]) -> Condition:
    if any("${{" in pattern or "(" in pattern for pattern in (*include, *exclude)):
        return unknown("a pattern of its path filter cannot be worked out")
    return changed("glob", include, exclude)


def _paths_filter(rules: sdk.Node, quantifier: str | None) -> Condition:
    """By default any one pattern is enough, so `!GLOB` lets in all else and takes nothing away."""
    patterns = list(_patterns(rules))
    wanted = [pattern for pattern, _ in patterns if not pattern.startswith("!")]
    unwanted = [pattern[1:] for pattern, _ in patterns if pattern.startswith("!")]
    is_partial = any(by_kind for _, by_kind in patterns) or (quantifier == "every" and len(wanted) > 1)
    if quantifier in (None, "some"):
        matched = any_of(
            _glob_filter(wanted, []) if wanted else NEVER, *(_glob_filter([], [glob]) for glob in unwanted)
        )
    else:
        matched = _glob_filter(wanted, unwanted)
    return all_of(matched, unknown("its path filter asks for more than a changed file") if is_partial else ALWAYS)


def _parsed(text: str | None) -> sdk.Node:
    try:
        return parse_yaml(text or "")
    except sdk.InputError:
        return sdk.Node(None)


def _changed_files(given: sdk.Node, output: str) -> Condition | None:
    found = _TJ_OUTPUT.fullmatch(output)
    if (
        not found
        or any(key in given for key in ("path", "files_separator"))
        or any("source_file" in key for key, _ in given.items())
    ):
        return None
    if found[1]:
        listed, ignored = (_parsed(given[key].text)[found[1]].texts() for key in ("files_yaml", "files_ignore_yaml"))
    else:
        listed, ignored = ((given[key].text or "").split() for key in ("files", "files_ignore"))
    include = [pattern for pattern in listed if not pattern.startswith("!")]
    exclude = [
        pattern.removeprefix("!") for pattern in (*listed, *ignored) if pattern not in include or pattern in ignored
    ]
    matched = _glob_filter(include, exclude)
    return all_of(matched, unknown("it runs only if a file is deleted")) if found[2] == "deleted" else matched


class JobStarts:
    """`text_of` reads a file of the repository."""

    def __init__(self, path: str, workflow: sdk.Node, text_of: Callable[[str], str | None]) -> None:
        self._path, self._workflow, self._text_of = path, workflow, text_of

    def _step_output(self, job: sdk.Node, step_id: str, output: str) -> Value:
        step = next((step for step in job["steps"].elements() if step["id"].text == step_id), sdk.Node(None))
        action, given = (step["uses"].text or "").partition("@")[0].lower(), step["with"]
        condition = None
        if action.endswith("/paths-filter"):
            written = given["filters"].text or ""
            rules = _parsed(written if ":" in written else self._text_of(written.removeprefix("./")))[output]
            condition = _paths_filter(rules, given["predicate-quantifier"].text) if rules else None
        elif action.endswith("/changed-files"):
            condition = _changed_files(given, output)
        if condition is None:
            return Open()
        return Flag(
            all_of(condition, unknown("the step that filters paths may be skipped") if "if" in step else ALWAYS)
        )

    def _job_output(self, name: str, output: str, event: Event, trigger: str) -> Value:
        job = self._workflow["jobs"][name]

        def look_up(reference: str) -> Value:
            match reference.split("."):
                case ["steps", step_id, "outputs", key]:
                    return self._step_output(job, step_id, key)
            return _of_event(reference, event, trigger)

        found = _WHOLE_EXPRESSION.fullmatch(job["outputs"][output].text or "")
        # `&&` and `||` give back one of their operands, which a text among them may be.
        has_texts = found and re.search(r"(?:&&|\|\|)\s*'", found[1])
        value = Expression(found[1], look_up, is_loose=True).value() if found and not has_texts else Open()
        return Flag(value) if isinstance(value, Condition) else value if isinstance(value, Flag) else Open()

    def _ran(self, name: str) -> Condition:
        return Condition("job", name=f"{self._path}#{name}")

    def _own_condition(self, job: sdk.Node, event: Event, trigger: str) -> Condition:
        needed = all_of(*map(self._ran, job["needs"].texts()))
        if (written := job["if"].text) is None:
            return needed

        def look_up(reference: str) -> Value:
            match re.sub(r"\['([^']*)'\]", r".\1", reference).split("."):
                case ["needs", name, "outputs", output]:
                    return self._job_output(name, output, event, trigger)
                case ["needs", name, "succeeded"]:
                    return self._ran(name)
                case ["success()"]:
                    return needed
                case ["always()" | "cancelled()" as function]:
                    return function == "always()"
            return _of_event(reference, event, trigger)

        whole = _WHOLE_EXPRESSION.fullmatch(written)
        text = _SUCCEEDED.sub(r"\1.succeeded", whole[1] if whole else written)  # A job that runs is taken to pass.
        own = Expression(text, look_up, is_loose=True).condition()
        return own if _STATUS_FUNCTION.search(written) else all_of(needed, own)

    def of(self, job: sdk.Node) -> Starts:
        on = self._workflow["on"]
        triggers = on.keys() or on.texts()

        def for_event(event: Event) -> Condition:
            return any_of(
                *(
                    all_of(_triggered(event, trigger, on[trigger]), self._own_condition(job, event, trigger))
                    for trigger in _TRIGGERS[event]
                    if trigger in triggers
                )
            )

        return Starts(for_event("pull_request"), for_event("push"), for_event("tag"))


def _of_event(reference: str, event: Event, trigger: str) -> Value:
    name = reference.lower()
    if name == "github.event_name":
        return trigger
    if name.startswith(("inputs.", "github.event.inputs.")):
        return None
    if trigger == "workflow_run":
        return Open()
    if name == "github.ref":
        return Open(
            "refs/tags/" if event == "tag" else "refs/pull/" if trigger == "pull_request" else "refs/heads/", True
        )
    if name == "github.ref_type":
        return "tag" if event == "tag" else "branch"
    if name in ("github.head_ref", "github.base_ref", "github.event.pull_request"):
        return Open(is_set=True) if event == "pull_request" else None
    return None if name.startswith("github.event.pull_request.") and event != "pull_request" else Open()
