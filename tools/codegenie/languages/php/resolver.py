"""Resolves PHP names to the files that declare them. That is where any autoloader leads, so none's rules are needed."""

from codegenie.languages.graph import NOT_FOUND, Files, Graph, Package, Resolution, Unknown, one_of
from codegenie.languages.namespaces import Declarers, NamedFile
from codegenie.sdk import Probe
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import ROOT, folder_of, join, name_of, nearest


def _included(written: str, user: str, paths: frozenset[str], project: str) -> Resolution:
    literal, is_computed, _ = written.partition("*")
    if is_computed:
        folder, _, stem = literal.rpartition("/")
        place = join(folder_of(user), folder) if literal else project
        return Unknown("computed", prefix=None if place is None else prefix_of(place) + stem)
    found = next(
        (path for folder in (folder_of(user), project) if (path := join(folder, written)) and path in paths), None
    )
    return Files((found,)) if found else Package("composer") if "vendor/" in written else NOT_FOUND


def link(probe: Probe, files: dict[str, NamedFile], graph: Graph) -> None:
    paths = frozenset(probe.names)
    declarers = Declarers(files, frozenset(folder_of(path) for path in paths if name_of(path) == "composer.json"))
    for path, file in files.items():
        for name, bound, line in file["imports"]:
            if not bound:
                graph.add(path, name, line, _included(name, path, paths, nearest(path, declarers.projects) or ROOT))
            elif not declarers.of(name, path) and name not in declarers.namespaces:
                outer = name.rpartition(".")[0]
                is_ours = outer != "" and outer in declarers.namespaces
                graph.add(path, name, line, NOT_FOUND if is_ours else Package(outer or name, standard=not outer))
        for name, namespace, line in file["uses"]:
            # A function or constant that its namespace lacks is looked for in the global one.
            if (found := declarers.first(name, [namespace or "", ""], path)) and path not in found:
                graph.add(path, name, line, one_of(found))
