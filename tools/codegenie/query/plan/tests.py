"""The commands that run the affected tests, and no others where the runner allows it."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator

from codegenie.query.basis import Basis
from codegenie.query.impact.trace import Impact
from codegenie.query.plan.check import Check, as_operand, check
from codegenie.query.plan.projects import Projects
from codegenie_schemas.slices.test_inventory import Invocation

_MANY = 50
_SCRIPT = re.compile(r"(?:npm|pnpm|yarn|bun) run (\S+)(?: --)?(.*)")


def _command(invocation: Invocation, arguments: list[str | None], group_size: int) -> str:
    is_nearly_all = len(arguments) > _MANY and 2 * len(arguments) > group_size
    if None in arguments or (is_nearly_all and invocation.runs_all_alone):
        return invocation.command
    quoted = (shlex.quote(as_operand(argument or "")) for argument in arguments)
    return invocation.command + invocation.before + invocation.between.join(quoted)


def _through_task_runner(projects: Projects, command: str, folder: str) -> tuple[str, str]:
    """Nx and Turborepo first build what a task needs."""
    if (script := _SCRIPT.fullmatch(command)) and (found := projects.by_task_runner(folder, script[1])):
        return (f"{found[0]} --{script[2]}" if script[2] else found[0]), found[1]
    return command, folder


def test_checks(impact: Impact, projects: Projects, basis: Basis) -> Iterator[Check]:
    index, layout = impact.snapshot.index, impact.layout
    written = {path: (text, argument) for path, text, argument in index.rows("SELECT * FROM invocations")}
    sizes = Counter((layout.tests[path].project, text) for path, (text, _) in written.items())
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    whole: dict[tuple[str | None, str], list[str]] = defaultdict(list)
    for path in (node.path for node in impact.of("test") if not impact.targets.running(node.path)):
        test, package = layout.tests[path], layout.package_of(path) or "."
        has_no_scripts = (
            (layout.packages[package].manifest or "").endswith("project.json") if package in layout.packages else False
        )
        if has_no_scripts and (found := projects.by_task_runner(package, "e2e" if test.kind == "e2e" else "test")):
            whole[found].append(path)
        elif path in written:
            groups[test.project, written[path][0]].append(path)
        else:
            whole[test.command, test.project].append(path)
    for (folder, text), paths in groups.items():
        arguments = list(dict.fromkeys(written[path][1] for path in paths))
        narrowed = _command(Invocation.model_validate_json(text), arguments, sizes[folder, text])
        yield check("test", *_through_task_runner(projects, narrowed, folder), paths)
    for (suite_command, folder), paths in whole.items():
        for path in paths if suite_command is None else ():
            basis.gap("no_test_command", path, "no command is known that runs {}")
        command, place = _through_task_runner(projects, suite_command, folder) if suite_command else (None, folder)
        yield check("test", command, place, paths)
