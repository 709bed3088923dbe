"""Resolves Python imports. `import a.b.c` is one edge, and `from a import b` leads to `a/b.py` if there is one."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from codegenie import sdk
from codegenie.languages.graph import NOT_FOUND, Files, Graph, Package, Resolution, Unknown, one_of, tie
from codegenie.languages.python.layout import Layout
from codegenie.languages.python.projects import Project, normalized, read_projects
from codegenie.sdk.folders import prefix_of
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
        for place in sorted({*layout.modules, *layout.folders} - {sdk.ROOT}):
            if sdk.name_of(place) not in _NEVER_SHARED:
                self._providers[sdk.name_of(place)] += [(it, place) for it in roots.get(sdk.folder_of(place), ())]
        for project in layout.projects.values():
            for package, place in project.renamed.items():
                if "." not in package and package not in _NEVER_SHARED:
                    self._providers[package].append((project, place))
        self._strays: dict[str, list[str]] = defaultdict(list)
        for package in sorted(filter(layout.is_top_level, layout.packages - {sdk.ROOT})):
            self._strays[sdk.name_of(package)].append(package)
        self._projects_above = cache(self._find_projects_above)
        self.absolute = cache(self._absolute)

    def _find_projects_above(self, folder: str) -> list[Project]:
        return [self._layout.projects[it] for it in (folder, *sdk.ancestors(folder)) if it in self._layout.projects]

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
                    yield place, sdk.join(place, "." + path[len(package) :]) or place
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
        """A package of that name that lies elsewhere is the one meant only if PYTHONPATH or the like says so."""
        top = module.partition(".")[0]
        places = [] if self._is_dependency(top, folder) else self._strays.get(top, [])
        found = filter(None, (self._at(place + module[len(top) :].replace(".", "/"), name) for place in places))
        return tie(candidates) if (candidates := list(found)) else Package(top)

    def _nearest_init(self, place: str) -> str:
        """All that runs when a folder without an __init__.py is imported from within a package."""
        return self._layout.modules[sdk.nearest(place, self._layout.packages) or place]

    def relative(self, module: str, name: str, folder: str) -> Resolution:
        place = _relative_place(module, folder)
        if place is None:
            return Unknown("outside_repository")
        if found := self._at(place, name):
            return Files((found,))
        return Files(()) if place in self._layout.folders and name in ("", "*") else NOT_FOUND

    def computed(self, module: str, folder: str) -> Unknown:
        """A computed import reaches only what starts with its literal part, or else its own project."""
        package, dot, stem = module.removesuffix("*").rpartition(".")
        if module.startswith("."):
            place = _relative_place(package + dot, folder)
            return Unknown("computed", prefix=None if place is None else prefix_of(place) + stem)
        if not package:
            own = sdk.nearest(f"{prefix_of(folder)}_", self._layout.projects) or sdk.ROOT
            return Unknown("computed", prefix=prefix_of(own))
        top, path = package.partition(".")[0], package.replace(".", "/")
        places = [place for _, place in self._own_places(package, folder)]
        places += [place + path[len(top) :] for _, place in self._providers.get(top, ())]
        return Unknown("computed", prefix=next((f"{it}/{stem}" for it in places if it in self._layout.folders), None))


def _relative_place(module: str, folder: str) -> str | None:
    name = module.lstrip(".")
    return sdk.join(folder, "../" * (len(module) - len(name) - 1) + (name.replace(".", "/") or "."))


def _modules_by_folder(imports: _Imports) -> dict[str, set[str]]:
    modules = defaultdict(set)
    for path, found in imports.items():
        for module, names, _, _ in found:
            modules[sdk.folder_of(path)].update([module, *(f"{module}.{name}" for name in names if "." not in module)])
    return modules


def link(probe: sdk.Probe, imports: _Imports, graph: Graph) -> None:
    resolver = _Resolver(Layout(probe.names, read_projects(probe), _modules_by_folder(imports)))
    for path, found in imports.items():
        folder, stem = sdk.folder_of(path), sdk.name_of(path).rpartition(".")[0]
        for module, names, form, line in found:
            for name in names or [""]:
                if form == "computed":
                    resolution: Resolution = resolver.computed(module, folder)
                elif module.startswith("."):
                    resolution = resolver.relative(module, name, folder)
                else:
                    # `import celery` in celery.py means the other one.
                    resolution = resolver.absolute(
                        module, name, folder, path if module.partition(".")[0] == stem else None
                    )
                specifier = module + name if module.endswith(".") else module
                graph.add(path, specifier, line, resolution, _KIND_OF_FORM.get(form, "value"))
