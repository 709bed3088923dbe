"""What Bazel builds and tests, for which no other tool is put in its place."""

import shlex
from collections import defaultdict
from collections.abc import Iterator

from codegenie.query.impact.targets import BazelTarget
from codegenie.query.impact.trace import Impact
from codegenie.query.plan.check import Check, check

_MOST_ON_A_COMMAND_LINE = 200
_BUILD_NOTHING = ("alias", "config_setting", "constraint_setting", "constraint_value", "filegroup", "test_suite")


def _pattern(target: BazelTarget) -> str:
    return target.label if target.exact else f"{target.label.partition(':')[0]}:all"


def _command(verb: str, patterns: list[str]) -> str:
    # Without this flag, naming a target that is for another platform is an error.
    bazel = f"bazel {verb} --skip_incompatible_explicit_targets"
    if len(patterns) <= _MOST_ON_A_COMMAND_LINE:
        return f"{bazel} {shlex.join(patterns)}"
    return f"""targets=$(mktemp) && printf '%s\\n' {shlex.join(patterns)} > "$targets" && {bazel} --target_pattern_file="$targets\""""


def bazel_checks(impact: Impact) -> Iterator[Check]:
    targets = impact.targets
    names = [node.name for node in impact.of("target")]
    names += [name for test in impact.of("test") for name in targets.running(test.path)]
    groups: dict[tuple[str, str, str], dict[str, None]] = defaultdict(dict)
    for target in (targets.by_id[name] for name in names):
        verb = "test" if target.test else "build"
        if target.rule not in _BUILD_NOTHING and (target.test or not target.manual):
            groups["manual" if target.manual else verb, verb, target.module][_pattern(target)] = None
    for (purpose, verb, module), patterns in groups.items():
        yield check(purpose, _command(verb, list(patterns)), module, patterns, is_declared=True)
