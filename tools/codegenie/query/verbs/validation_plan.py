"""`validation-plan`."""

from collections.abc import Sequence

from codegenie.query.answer import Answer
from codegenie.query.impact.changes import changed_files
from codegenie.query.impact.trace import Impact
from codegenie.query.plan.bazel import bazel_checks
from codegenie.query.plan.check import PURPOSES, Check
from codegenie.query.plan.declared import with_declared
from codegenie.query.plan.delivery import delivery_checks
from codegenie.query.plan.projects import Projects
from codegenie.query.plan.tests import test_checks
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Since, Task, Tool, Verb


def validation_plan(
    snapshot: Snapshot, files: Sequence[str] = (), *, since: Since = None, task: Task = None
) -> Answer[Check]:
    """The commands to run for a change, in order, each with its folder. Nothing is run."""
    impact = Impact(snapshot, changed_files(snapshot, files, since), to_production=True, since=None if files else since)
    basis, projects = impact.basis().uses("build_system"), Projects(impact)
    checks = [*projects.checks(), *bazel_checks(impact), *test_checks(impact, projects, basis)]
    checks = with_declared(impact, checks)
    if not any(step.command and step.purpose != "install" for step in checks):
        for file in (file for file in impact.changed if impact.layout.role_of(file) in ("source", "test")):
            basis.gap("no_command", file, "no command is known that builds or tests {}")
    checks += delivery_checks(impact, basis, is_task=task is not None)
    if task:
        from codegenie.query.plan.task import task_checks

        checks += task_checks(impact, task)
    return basis.answer(sorted(checks, key=lambda step: PURPOSES.index(step.purpose)))


VERB = Verb(validation_plan, "[FILE...]", [Tool("get_validation_plan", core=True, renamed={"task": "task_type"})])
