"""Finds the tests of pytest and unittest."""

import re
import shlex
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from codegenie.languages.python.testing.launchers import launcher_of
from codegenie.languages.python.testing.pytest_conftest import ignored_globs
from codegenie.languages.python.testing.pytest_settings import PytestSettings, read_settings
from codegenie.languages.repository import Found, Repository, relative
from codegenie.sdk.paths import ROOT, ancestors, folder_of, join, name_of, nearest
from codegenie_schemas.slices.test_inventory import Invocation

_TEST_NAME = re.compile(r"test.*\.py|.*_tests?\.py")
_AMONG_TESTS = re.compile(r"(?:^|/)(?:tests/|test_[^/]*$)")


class _Projects:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._settings = read_settings(repository)
        self._ignored = ignored_globs(repository)
        manifests = repository.manifests("pypi")
        paths = repository.with_extension("py")
        self._folders = {manifest.folder for manifest in manifests}
        self._django = {folder_of(path) for path in paths if name_of(path) == "manage.py"}
        self._own_runners = {folder_of(path) for path in paths if name_of(path) == "runtests.py"}
        self._with_pytest = {m.folder for m in manifests if any(d.name.startswith("pytest") for d in m.dependencies)}
        self._with_pytest |= {folder_of(path) for path in paths if name_of(path) == "conftest.py"}

    def _by_pytest(self, path: str, project: str, settings: PytestSettings) -> Found | None:
        markers, name = self._repository.markers(path), name_of(path)
        is_selected = settings.selects(inner := relative(path, project) or path)
        has_doctests = settings.runs_doctests and "doctest" in markers and settings.enters(inner)
        if name == "conftest.py" or not (is_selected or has_doctests):
            return None
        if any(fnmatchcase(place, glob) for glob in self._ignored for place in (path, *ancestors(path))):
            return None
        # pytest would import it, but find nothing to run.
        is_empty = "helper" in markers or (
            "cases" not in markers and ("*.py" in settings.names or name == "__init__.py")
        )
        if is_empty and not (settings.renames_tests or has_doctests):
            return None
        launcher = launcher_of(self._repository, path)
        # `python -m` puts the folder on the import path, which a project that is not installed needs.
        invocation = Invocation(command=" ".join([f"{launcher}python -m pytest", *settings.overrides]))
        found = Found(path, "pytest", project, f"{launcher}pytest", settings.configs, inline=not is_selected)
        return found._replace(invocation=invocation, argument=relative(path, project))

    def _by_own_runner(self, path: str, folder: str, runner: str) -> Found:
        command, module = f"{launcher_of(self._repository, path)}python {runner}", relative(path, folder) or path
        found = Found(path, "unittest", folder, command)
        if not all(part.isidentifier() for part in module.removesuffix(".py").split("/")):
            return found
        return found._replace(
            invocation=Invocation(command=command), argument=module.removesuffix(".py").replace("/", ".")
        )

    def _by_unittest(self, path: str, project: str) -> Found:
        if site := nearest(path, self._django):
            return self._by_own_runner(path, site, "manage.py test")
        if runner := nearest(path, self._own_runners):
            return self._by_own_runner(path, runner, "runtests.py")
        inner = relative(path, project) or path
        # Discovery enters only packages, so it has to start at the innermost folder that is none.
        start = next(
            f for f in ancestors(inner) if f == ROOT or join(project, f"{f}/__init__.py") not in self._repository.files
        )
        options = "" if start == ROOT else f" -s {shlex.quote(start)}"
        options += "" if name_of(path).startswith("test") else " -p '*_test*.py'"
        return Found(
            path, "unittest", project, f"{launcher_of(self._repository, path)}python -m unittest discover{options}"
        )

    def documents_with_doctests(self) -> Iterator[Found]:
        for project, settings in self._settings.items():
            for path in self._repository.under(project) if settings.doctest_globs else ():
                inner = relative(path, project) or path
                if any(fnmatchcase(name_of(path), glob) for glob in settings.doctest_globs) and settings.enters(inner):
                    launcher = launcher_of(self._repository, path)
                    found = Found(path, "pytest", project, f"{launcher}pytest", settings.configs, inline=True)
                    yield found._replace(invocation=Invocation(command=f"{launcher}python -m pytest"), argument=inner)

    def test_at(self, path: str) -> Found | None:
        markers = self._repository.markers(path)
        project = nearest(path, self._folders) or ROOT
        if configured := nearest(path, self._settings):
            found = self._by_pytest(path, configured, self._settings[configured])
            # A project further in is run from its own folder too, where the outer test paths do not count.
            if (
                found
                or project == configured
                or relative(project, configured) is None
                or project not in self._with_pytest
            ):
                return found
        if not _TEST_NAME.fullmatch(name_of(path)):
            return None
        return self._by_defaults(path, project, markers)

    def _by_defaults(self, path: str, project: str, markers: Sequence[str]) -> Found | None:
        found = self._by_pytest(path, project, PytestSettings())
        needs_pytest = "pytest" in markers or ("functions" in markers and "unittest" not in markers)
        if needs_pytest or (found and nearest(path, self._with_pytest)):
            return found
        # A case class with no test of its own is a base class, unless it lies among tests and inherits some.
        if "methods" in markers or ("unittest" in markers and _AMONG_TESTS.search(path)):
            return self._by_unittest(path, project)
        return found and Found(path, "unknown", project)


def find(repository: Repository) -> Iterator[Found]:
    if paths := repository.with_extension("py"):
        projects = _Projects(repository)
        yield from filter(None, map(projects.test_at, paths))
        yield from projects.documents_with_doctests()
