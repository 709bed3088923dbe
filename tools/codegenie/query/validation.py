"""The commands and tests to run for a change."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from codegenie.query.answer import Answer, answer, at_worst_degraded
from codegenie.query.blast.effects import Effects
from codegenie.query.blast.radius import trace
from codegenie.query.blast.route import load_route
from codegenie.query.snapshot import Snapshot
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


def _package_checks(snapshot: Snapshot, effects: Effects) -> Iterator[Check]:
    """A package is installed only if what it is built from has changed."""
    builds = snapshot.index.facts(BuildFacts)
    projects = {project.path: project for project in reversed(builds.projects)} if builds else {}
    changed = [each.path for each in effects.of("file") if not each.cause]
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


def _test_checks(snapshot: Snapshot, effects: Effects) -> Iterator[Check]:
    suites = defaultdict(list)
    for test in effects.of("test"):
        found = snapshot.index.rows("SELECT command, project FROM tests WHERE path = ?", test.path)
        suites[found[0] if found else (None, None)].append(test.path)
    return (_check("test", command, folder, tests) for (command, folder), tests in suites.items())


def _delivery_checks(snapshot: Snapshot, effects: Effects) -> Iterator[Check]:
    affected = {image.name for image in effects.of("image")}
    for image in load_route(snapshot.index.note("delivery")).images:
        if image.name in affected:
            context = f"./{image.context}" if image.context.startswith("-") else image.context
            command = shlex.join(["docker", "build", "-f", image.path, context]) if image.name == image.path else None
            yield _check("image", command, ".", [image.name])
    for purpose, found in (("ci", effects.of("ci_job")), ("review", effects.of("owner"))):
        if found:
            yield _check(purpose, None, None, [each.name for each in found])


def validation_plan(snapshot: Snapshot, files: Sequence[str], since: str | None) -> Answer[Check]:
    """In the order in which to run them."""
    effects, confidence = trace(snapshot, files, since)
    checks = (check for find in (_package_checks, _test_checks, _delivery_checks) for check in find(snapshot, effects))
    return answer(checks, confidence, at_worst_degraded(snapshot.confidence("build_system")))
