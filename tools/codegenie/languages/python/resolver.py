"""Resolves Python imports. `import a.b.c` is one edge, and `from a import b` leads to `a/b.py` if there is one."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from codegenie import sdk
from codegenie.ecosystems.pypi.requirement import normalized
from codegenie.languages.graph import NOT_FOUND, Files, Graph, Package, Resolution, Unknown, one_of, tie
from codegenie.languages.python.layout import Layout
from codegenie.languages.python.projects import Project, read_projects
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import ROOT, ancestors, folder_of, join, name_of, nearest
from codegenie_schemas.slices.import_graph import EdgeKind

_KIND_OF_FORM: dict[str, EdgeKind] = {"type": "type", "dynamic": "dynamic"}
_STANDARD = sys.stdlib_module_names | {"__main__", "_typeshed", "annotationlib", "compression"}
# Python has loaded these before any file of ours could shadow them.
_PRELOADED = ("__future__", "__main__", "abc", "builtins", "codecs", "encodings", "io", "os", "site", "sys", "time")
_NEVER_SHARED = ("conftest", "docs", "examples", "scripts", "setup", "test", "tests")

_Imports = dict[str, list[tuple[str, list[str], str, int]]]


class _Resolver:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        # By top-level name: the projects that have it, each with the place of that name.
        self._providers: dict[str, list[tuple[Project, str]]] = defaultdict(list)
        roots = defaultdict(list)
        for folder, project in layout.projects.items():
            if project.is_installable:
                for root in layout.project_roots(folder):
                    roots[root].append(project)
        for place in sorted({*layout.modules, *layout.folders} - {ROOT}):
            if name_of(place) not in _NEVER_SHARED:
                self._providers[name_of(place)] += [(root, place) for root in roots.get(folder_of(place), ())]
        for project in layout.projects.values():
            for package, place in project.renamed.items():
                if "." not in package and package not in _NEVER_SHARED:
                    self._providers[package].append((project, place))
        self._strays: dict[str, list[str]] = defaultdict(list)
        for package in sorted(filter(layout.is_top_level, layout.packages - {ROOT})):
            self._strays[name_of(package)].append(package)
        self._stray_modules: dict[tuple[str, str], list[str]] = defaultdict(list)
        for place, file in sorted(layout.modules.items()):
            if place not in layout.packages and not layout.is_inside_package(folder_of(place)):
                self._stray_modules[nearest(file, layout.projects) or ROOT, name_of(place)].append(place)
        self._projects_above = cache(self._find_projects_above)
        self.absolute = cache(self._absolute)

    def _find_projects_above(self, folder: str) -> list[Project]:
        return [
            self._layout.projects[above] for above in (folder, *ancestors(folder)) if above in self._layout.projects
        ]

    def _at(self, place: str, name: str) -> str | None:
        """The file of `from PLACE import name`."""
        modules = self._layout.modules
        is_plain_module = place in modules and place not in self._layout.packages
        return (modules.get(prefix_of(place) + name) if name and not is_plain_module else None) or modules.get(place)

    def _own_places(self, module: str, folder: str) -> Iterator[tuple[str, str]]:
        """Where the top-level package could be on the folder's import path, and where the module would be then."""
        top, path = module.partition(".")[0], module.replace(".", "/")
        for project in self._projects_above(folder):
            for package, place in project.renamed.items():
                if f"{module}.".startswith(f"{package}."):
                    yield place, join(place, "." + path[len(package) :]) or place
        is_taken = top in _STANDARD or self._is_dependency(top, folder)
        roots = self._layout.roots(folder) + ([] if is_taken else self._layout.fallback_roots(folder, top))
        yield from ((root + top, root + path) for root in map(prefix_of, roots))

    def _is_dependency(self, name: str, folder: str) -> bool:
        return any(normalized(name) in project.dependencies for project in self._projects_above(folder))

    def _in_other_projects(self, module: str, name: str, folder: str, *, only_declared: bool) -> list[str]:
        top, path = module.partition(".")[0], module.replace(".", "/")
        declared, others = [], []
        for project, place in self._providers.get(top, ()):
            if found := self._at(place + path[len(top) :], name):
                if self._is_dependency(project.name, folder):
                    declared.append(found)
                elif not self._is_dependency(top, folder) and (
                    place in self._layout.folders or project.name == normalized(top)
                ):
                    others.append(found)
        return declared if declared or only_declared else others

    def _absolute(self, module: str, name: str, folder: str, skipped: str | None = None) -> Resolution:
        top = module.partition(".")[0]
        is_ours = False
        for top_place, place in self._own_places(module, folder) if top not in _PRELOADED else ():
            top_file = self._layout.modules.get(top_place)
            # A folder with no __init__.py loses to the standard library, wherever it is on the path.
            if (top_file and top_file == skipped) or (top_file is None and top in _STANDARD):
                continue
            if found := self._at(place, name):
                return Files((found,))
            if top_place in self._layout.packages:
                if place in self._layout.folders:
                    return Files((self._nearest_init(place),))
                is_ours = True
        if top in _STANDARD and not is_ours:
            return Package(top, standard=True)
        elsewhere = self._in_other_projects(module, name, folder, only_declared=is_ours)
        return one_of(elsewhere) if elsewhere or is_ours else self._off_the_path(module, name, folder)

    def _off_the_path(self, module: str, name: str, folder: str) -> Resolution:
        """A package of that name, or a module in the same project, is the one meant only if `sys.path` says so."""
        top, project = module.partition(".")[0], nearest(f"{prefix_of(folder)}_", self._layout.projects) or ROOT
        strays = [*self._strays.get(top, []), *self._stray_modules.get((project, top), [])]
        places = [] if self._is_dependency(top, folder) else strays
        found = filter(None, (self._at(place + module[len(top) :].replace(".", "/"), name) for place in places))
        return tie(candidates) if (candidates := list(found)) else Package(top)

    def _nearest_init(self, place: str) -> str:
        """All that runs when a folder without an __init__.py is imported from within a package."""
        return self._layout.modules[nearest(place, self._layout.packages) or place]

    def relative(self, module: str, name: str, folder: str) -> Resolution:
        place = _relative_place(module, folder)
        if place is None:
            return Unknown("outside_repository")
        if found := self._at(place, name):
            return Files((found,))
        return Files(()) if place in self._layout.folders and name in ("", "*") else NOT_FOUND

    def resolve(self, module: str, name: str, importer: str) -> Resolution:
        folder, stem = folder_of(importer), name_of(importer).rpartition(".")[0]
        if module.startswith("."):
            return self.relative(module, name, folder)
        # `import celery` in celery.py means the other one.
        return self.absolute(module, name, folder, importer if module.partition(".")[0] == stem else None)

    def computed(self, module: str, folder: str) -> Unknown:
        """A computed import reaches only what starts with its literal part, or else its own project."""
        package, dot, stem = module.removesuffix("*").rpartition(".")
        if module.startswith("."):
            place = _relative_place(package + dot, folder)
            return Unknown("computed", prefix=None if place is None else prefix_of(place) + stem)
        if not package:
            own = nearest(f"{prefix_of(folder)}_", self._layout.projects) or ROOT
            return Unknown("computed", prefix=prefix_of(own))
        top, path = package.partition(".")[0], package.replace(".", "/")
        places = [place for _, place in self._own_places(package, folder)]
        places += [place + path[len(top) :] for _, place in self._providers.get(top, ())]
        return Unknown(
            "computed", prefix=next((f"{place}/{stem}" for place in places if place in self._layout.folders), None)
        )


