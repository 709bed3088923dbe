"""Decides which files are a target's."""

import difflib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from codegenie.sdk.paths import ROOT, ancestors, folder_of, join, name_of, nearest
from codegenie_schemas.envelope import Target
from codegenie_schemas.slices.bazel_graph import BazelGraph
from codegenie_schemas.slices.dep_graph import DepGraphFacts
from codegenie_schemas.slices.import_graph import ImportGraph
from codegenie_schemas.slices.ownership import OwnershipFacts

# Besides the files that lie directly in a folder above the target, such as a lockfile, these govern it.
_GOVERNING_FOLDERS = (
    ".github/",
    ".gitlab/",
    ".circleci/",
    ".buildkite/",
    ".tekton/",
    ".codegenie/",
    ".agents/",
    ".claude/",
    "gradle/",
    "docs/CODEOWNERS",
)
_NOT_SHIPPED = ("dev", "test")


class UnknownPackage(Exception):
    pass


@dataclass(frozen=True)
class Scope:
    target: Target
    paths: frozenset[str]  # Its files, and the folders above them.


def _reachable(start: Iterable[str], successors: dict[str, list[str]]) -> set[str]:
    reached, pending = set(), list(start)
    while pending:
        if (node := pending.pop()) not in reached:
            reached.add(node)
            pending += successors.get(node, ())
    return reached


class Repository:
    """The whole repository's facts, indexed once for any number of targets."""

    def __init__(
        self,
        names: list[str],
        graph: DepGraphFacts | None,
        imports: ImportGraph | None,
        ownership: OwnershipFacts | None,
        bazel: BazelGraph | None,
    ) -> None:
        self.packages = {package.path: package.name for package in graph.packages} if graph else {}
        self._names, self._ownership = names, ownership
        self._needs: dict[str, list[str]] = defaultdict(list)
        self._ships: dict[str, list[str]] = defaultdict(list)
        for edge in graph.edges if graph else []:
            self._needs[edge.from_path].append(edge.to_path)
            if edge.scope not in _NOT_SHIPPED:
                self._ships[edge.from_path].append(edge.to_path)
        self._listed: dict[str, set[str]] = defaultdict(set)
        if bazel:
            self._add_bazel_packages(bazel)
        self._imports: dict[str, list[str]] = defaultdict(list)
        for link in imports.edges if imports else []:
            self._imports[link.from_].append(link.to)

        sources = {path for language in imports.languages for path in language.files} if imports else set()
        self._files_of: dict[str | None, list[str]] = defaultdict(list)
        self._settings_in: dict[str, list[str]] = defaultdict(list)
        for name in names:
            self._files_of[nearest(name, self.packages)].append(name)
            if name.startswith(_GOVERNING_FOLDERS):
                self._settings_in[ROOT].append(name)
            elif name not in sources:
                self._settings_in[folder_of(name)].append(name)
        self._governing_folders = {folder for name in self._settings_in.get(ROOT, ()) for folder in ancestors(name)}
        # Most files are in many scopes.
        self._folder_of, self._folders_at = cache(folder_of), cache(lambda folder: (folder, *ancestors(folder)))

    def _add_bazel_packages(self, bazel: BazelGraph) -> None:
        folders = {target.id: folder_of(target.path) for target in bazel.targets}
        for target in bazel.targets:
            folder = folders[target.id]
            self.packages.setdefault(folder, target.id.partition(":")[0])
            needed = [folders[name] for name in target.needs if folders[name] != folder]
            self._needs[folder] += needed
            self._ships[folder] += [] if target.test else needed
            self._listed[folder].update(target.sources)
        for file in bazel.build_files:
            self._listed[folder_of(file.path)].update(file.loads)

    def _scope(self, own: list[str], files: set[str], **identity: object) -> Scope:
        folders = set[str]().union(*map(self._folders_at, set(map(self._folder_of, files))))
        files = files | {name for folder in folders for name in self._settings_in.get(folder, ())}
        folders |= self._governing_folders
        owners = {claim.owner for name in own for claim in self._ownership.owners_of(name)} if self._ownership else ()
        return Scope(Target(owners=sorted(owners), files=len(files), **identity), frozenset(files | folders))

    def _folder_of_package(self, wanted: str) -> str:
        folder = join(ROOT, wanted)
        named = [path for path, name in self.packages.items() if name == wanted]
        if folder in self.packages:
            return folder
        if len(named) > 1:
            raise UnknownPackage(f"several packages are named {wanted}\nhint: give one's folder: {', '.join(named)}")
        if named:
            return named[0]
        if folder and any(name.startswith(f"{folder}/") for name in self._names):
            return folder
        close = difflib.get_close_matches(wanted, [*self.packages, *self.packages.values()], 3)
        hint = f"did you mean {' or '.join(close)}?" if close else "raw/dep-graph.json lists the packages"
        raise UnknownPackage(f"no package or folder is named {wanted}\nhint: {hint}")

    def scope_of_package(self, wanted: str) -> Scope:
        """Its files, those of the packages that it needs, and whatever else its files import."""
        folder = self._folder_of_package(wanted)
        own = (
            self._files_of[folder]
            if folder in self.packages
            else [name for name in self._names if name.startswith(f"{folder}/")]
        )
        # It is built and tested with all its own dependencies, but not with their development ones.
        needed = _reachable(self._needs.get(folder, ()), self._ships) - {folder}
        files = _reachable(own, self._imports).union(*(self._files_of[path] for path in needed))
        files.update(*(self._listed.get(path, ()) for path in (folder, *needed)))
        direct = {
            path: sorted(set((self._needs if path == folder else self._ships).get(path, ())))
            for path in sorted({folder, *needed})
        }
        name = self.packages.get(folder, name_of(folder))
        return self._scope(own, files, name=name, path=folder, label=None, dependencies=direct)

    def scope_of_label(self, label: str, folder: str, sources: list[str], dependencies: dict[str, list[str]]) -> Scope:
        """`sources` and `dependencies` are what the aspect collected."""
        files = set(sources).intersection(self._names)
        own = [name for name in sorted(files) if folder in ancestors(name)]
        return self._scope(
            own, files, name=label, path=folder, label=label, dependencies=dict(sorted(dependencies.items()))
        )
