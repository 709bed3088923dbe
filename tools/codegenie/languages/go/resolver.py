"""Resolves Go imports through go.mod and go.work. An import is an edge to each file of the package but its tests."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TypedDict

from codegenie import sdk
from codegenie.ecosystems.go import go_mod
from codegenie.languages.graph import NOT_FOUND, Files, Graph, Package, Resolution, tie
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import folder_of, join, name_of, nearest


class GoFile(TypedDict):
    package: str
    ignored: bool
    imports: list[tuple[str, int]]


def _importable_files(files: dict[str, GoFile]) -> dict[str, tuple[str, ...]]:
    """By folder. A generator in `package main` often lies beside the package that it writes."""
    by_folder = defaultdict(list)
    for path, file in files.items():
        if not (path.endswith("_test.go") or file["ignored"] or name_of(path).startswith(("_", "."))):
            by_folder[folder_of(path)].append(path)
    importable = {}
    for folder, paths in by_folder.items():
        names = Counter(files[path]["package"] for path in paths if files[path]["package"] not in ("main", ""))
        package = names.most_common(1)[0][0] if names else "main"
        importable[folder] = tuple(path for path in paths if files[path]["package"] in (package, ""))
    return importable


def _prefixes(import_path: str) -> Iterator[str]:
    while import_path:
        yield import_path
        import_path = import_path.rpartition("/")[0]


class _Resolver:
    def __init__(self, probe: sdk.Probe, files: dict[str, GoFile]) -> None:
        self._packages = _importable_files(files)
        self.modules: dict[str, go_mod.ModFile] = {}
        self._workspaces: dict[str, go_mod.ModFile] = {}
        for file in probe.files:
            if file.name in ("go.mod", "go.work"):
                with probe.reading(file):
                    (self.modules if file.name == "go.mod" else self._workspaces)[file.folder] = go_mod.read(file)
        self._folders = defaultdict(list)
        for folder, module in self.modules.items():
            self._folders[module.module].append(folder)
        self._builds: dict[str | None, dict[str, str | None]] = {None: {}}

    def _build_list(self, home: str) -> dict[str, str | None]:
        """The modules that one may import from, each with its folder if it is built from this repository."""
        workspace = self._workspaces.get(nearest(f"{prefix_of(home)}go.mod", self._workspaces) or "")
        if workspace is None or home not in workspace.uses:
            workspace = go_mod.ModFile()
        main = {folder: self.modules[folder] for folder in (*workspace.uses, home) if folder in self.modules}
        build: dict[str, str | None] = dict.fromkeys(
            path for module in main.values() for required in module.requires for path in required.arguments[:1]
        )
        for replacing in (*main.values(), workspace):
            build |= {path: replacement.folder for (path, _), replacement in replacing.replacements.items()}
        return build | {module.module: folder for folder, module in main.items()}

    def _package_in(self, module_folder: str, rest: str) -> Files | None:
        folder = join(module_folder, f".{rest}") or ""
        owner = nearest(f"{prefix_of(folder)}_", self.modules)
        is_its_own = owner == module_folder or module_folder not in self.modules
        return Files(self._packages[folder]) if folder in self._packages and is_its_own else None

    def resolve(self, import_path: str, home: str | None) -> Resolution:
        if home is not None and home not in self._builds:
            self._builds[home] = self._build_list(home)
        build = self._builds[home]
        modules = [module for module in _prefixes(import_path) if module in build]
        for module in modules:
            folder = build[module]
            if folder is None:
                return Package(module)
            if found := self._package_in(folder, import_path[len(module) :]):
                return found
        is_standard = "." not in import_path.partition("/")[0]
        # A module of ours that is not required builds only with a go.work, which is often not committed.
        unlisted = [
            found
            for module in _prefixes(import_path)
            for folder in self._folders.get(module, ())
            if not is_standard and (found := self._package_in(folder, import_path[len(module) :]))
        ]
        if len(unlisted) > 1:
            return tie(path for found in unlisted for path in found.paths)
        return unlisted[0] if unlisted else NOT_FOUND if modules else Package(import_path, is_standard)

    def relative(self, import_path: str, importer: str) -> Resolution:
        folder = join(folder_of(importer), import_path)
        return Files(self._packages[folder]) if folder in self._packages else NOT_FOUND


def link(probe: sdk.Probe, files: dict[str, GoFile], graph: Graph) -> None:
    resolver = _Resolver(probe, files)
    answers: dict[tuple[str, str | None], Resolution] = {}
    for path, file in files.items():
        home = nearest(path, resolver.modules)
        for import_path, line in file["imports"]:
            resolution: Resolution | None
            if import_path.startswith("."):
                resolution = resolver.relative(import_path, path)
            elif (resolution := answers.get((import_path, home))) is None:
                resolution = answers[import_path, home] = resolver.resolve(import_path, home)
            graph.add(path, import_path, line, resolution)
            if isinstance(resolution, Files) and resolution.paths:
                # One file shows which package it is, and the code knows that by its name.
                first = resolution.paths[0]
                for name in (import_path, files[first]["package"]):
                    graph.name_module(path, name, Files((first,)))
            else:
                graph.name_module(path, import_path, resolution)
