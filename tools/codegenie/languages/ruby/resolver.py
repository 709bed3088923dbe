"""Resolves Ruby's `require`, and the constants that an autoloader would find."""

import re
from collections import defaultdict

from codegenie import sdk
from codegenie.languages.graph import NOT_FOUND, Files, Graph, Package, Resolution, Unknown, one_of
from codegenie.languages.namespaces import Declarers, NamedFile, outward
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import ROOT, folder_of, join, name_of, nearest

_LOAD_PATH = re.compile(r"(?:^|(?<=/))(?:lib|spec|test)/")
_STANDARD = frozenset(
    """base64 benchmark bigdecimal cgi csv date delegate digest English erb etc fileutils find forwardable io ipaddr json
    logger monitor net open-uri open3 openssl optparse ostruct pathname pp rbconfig securerandom set shellwords singleton
    socket stringio strscan tempfile time timeout tmpdir tsort uri weakref yaml zlib""".split()  # noqa: SIM905
)


def _is_named_for(path: str, constant: str) -> bool:
    return name_of(path).removesuffix(".rb").replace("_", "") == constant.rpartition(".")[2].lower()


class _Requires:
    def __init__(self, names: list[str], projects: frozenset[str]) -> None:
        self._paths, self._projects = frozenset(names), projects
        self._on_load_path: dict[str, list[str]] = defaultdict(list)
        for path in (name for name in names if name.endswith(".rb")):
            for found in _LOAD_PATH.finditer(path):
                self._on_load_path[path[found.end() : -len(".rb")]].append(path)

    def _file(self, folder: str, name: str) -> Files | None:
        path = join(folder, name)
        return next((Files((found,)) for found in (f"{path}.rb", path) if found and found in self._paths), None)

    def resolve(self, name: str, user: str) -> Resolution:
        project = nearest(user, self._projects) or ROOT
        if "*" in name:
            folder, _, stem = name.partition("*")[0].rpartition("/")
            place = (
                join(folder_of(user), folder)
                if name.startswith(".")
                else f"{prefix_of(project)}lib/{folder}"
                if folder
                else project
            )
            return Unknown("computed", prefix=None if place is None else prefix_of(place) + (stem if folder else ""))
        if name.startswith("."):
            return self._file(folder_of(user), name) or self._file(project, name) or NOT_FOUND
        paths = self._on_load_path.get(name.removesuffix(".rb"), [])
        own = [path for path in paths if (nearest(path, self._projects) or ROOT) == project]
        # Another project's tests are on no load path but its own.
        paths = own or [path for path in paths if f"/{path}".endswith(f"/lib/{name.removesuffix('.rb')}.rb")]
        top = name.partition("/")[0]
        return one_of(paths) if paths else self._file(project, name) or Package(top, standard=top in _STANDARD)


def link(probe: sdk.Probe, files: dict[str, NamedFile], graph: Graph) -> None:
    projects = frozenset(folder_of(name) for name in probe.names if name.endswith((".gemspec", "Gemfile")))
    requires, declarers = _Requires(probe.names, projects), Declarers(files, projects)
    for path, file in files.items():
        for name, _, line in file["imports"]:
            graph.add(path, name, line, requires.resolve(name, path))
        for name, namespace, line in file["uses"]:
            paths = declarers.first(name, [*outward(namespace or "")], path)
            # Every file under a module opens it again, but only one is loaded for its name.
            paths = [other for other in paths if _is_named_for(other, name)] or (paths if len(paths) == 1 else [])
            if paths and path not in paths:
                graph.add(path, name, line, one_of(paths))
