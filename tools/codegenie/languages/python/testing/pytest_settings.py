"""Reads pytest's settings, from whichever of its files holds them."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from codegenie import sdk
from codegenie.languages.repository import Repository, relative
from codegenie.sdk.paths import ROOT, ancestors, join, matches, name_of
from codegenie.syntax.ini import parse_ini

# In one folder, the first that has settings is the only one read.
_FILES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
_NAMES = ("test_*.py", "*_test.py")
_NOT_ENTERED = ("*.egg", ".*", "_darcs", "build", "CVS", "dist", "node_modules", "venv", "{arch}")
_UNDONE = {"-m": "-m ''", "-k": "-k ''", "--cov": "--no-cov"}
_IGNORE = re.compile(r"--ignore(?:-glob)?[= ]+[\"']?([^\s\"']+)")


def _named(pattern: str, path: str) -> bool:
    """A pattern without a slash is for the last name; one with a slash is for the path's end."""
    return (
        fnmatchcase(f"/{path}", f"*/{pattern.removeprefix('./')}")
        if "/" in pattern
        else fnmatchcase(name_of(path), pattern)
    )


@dataclass(frozen=True)
class PytestSettings:
    configs: tuple[str, ...] = ()
    testpaths: tuple[str, ...] = ()
    names: tuple[str, ...] = _NAMES
    not_entered: tuple[str, ...] = _NOT_ENTERED
    ignored: tuple[str, ...] = ()
    renames_tests: bool = False  # So a test need not start with "test".
    runs_doctests: bool = False
    doctest_globs: tuple[str, ...] = ()
    overrides: tuple[str, ...] = ()  # Options that take back what `addopts` would do to a run of chosen files.

    def _start(self, path: str) -> str | None:
        """The test path that leads to `path`."""
        places = (path, *ancestors(path))
        return next((p for p in places for glob in self.testpaths or (ROOT,) if matches(glob, p)), None)

    def selects(self, path: str) -> bool:
        """`path` is from the project's folder."""
        return (path in self.testpaths or any(_named(name, path) for name in self.names)) and self.enters(path)

    def enters(self, path: str) -> bool:
        start = self._start(path)
        if start is None or any(
            fnmatchcase(place, glob) for glob in self.ignored for place in (path, *ancestors(path))
        ):
            return False
        entered = [folder for folder in ancestors(path) if folder != start and relative(folder, start)]
        return not any(_named(glob, folder) for glob in self.not_entered for folder in entered)


def _ini_section(text: str, section: str) -> dict[str, list[str]] | None:
    if (settings := parse_ini(text).get(section)) is None:
        return None
    return {key: [word.strip("\"'") for word in value.split()] for key, value in settings.items()}


def table_of(file: sdk.SourceFile) -> dict[str, list[str]] | None:
    is_own_file = "pytest" in file.name
    if not is_own_file and "pytest" not in file.text():
        return None
    if not file.name.endswith(".toml"):
        section = "tool:pytest" if file.name == "setup.cfg" else "pytest"
        table = file.parse(lambda text: _ini_section(text, section))
        return table or {} if is_own_file else table
    node = file.toml()["pytest"] if is_own_file else file.toml()["tool"]["pytest"]
    if not (node or is_own_file):
        return None
    return {
        key: value.texts() if value.is_list else (value.text or "").split()
        for key, value in (node["ini_options"] or node).items()
    }


def _settings(repository: Repository, file: sdk.SourceFile, table: dict[str, list[str]]) -> PytestSettings:
    def normal(paths: list[str]) -> tuple[str, ...]:
        return tuple(filter(None, (join(ROOT, path) for path in paths)))

    def exists(path: str) -> bool:
        place = join(file.folder, path) or ""
        return "*" in path or place in repository.files or repository.is_folder(place)

    return PytestSettings(
        configs=(file.path,),
        testpaths=tuple(filter(exists, normal(table.get("testpaths", [])))),  # If none exists, pytest looks everywhere.
        names=tuple(table.get("python_files", _NAMES)),
        not_entered=tuple(table.get("norecursedirs", _NOT_ENTERED)),
        ignored=normal(_IGNORE.findall(" ".join(table.get("addopts", [])))),
        overrides=tuple(
            dict.fromkeys(
                undo for word in table.get("addopts", []) for flag, undo in _UNDONE.items() if word.startswith(flag)
            )
        ),
        runs_doctests="--doctest-modules" in table.get("addopts", []),
        doctest_globs=tuple(re.findall(r"--doctest-glob[= ][\"']?([^\s\"']+)", " ".join(table.get("addopts", [])))),
        renames_tests="python_functions" in table or "python_classes" in table,
    )


def read_settings(repository: Repository) -> dict[str, PytestSettings]:
    """By the folder of the file that holds them."""
    settings: dict[str, PytestSettings] = {}
    for name in _FILES:
        for file in repository.inputs(re.escape(name)):
            with repository.probe.reading(file):
                if file.folder not in settings and (table := table_of(file)) is not None:
                    settings[file.folder] = _settings(repository, file, table)
    return settings
