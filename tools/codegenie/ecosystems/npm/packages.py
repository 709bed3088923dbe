"""The repository's own npm packages, and which of them an installer would link for a name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from codegenie import sdk
from codegenie.ecosystems import version_ranges, workspace_globs
from codegenie.ecosystems.npm.workspaces import Workspaces
from codegenie.sdk.paths import ancestors, join

_DEPENDENCY_FIELDS = ("peerDependencies", "devDependencies", "optionalDependencies", "dependencies")
_FOLDER_PROTOCOL = re.compile(r"(?:file:|link:|portal:|(?:workspace:)?(?=\.\.?(?:/|$)))(.*)")
_ALIAS = re.compile(r"(?:npm|workspace):((?:@[\w.~-]+/)?[A-Za-z_][\w.~-]*)(?:@.*)?")
_ELSEWHERE = re.compile(r"(?!catalog:)[\w+]+:|[\w-]+/")  # An alias, an address or a git repository.
_PACKAGE_NAME = re.compile(r"((?:@[\w.~-]+/)?\w[\w.~-]*)(?:/(.*))?", re.DOTALL)


def split_specifier(specifier: str) -> tuple[str, str] | None:
    """The package's name and the subpath, which is `.` or starts with `./`. None if no package could be so named."""
    found = _PACKAGE_NAME.fullmatch(specifier)
    return (found[1], f"./{found[2]}" if found[2] else ".") if found else None


class Manifest:
    def __init__(self, folder: str, node: sdk.Node, overrides: dict[str, str]) -> None:
        self.folder, self.node = folder, node
        self.name = node["name"].text
        self.local_overrides = {
            name: wanted
            for name, wanted in overrides.items()
            if wanted.startswith("workspace:") or _FOLDER_PROTOCOL.fullmatch(wanted)
        }

    @cached_property
    def dependencies(self) -> dict[str, object]:
        tables = (self.node[field] for field in _DEPENDENCY_FIELDS)
        return {name: wanted for table in tables if table.is_mapping for name, wanted in table.value.items()}


class Packages:
    def __init__(self, step: sdk.Probe | sdk.Shard, files: Iterable[sdk.SourceFile]) -> None:
        read = Workspaces(step, files)
        self.by_folder = {
            folder: Manifest(folder, node, read.overrides(folder)) for folder, node in read.packages.items()
        }
        self._by_name: dict[str | None, list[Manifest]] = defaultdict(list)
        for manifest in self.by_folder.values():
            self._by_name[manifest.name].append(manifest)
        self._named_members: dict[tuple[str, str], list[Manifest]] = {}
        self._above: dict[str, list[Manifest]] = {}
        self._workspaces = {root: patterns for root, (_, patterns) in read.definitions.items()}
        self._linking_by_version = set(filter(read.links_by_version, read.definitions))

    def above(self, path: str) -> list[Manifest]:
        """The packages that hold `path`, nearest first."""
        if path not in self._above:
            self._above[path] = [self.by_folder[folder] for folder in ancestors(path) if folder in self.by_folder]
        return self._above[path]

    def declaration(self, name: str, path: str) -> tuple[Manifest, str] | None:
        """The nearest package above `path` that depends on `name`, and what it asks for."""
        declaring = next((manifest for manifest in self.above(path) if name in manifest.dependencies), None)
        return (declaring, str(declaring.dependencies[name])) if declaring else None

    def _override(self, name: str, path: str) -> tuple[Manifest, str] | None:
        """The package of ours that the workspace's root puts in the place of every version of `name`."""
        overriding = next((package for package in reversed(self.above(path)) if name in package.local_overrides), None)
        return (overriding, overriding.local_overrides[name]) if overriding else None

    def real_name(self, name: str, path: str) -> str:
        declared = self.declaration(name, path)
        alias = _ALIAS.fullmatch(declared[1]) if declared else None
        return alias[1] if alias else name

    def _members_named(self, name: str, root: str) -> list[Manifest]:
        if name in self._by_name and (name, root) not in self._named_members:
            folders = [manifest.folder for manifest in self._by_name[name]]
            members = workspace_globs.members(root, self._workspaces[root], folders) or {root}.intersection(folders)
            self._named_members[name, root] = [self.by_folder[folder] for folder in members]
        return self._named_members.get((name, root), [])

    def _members(self, name: str, path: str) -> list[Manifest]:
        for folder in ancestors(path):
            if folder in self._workspaces and (members := self._members_named(name, folder)):
                return members
        return []

    def _workspace_of(self, folder: str) -> str | None:
        roots = (root for root in (folder, *ancestors(folder)) if root in self._workspaces)
        return next(
            (
                root
                for root in roots
                if root == folder or workspace_globs.members(root, self._workspaces[root], [folder])
            ),
            None,
        )

    def linked(self, name: str, path: str) -> list[Manifest]:
        """The packages that `name` means in the file at `path`: none if it is a third party's, several if they tie."""
        own = next((manifest for manifest in self.above(path) if manifest.name), None)
        if own and own.name == name and own.node["exports"]:
            return [own]
        declared = self.declaration(name, path)
        if declared is None:
            return self._members(name, path)
        declaring, wanted = self._override(name, path) or declared
        if local := _FOLDER_PROTOCOL.fullmatch(wanted):
            target = self.by_folder.get(join(declaring.folder, local[1]) or "")
            return [target] if target else []
        real_name = self.real_name(name, path)
        members = self._members(real_name, path)
        if wanted.startswith("workspace:"):
            return members or self._by_name.get(real_name, [])
        if not members or _ELSEWHERE.match(wanted):
            return []
        if not wanted.startswith("catalog:") and self._workspace_of(declaring.folder) not in self._linking_by_version:
            return []
        # A version that the workspace's own copy does not satisfy comes from the registry.
        return [
            member
            for member in members
            if version_ranges.allows(wanted, member.node["version"].text or "") is not False
        ]