def _relative_place(module: str, folder: str) -> str | None:
    name = module.lstrip(".")
    return join(folder, "../" * (len(module) - len(name) - 1) + (name.replace(".", "/") or "."))


def _modules_by_folder(imports: _Imports) -> dict[str, set[str]]:
    modules = defaultdict(set)
    for path, found in imports.items():
        for module, names, _, _ in found:
            modules[folder_of(path)].update([module, *(f"{module}.{name}" for name in names if "." not in module)])
    return modules


def _place_of(file: str) -> str:
    stem = file.rpartition(".")[0]
    return folder_of(stem) if name_of(stem) == "__init__" else stem


def _package_above(file: str, levels: int) -> Files:
    """By its `__init__.py`, even if it has none."""
    folders = [*ancestors(_place_of(file)), ROOT]
    return Files((f"{prefix_of(folders[min(levels, len(folders)) - 1])}__init__.py",))


def _name_modules(path: str, module: str, whole: Resolution, named: Resolution | None, graph: Graph) -> None:
    """`whole` is what the module resolves to, and `named` what the name that is imported from it does."""
    if isinstance(named, Files) and named.paths and named != whole:
        whole = _package_above(named.paths[0], 1)
    graph.name_module(path, module, whole)
    if named is None and "." in module:  # `import a.b` binds `a`.
        top = _package_above(whole.paths[0], module.count(".")) if isinstance(whole, Files) and whole.paths else whole
        graph.name_module(path, module.partition(".")[0], top)


def link(probe: sdk.Probe, imports: _Imports, graph: Graph) -> None:
    resolver = _Resolver(Layout(probe.names, read_projects(probe), _modules_by_folder(imports)))
    for path, found in imports.items():
        for module, names, form, line in found:
            if form == "computed":
                graph.add(path, module, line, resolver.computed(module, folder_of(path)))
                continue
            whole = resolver.resolve(module, "", path)
            for name in names or [""]:
                resolution = resolver.resolve(module, name, path) if name else whole
                _name_modules(path, module, whole, resolution if name else None, graph)
                if form != "named":
                    specifier = module + name if module.endswith(".") else module
                    graph.add(path, specifier, line, resolution, _KIND_OF_FORM.get(form, "value"))
                if name and resolution == whole and "_pb2" in name:  # A module that protoc has yet to write.
                    graph.outside.append((path, name, line, False))
