"""Judges a context for `repo_context_test`, which fails if this writes anything."""

from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

from codegenie.aggregate.report import describe_freshness
from codegenie.sdk.paths import ancestors, matches
from codegenie_schemas.base import Facts
from codegenie_schemas.catalog import raw_file_name
from codegenie_schemas.envelope import Ran, RawEnvelope
from codegenie_schemas.health import CommitsBehind, CoverageGap, Stale
from codegenie_schemas.slices.conventions import ConventionsFacts
from codegenie_schemas.slices.exceptions import ExceptionsFacts
from codegenie_schemas.slices.policy import PolicyFacts

F = TypeVar("F", bound=Facts)
Problem = tuple[str, str]  # What is wrong, and how to fix it.

_WAIVE = "or waive it until a date, with an exception whose id is {} in .codegenie/exceptions.yaml"
_NO_RULE_LOST = ("convention_shadowed", "not_searched")
_POLICY_FIXES = {
    "allowed_base_images": "use one of the policy's base images",
    "allowed_registries": "pull from one of the policy's registries",
    "required_labels": "add that LABEL",
    "allow_root_user": "add a USER that is not root",
}


class _Context:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.envelope = RawEnvelope.model_validate_json((folder / "raw/envelope.json").read_bytes())
        exceptions = self.facts("exceptions", ExceptionsFacts)
        # As of the commit, so that the verdict can be cached. One for a single task does not waive a rule for all.
        day = date.fromisoformat(self.envelope.gathered_at[:10]) if self.envelope.gathered_at else None
        waivers = exceptions.exceptions if exceptions else []
        self._waivers = [waiver for waiver in waivers if day and waiver.is_active_on(day) and not waiver.tasks]

    def facts(self, probe: str, model: type[F]) -> F | None:
        file = self._folder / "raw" / raw_file_name(probe)
        return model.model_validate_json(file.read_bytes()) if file.exists() else None

    def waives(self, rule: str, path: str) -> bool:
        return any(
            waiver.id == rule
            and any(matches(glob, path) or glob.rstrip("/") in ancestors(path) for glob in waiver.paths or ["**"])
            for waiver in self._waivers
        )


def _partial_gather(context: _Context) -> Iterator[Problem]:
    for failure in context.envelope.probe_failures:
        status = context.envelope.probes[failure.probe]
        detail = f": {status.message}" if not isinstance(status, Ran) and status.message else ""
        fix = "install the tool" if failure.reason == "tool_missing" else "mend the probe or its input"
        yield (
            f"the probe {failure.probe} has no result ({failure.reason}){detail}",
            f"{fix}, or take the probe out of `probes`",
        )


def _stale_index(context: _Context) -> Iterator[Problem]:
    for name, index in context.envelope.index_health.items():
        if isinstance(index.freshness, Stale):
            fixes = {
                CommitsBehind: "build it again at HEAD, and give that commit in .codegenie/config.yaml",
                CoverageGap: "index the files that the report's warnings name, or `exclude` them in .codegenie/config.yaml",
            }
            fix = fixes.get(type(index.freshness.reason), "mend what the report's warnings name, and build it again")
            yield f"the index {name} is {describe_freshness(index.freshness)}", fix


def _unchecked_rules(context: _Context, probe: str) -> Iterator[Problem]:
    """A rule that was lost must not look like one that is kept."""
    status = context.envelope.probes.get(probe)
    for warning in status.warnings if isinstance(status, Ran) else []:
        if warning.code not in _NO_RULE_LOST:
            where = ":".join(str(part) for part in (warning.path or probe, warning.line) if part)
            yield f"{where}: a rule was not checked: {warning.message}", "mend that, or take the rule out"


def _violated_convention(context: _Context) -> Iterator[Problem]:
    yield from _unchecked_rules(context, "conventions")
    facts = context.facts("conventions", ConventionsFacts)
    for rule in facts.conventions if facts else []:
        places = [(found.path, found.line) for found in rule.violations] or [(rule.declared_in, rule.line)]
        for path, line in places if rule.outcome == "fail" else []:
            if not context.waives(rule.id, path):
                what = f"{path}{f':{line}' if line else ''}: the convention {rule.id} is violated"
                fix = f"meet the {rule.kind} rule in {rule.declared_in}, {_WAIVE.format(rule.id)}"
                yield what + (f": {rule.description}" if rule.description else ""), fix


def _violated_policy(context: _Context) -> Iterator[Problem]:
    yield from _unchecked_rules(context, "policy")
    facts = context.facts("policy", PolicyFacts)
    for check in facts.checks if facts else []:
        if check.outcome == "fail" and not context.waives(check.rule, check.path):
            what = f"{check.path}:{check.line}: {check.subject or 'the image'} breaks {check.rule} in {check.policy}"
            yield what, f"{_POLICY_FIXES[check.rule]}, {_WAIVE.format(check.rule)}"


_CHECKS: dict[str, Callable[[_Context], Iterator[Problem]]] = {
    "partial_gather": _partial_gather,
    "stale_index": _stale_index,
    "violated_convention": _violated_convention,
    "violated_policy": _violated_policy,
}


def run(spec: dict[str, Any]) -> None:
    context = _Context(Path(spec["context"]))
    lines = [
        line
        for name in spec["fail_on"]
        for what, fix in _CHECKS[name](context)
        for line in (f"error: {what}", f"hint: {fix}")
    ]
    printable = ("".join(c if c.isprintable() else " " for c in line) for line in lines)
    Path(spec["verdict"]).write_text("".join(f"{line}\n" for line in printable), encoding="utf-8")
