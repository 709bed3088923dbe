"""The commands and tests to run for a change."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from codegenie.query.answer import Answer
from codegenie.query.impact.changes import changed_files
from codegenie.query.impact.layout import load_route
from codegenie.query.impact.trace import Impact
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Since, Tool, Verb
from codegenie.query.verbs.blast_radius import affected_owners
from codegenie_schemas.slices.build_system import BuildFacts

_MOST_TESTS = 20


@dataclass(frozen=True, kw_only=True)
class Check:
    purpose: str
    """install, build, typecheck, lint, test, image, ci or review."""
    command: str | None = None
    """Absent if the repository names none, and for what others do."""
    folder: str | None = None
    covers: list[str]
    """The packages, tests, images, jobs or owners that this is for."""
    covers_total: int | None = None
    """Only if `covers` was cut."""


def _check(purpose: str, command: str | None, folder: str | None, covers: list[str]) -> Check:
    total = len(covers) if len(covers) > _MOST_TESTS else None
    return Check(purpose=purpose, command=command, folder=folder, covers=covers[:_MOST_TESTS], covers_total=total)


def _package_checks(snapshot: Snapshot, effects: Impact) -> Iterator[Check]:
    """A package is installed only if what it is built from has changed."""
    builds = snapshot.index.facts(BuildFacts)
    projects = {project.path: project for project in reversed(builds.projects)} if builds else {}
    changed = effects.changed
    sql = "SELECT package FROM package_inputs WHERE file = ?"
    reconfigured = {folder for file in changed for folder in snapshot.index.column(sql, file)}
    checks = defaultdict(list)
    for purpose in ("install", "build", "typecheck", "lint"):
        for package in effects.of("package"):
            project = projects.get(package.path)
            if project and purpose in project.commands and (purpose != "install" or package.path in reconfigured):
                root = projects.get(project.workspace or "") if purpose == "install" else None
                project = root if root and purpose in root.commands else project
                checks[purpose, project.commands[purpose], project.path].append(package.name)
    return (_check(*key, covers) for key, covers in checks.items())


def _test_checks(snapshot: Snapshot, effects: Impact) -> Iterator[Check]:
    suites = defaultdict(list)
    for test in effects.of("test"):
        found = snapshot.index.rows("SELECT command, project FROM tests WHERE path = ?", test.path)
        suites[found[0] if found else (None, None)].append(test.path)
    return (_check("test", command, folder, tests) for (command, folder), tests in suites.items())


def _delivery_checks(snapshot: Snapshot, effects: Impact) -> Iterator[Check]:
    affected = {image.name for image in effects.of("image")}
    for image in snapshot.index.view(load_route).images:
        if image.name in affected:
            context = f"./{image.context}" if image.context.startswith("-") else image.context
            command = shlex.join(["docker", "build", "-f", image.path, context]) if image.name == image.path else None
            yield _check("image", command, ".", [image.name])
    for purpose, found in (
        ("ci", [job.name for job in effects.of("ci_job")]),
        ("review", list(affected_owners(effects))),
    ):
        if found:
            yield _check(purpose, None, None, found)


def validation_plan(snapshot: Snapshot, files: Sequence[str] = (), *, since: Since = None) -> Answer[Check]:
    """The commands to run for a change, in order, each with its folder. Nothing is run."""
    effects = Impact(snapshot, changed_files(snapshot, files, since), to_production=True)
    checks = (check for find in (_package_checks, _test_checks, _delivery_checks) for check in find(snapshot, effects))
    return effects.basis().uses("build_system").answer(checks)


VERB = Verb(validation_plan, "[FILE...]", [Tool("get_validation_plan", core=True)])
