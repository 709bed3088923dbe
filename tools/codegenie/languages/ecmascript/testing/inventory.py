"""Finds the tests of JavaScript and TypeScript."""

import re
from collections.abc import Iterator

from codegenie import sdk
from codegenie.languages.ecmascript.testing.js_runs import Run, find_runs
from codegenie.languages.ecmascript.testing.js_settings import EXTENSIONS
from codegenie.languages.repository import Found, Repository, relative
from codegenie.sdk.paths import ROOT, ancestors, folder_of, join, nearest
from codegenie_schemas.slices.test_inventory import Invocation

_TEST_NAME = re.compile(r"[._-](?:test|spec|cy)(?:-d)?\.[cm]?[jt]sx?$|/__tests__/")
_SUPPORT_NAME = re.compile(r"(?i)helper|fixture|support|setup|bootstrap|util|common|mock|shared|\.d\.ts$")
# These load every file in a folder, tests or not.
_LOADS_FOLDERS = ("mocha", "node:test")
_COMMANDS = {"node:test": "node --test", "bun": "bun test", "deno": "deno test"}


class _Finder:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._runs = find_runs(repository)
        self._packages = {manifest.folder for manifest in repository.manifests("npm")}
        self._in_force: dict[str, list[Run]] = {}
        self._broken: set[int] = set()

    def _runs_for(self, path: str) -> list[Run]:
        """For each framework, those of the nearest package that sets it up, or else of the nearest that installs it."""
        folder = folder_of(path)
        if folder not in self._in_force:
            above = [run for above in ancestors(path) for run in self._runs.get(above, ())]
            above.sort(key=lambda run: not run.is_declared)
            deciding = {run.framework.name: run.project for run in reversed(above)}
            self._in_force[folder] = [run for run in above if run.project == deciding[run.framework.name]]
        return self._in_force[folder]

    def _by(self, run: Run, path: str) -> Found | None:
        has_cases, is_named = "cases" in self._repository.markers(path), _TEST_NAME.search(f"/{path}")
        try:
            selection = run.selection_of(path) if id(run) not in self._broken else None
        except sdk.InputError as error:
            self._repository.probe.warn(error.code, error.message, run.config or join(run.project, "package.json"))
            self._broken.add(id(run))
            selection = None
        if selection and selection.inline and "inline" not in self._repository.markers(path):
            selection = None
        # A framework that is merely installed is started in some way that cannot be seen here.
        is_open = not run.is_declared or run.is_conditional or id(run) in self._broken
        if not selection and not (is_open and has_cases and is_named and run.framework.kind == "unit"):
            return None
        setup_files = selection.setup_files if selection else ()
        is_support = (
            run.framework.name in _LOADS_FOLDERS
            and not is_named
            and _SUPPORT_NAME.search(relative(path, run.project) or path)
        )
        if not has_cases and (is_support or path in setup_files):
            return None
        configs = [run.config] if run.config else []
        found = Found(path, run.framework.name, run.project, run.command, configs, setup_files, run.framework.kind)
        # One that no settings are seen to select may be compiled first, or chosen in some other way.
        if selection and run.invocation:
            found = found._replace(invocation=run.invocation, argument=relative(path, run.project))
        return found._replace(inline=bool(selection and selection.inline))

    def test_at(self, path: str) -> Found | None:
        markers, runs = self._repository.markers(path), self._runs_for(path)
        imported = [marker for marker in markers if marker not in ("cases", "inline")]
        fitting = [run for run in runs if run.framework.name in imported] if imported else runs
        # Vitest's default patterns also take Playwright's files and the other way round; the nearer root wins.
        selected = [found for run in sorted(fitting, key=_breadth) if (found := self._by(run, path))]
        if selected or fitting:
            return selected[0] if selected else None
        if not (_TEST_NAME.search(f"/{path}") or (imported and "cases" in markers and not _SUPPORT_NAME.search(path))):
            return None
        if "/__tests__/" in f"/{path}" and not markers:
            return None
        framework = imported[0] if imported else "unknown"
        project = nearest(path, self._packages) or ROOT
        command = _COMMANDS.get(framework)
        found = Found(path, framework, project, command, kind="e2e" if framework == "playwright" else "unit")
        return (
            found._replace(invocation=Invocation(command=command), argument=relative(path, project))
            if command
            else found
        )


def _breadth(run: Run) -> bool:
    """A browser runner that is given no folder of its own takes only what no other runner does."""
    return run.framework.name == "playwright" and all(selection.roots == [run.project] for selection in run.selections)


def find(repository: Repository) -> Iterator[Found]:
    if paths := repository.with_extension(*EXTENSIONS):
        yield from filter(None, map(_Finder(repository).test_at, paths))
