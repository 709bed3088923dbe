"""Which folders are packages, and which are on the import path of a file."""

from collections.abc import Iterable, Mapping
from itertools import accumulate

from codegenie.languages.python.projects import Project
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import ROOT, ancestors, folder_of, name_of

_MODULE_ENDINGS = ("/__init__.py", ".py", ".pyx", "/__init__.pyi", ".pyi")  # Best first.
_USUAL_ROOTS = ("src", "src/python")
_PROJECT_MARKS = ("manage.py", "Pipfile")


class Layout:
    def __init__(self, names: list[str], projects: dict[str, Project], imported: Mapping[str, Iterable[str]]) -> None:
        """`imported` has the modules that the files of each folder import."""
        self.projects = projects
        self.modules: dict[str, str] = {}  # From a path without its ending to the file.
        sources = [f"/{path}" for path in names if path.endswith((".py", ".pyi", ".pyx"))]
        for ending in _MODULE_ENDINGS:
            for path in sources:
                if path.endswith(ending):
                    self.modules.setdefault(path[1 : -len(ending)] or ROOT, path[1:])
        self.packages = {folder_of(path[1:]) for path in sources if name_of(path).startswith("__init__.")}
        holding = {folder_of(path[1:]) for path in sources}
        self.folders = holding.union(*map(ancestors, holding))
        self._tops = {ROOT, *projects, *(folder_of(name) for name in names if name_of(name) in _PROJECT_MARKS)}
        # Without an __init__.py, only the imports that name a folder tell a package from a folder of scripts.
        self._namespaces: set[str] = set()
        self._subpackages: set[str] = set()
        for folder, modules in imported.items():
            self._note_packages(folder, modules)
        self._roots: dict[str, list[str]] = {}

    def _note_packages(self, folder: str, modules: Iterable[str]) -> None:
        bases = [prefix_of(root) for above in (folder, *ancestors(folder)) for root in self._roots_at(above)]
        for module in modules:
            if module.startswith("."):
                self._namespaces.add(folder)
            elif "." in module:
                paths = list(accumulate(module.split("."), "{}/{}".format))
                base = next((base for base in bases if base + paths[-1] in self.modules), None)
                if base is not None:
                    self._namespaces.update(base + path for path in paths[:-1])
                    self._subpackages.update(self.folders.intersection(base + path for path in paths[1:]))

    def _roots_at(self, folder: str) -> list[str]:
        stated = self.projects[folder].roots if folder in self.projects else []
        usual = [prefix_of(folder) + name for name in _USUAL_ROOTS]
        return [*stated, folder, *(root for root in usual if root in self.folders and root not in self.packages)]

    def project_roots(self, folder: str) -> list[str]:
        return list(dict.fromkeys(self._roots_at(folder)))

    def is_inside_package(self, folder: str) -> bool:
        for above in (folder, *ancestors(folder)):
            if above in self._tops:
                return False
            if above in self.packages or above in self._namespaces:
                return True
        return False

    def roots(self, folder: str) -> list[str]:
        """The import path of the files in a folder: each folder above them that is no package, nearest first."""
        if folder not in self._roots:
            own = [] if self.is_inside_package(folder) else self._roots_at(folder)
            above = self.roots(folder_of(folder)) if folder != ROOT else []
            self._roots[folder] = list(dict.fromkeys([*own, *above]))
        return self._roots[folder]

    def is_top_level(self, package: str) -> bool:
        return package in self.packages and not self.is_inside_package(folder_of(package))

    def fallback_roots(self, folder: str, name: str) -> list[str]:
        """Folders without an __init__.py that look like packages, but whose files may be run as scripts too."""
        # What is imported as `acme.redis` is not `redis` as well.
        folders = (above for above in (folder, *ancestors(folder)) if prefix_of(above) + name not in self._subpackages)
        return [above for above in folders if above not in self.packages and above not in self.roots(folder)]
