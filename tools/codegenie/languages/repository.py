"""What each language's finder is given, and what it gives back."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from codegenie import sdk
from codegenie.sdk.paths import ROOT, ancestors
from codegenie_schemas.slices.build_system import BuildFacts, Project
from codegenie_schemas.slices.manifests import Manifest, ManifestFacts
from codegenie_schemas.slices.test_inventory import Invocation, Kind

_INSTALLED = re.compile(r"(?:^|/)(?:node_modules|bower_components|site-packages|vendor)/")


class Found(NamedTuple):
    path: str
    framework: str
    project: str
    command: str | None = None
    configs: Sequence[str] = ()
    setup_files: Sequence[str] = ()
    kind: Kind = "unit"  # If neither its path nor a tag says otherwise.
    inline: bool = False
    invocation: Invocation | None = None
    argument: str | None = None  # What selects it there.


def relative(path: str, folder: str) -> str | None:
    """`path` as seen from `folder`; None if it is not in there."""
    if folder == ROOT:
        return path
    return path[len(folder) + 1 :] if path.startswith(folder + "/") else None


def is_at_or_under(path: str, place: str) -> bool:
    return path == place or relative(path, place) is not None


class Repository:
    def __init__(self, probe: sdk.Probe) -> None:
        self.probe = probe
        self.names = [name for name in probe.names if not _INSTALLED.search(name)]
        self.files = frozenset(self.names)
        self._markers = probe.stream("test_markers", concerns=lambda path: bool(re.search("(?i)test|spec", path)))
        self._by_extension: dict[str, list[str]] = defaultdict(list)
        for name in self.names:
            self._by_extension[name.rpartition(".")[2]].append(name)
        manifests, builds = probe.facts_of("manifests", ManifestFacts), probe.facts_of("build_system", BuildFacts)
        self._manifests = manifests.manifests if manifests else []
        self._projects: dict[str, list[Project]] = defaultdict(list)
        for project in builds.projects if builds else []:
            self._projects[project.path].append(project)

    def markers(self, path: str) -> Sequence[str]:
        markers: Sequence[str] = self._markers.get(path, ())
        return markers

    def with_extension(self, *extensions: str) -> list[str]:
        return [name for extension in extensions for name in self._by_extension.get(extension, ())]

    def under(self, folder: str) -> list[str]:
        if folder == ROOT:
            return self.names
        return self.names[bisect_left(self.names, folder + "/") : bisect_left(self.names, folder + "0")]

    def is_folder(self, path: str) -> bool:
        return bool(self.under(path))

    def inputs(self, name: str) -> Iterator[sdk.SourceFile]:
        """The declared inputs whose names match a regex."""
        matches = re.compile(name).fullmatch
        return (file for file in self.probe.files if matches(file.name) and not _INSTALLED.search(file.path))

    def manifests(self, ecosystem: str) -> list[Manifest]:
        return [manifest for manifest in self._manifests if manifest.ecosystem == ecosystem]

    def build_of(self, path: str, tools: Collection[str]) -> Project | None:
        """The nearest project above `path` that one of `tools` builds."""
        projects = (project for folder in ancestors(path) for project in self._projects.get(folder, ()))
        return next((project for project in projects if project.tool in tools), None)

    def run_by_build(self, path: str, framework: str, tools: Collection[str]) -> Found:
        """A test that its project's own test command runs."""
        project = self.build_of(path, tools)
        return Found(
            path, framework, project.path if project else ROOT, project.commands.get("test") if project else None
        )
