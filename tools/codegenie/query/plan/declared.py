"""Puts the commands that the repository declares, with their variables and services, in place of inferred ones."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from codegenie.query.impact.hooks import hooks_started_by
from codegenie.query.impact.layout import load_route
from codegenie.query.impact.starting import Starting
from codegenie.query.impact.trace import Impact
from codegenie.query.plan.check import Check, as_operand, check
from codegenie.query.snapshot import with_folders
from codegenie.sdk.paths import join
from codegenie_schemas.route import Declared

_RUNNER = re.compile(
    r"(?<![\w.-])(?:pytest|unittest|jest|vitest(?: run)?|mocha|rspec|phpunit|manage\.py test|(?:go|cargo|dotnet|playwright) test"
    r"|node --test|mvnw?|gradlew?|(?:npm|pnpm|yarn|bun) (?:run )?(?!exec\b|-)[\w:-]+)(?![\w./-])"
)
_TAKES_ITS_OPTIONS = ("pytest", "go test", "manage.py test", "rspec")
# These choose tests, which the plan has done, or write reports that only CI wants.
_OF_CI_ALONE = re.compile(r"--?(?:k|run|shard|splits|group|junit.*|cov.*|cover.*|json|html|ignore|deselect)(?:=.*)?")
_MOST_FILES = 40


def _runner(command: str) -> str | None:
    """In one spelling, so that `npm test` is `npm run test`."""
    found = [re.sub(r" run\b|(?<=mvn)w|(?<=gradle)w", "", name) for name in _RUNNER.findall(command)]
    return found[0] if found else None


def _with_variables(command: str, env: dict[str, str]) -> str:
    settings = " ".join(
        f"{name}={shlex.quote(value)}"
        for name, value in env.items()
        if name.isidentifier() and f"{name}=" not in command
    )
    return (
        command
        if not settings
        else f"export {settings} && {command}"
        if re.search("&&|;", command)
        else f"{settings} {command}"
    )


class _Declarations:
    def __init__(self, impact: Impact) -> None:
        self._impact, route = impact, impact.snapshot.index.view(load_route)
        events = [Starting(route.jobs, impact.changed, "pull_request"), Starting(route.jobs, impact.changed, "push")]
        self.commands = [
            found
            for found in route.declared
            if not found.job or any(event.of(found.job).holds is not False for event in events)
        ]
        layout, files = impact.layout, [node.path for node in impact.of("file", "test")]
        self._code = [
            (file, layout.ecosystem_of(file))
            for file in files
            if layout.role_of(file) in ("source", "test", "manifest")
        ]

    def _is_path(self, folder: str, word: str) -> bool:
        path, snapshot = join(folder, word.removesuffix("...").partition("::")[0]), self._impact.snapshot
        return bool(path and (snapshot.has_file(path) or snapshot.files_under(path)))

    def _options(self, declared: Declared) -> Iterator[str]:
        """Those after its runner's name, each with its value."""
        found = _RUNNER.search(declared.runs)
        try:
            words = shlex.split(declared.runs[found.end() :]) if found else []
        except ValueError:
            return
        for word, following in pairwise([*words, "-"]):
            if (
                word.startswith("-")
                and word != "--"
                and "$" not in word + following
                and not _OF_CI_ALONE.fullmatch(word)
            ):
                takes_a_file = word in ("-c", "--config", "--rootdir")
                has_value = not following.startswith("-") and "=" not in word
                yield from (
                    [word, following]
                    if has_value and (takes_a_file or not self._is_path(declared.runs_in, following))
                    else [word]
                )

    def for_tests(self, step: Check) -> Check:
        """The narrowed command stays, and gains what the repository runs the same runner with."""
        places = list(with_folders(step.folder or "."))
        ecosystem = self._impact.layout.ecosystem_of(step.covers[0]) if step.covers else None
        near = [
            found
            for found in self.commands
            if found.purpose == "test" and found.ecosystem == ecosystem and found.runs_in in places
        ]
        near.sort(key=lambda found: places.index(found.runs_in))
        runner = _runner(step.command or "")
        same = next((found for found in near if runner and _runner(found.runs) == runner), None)
        if step.command is None and near:
            return replace(
                step,
                command=_with_variables(near[0].command, near[0].env),
                folder=near[0].folder,
                source="declared",
                services=near[0].services or None,
            )
        if step.command is None or not (found := same or next(iter(near), None)):
            return step
        command = step.command
        options = shlex.join(self._options(same)) if same and same.runs_in == step.folder else ""
        if runner in _TAKES_ITS_OPTIONS and options not in command and (at := _RUNNER.search(command)):
            command = f"{command[: at.end()]} {options}{command[at.end() :]}"
        source = "declared" if same else step.source
        return replace(
            step, command=_with_variables(command, found.env), source=source, services=found.services or None
        )

    def _covered(self, declared: Declared) -> list[str]:
        files = (
            file
            for file, ecosystem in self._code
            if ecosystem == declared.ecosystem and declared.runs_in in with_folders(file)
        )
        layout = self._impact.layout
        return list(
            dict.fromkeys(
                layout.packages[folder].name if (folder := layout.package_of(file)) else file for file in files
            )
        )

    def linting(self) -> list[Check]:
        """For each purpose and ecosystem, those of the first file that has any."""
        chosen: dict[tuple[str, str | None], str] = {}
        steps: dict[tuple[str, str], Check] = {}
        seen = set()
        for found in self.commands:
            if found.purpose not in ("lint", "typecheck") or (found.runs, found.runs_in) in seen:
                continue
            origin = "ci" if found.job else found.said_in
            if (covers := self._covered(found)) and chosen.setdefault(
                (found.purpose, found.ecosystem), origin
            ) == origin:
                seen.add((found.runs, found.runs_in))
                # A target that also runs all the tests is too wide for this one check.
                is_wide = any(other.purpose == "test" and other.command == found.command for other in self.commands)
                command, folder = (found.runs, found.runs_in) if is_wide else (found.command, found.folder)
                if "$" not in command:
                    step = check(found.purpose, _with_variables(command, found.env), folder, covers, is_declared=True)
                    steps.setdefault((command, folder), step)
        return list(steps.values())


def _hook_checks(impact: Impact) -> Iterator[Check]:
    present = [file for file in impact.changed if impact.snapshot.has_file(file) or impact.snapshot.find_new_file(file)]
    if hooks := [hook.name for hook, _ in hooks_started_by(impact.snapshot, present)]:
        files = shlex.join(["--files", *map(as_operand, present)]) if len(present) <= _MOST_FILES else "--all-files"
        yield check("lint", f"pre-commit run {files}", ".", hooks, is_declared=True)


def with_declared(impact: Impact, checks: list[Check]) -> list[Check]:
    declarations = _Declarations(impact)
    linting = declarations.linting()

    def is_replaced(step: Check) -> bool:
        covered = {name for other in linting if other.purpose == step.purpose for name in other.covers}
        return bool(covered) and covered.issuperset(step.covers)

    kept = (
        declarations.for_tests(step) if step.purpose == "test" else step for step in checks if not is_replaced(step)
    )
    return [*kept, *linting, *_hook_checks(impact)]
