"""The repository's own npm packages, and which of them an installer would link for a name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from codegenie import sdk
from codegenie.ecosystems import version_ranges, workspace_globs

_FILE_NAMES = ("package.json", "pnpm-workspace.yaml", ".npmrc", "lerna.json")
_DEPENDENCY_FIELDS = ("peerDependencies", "devDependencies", "optionalDependencies", "dependencies")
_FOLDER_PROTOCOL = re.compile(r"(?:file:|link:|portal:|(?:workspace:)?(?=\.\.?(?:/|$)))(.*)")
_ALIAS = re.compile(r"(?:npm|workspace):((?:@[\w.~-]+/)?[A-Za-z_][\w.~-]*)(?:@.*)?")
_ELSEWHERE = re.compile(r"(?!catalog:)[\w+]+:|[\w-]+/")  # An alias, an address or a git repository.
_LINK_SETTING = re.compile(r"(?m)^\s?link-workspace-packages *= *(\w+)")
_PNPM_SINCE_9 = re.compile(r"pnpm@(?:9|\d\d)")
_PACKAGE_NAME = re.compile(r"((?:@[\w.~-]+/)?\w[\w.~-]*)(?:/(.*))?", re.DOTALL)


def split_specifier(specifier: str) -> tuple[str, str] | None:
    """The package's name and the subpath, which is `.` or starts with `./`. None if no package could be so named."""
    found = _PACKAGE_NAME.fullmatch(specifier)
    return (found[1], f"./{found[2]}" if found[2] else ".") if found else None


class Manifest:
    def __init__(self, folder: str, node: sdk.Node) -> None:
        self.folder, self.node = folder, node
        self.name = node["name"].text
        self.local_overrides: dict[str, str] = {}
        for table in (node["overrides"], node["resolutions"], node["pnpm"]["overrides"]):
            self.add_overrides(table)

    def add_overrides(self, table: sdk.Node) -> None:
        for name, wanted in table.text_items().items():
            if wanted.startswith("workspace:") or _FOLDER_PROTOCOL.fullmatch(wanted):
                self.local_overrides[name] = wanted

    @cached_property
    def dependencies(self) -> dict[str, object]:
        tables = (self.node[field] for field in _DEPENDENCY_FIELDS)
        return {name: wanted for table in tables if table.is_mapping for name, wanted in table.value.items()}


class Packages:
    def __init__(self, step: sdk.Probe | sdk.Shard, files: Iterable[sdk.SourceFile], paths: frozenset[str]) -> None:
        self.by_folder: dict[str, Manifest] = {}
        self._by_name: dict[str | None, list[Manifest]] = defaultdict(list)
        self._named_members: dict[tuple[str, str], list[Manifest]] = {}
        self._above: dict[str, list[Manifest]] = {}
        self._pnpm_links: dict[str, str | None] = {}  # Each pnpm workspace's `linkWorkspacePackages`.
        self._npmrc_links: dict[str, str] = {}
        patterns: dict[str, list[str]] = defaultdict(list)
        for file in files:
            if file.name not in _FILE_NAMES:
                continue
            with step.reading(file):
                if file.name == "package.json":
                    manifest = self.by_folder[file.folder] = Manifest(file.folder, file.json())
                    self._by_name[manifest.name].append(manifest)
                    listed = manifest.node["workspaces"]
                    patterns[file.folder] += (listed["packages"] if listed.is_mapping else listed).texts()
                elif file.name == "pnpm-workspace.yaml":
                    settings = file.yaml()
                    patterns[file.folder] += settings["packages"].texts()
                    self._pnpm_links[file.folder] = settings["linkWorkspacePackages"].text
                    if file.folder in self.by_folder:  # Files come sorted, so package.json has been read.
                        self.by_folder[file.folder].add_overrides(settings["overrides"])
                elif file.name == ".npmrc" and (found := _LINK_SETTING.search(file.text())):
                    self._npmrc_links[file.folder] = found[1]
                elif file.name == "lerna.json":
                    patterns[file.folder] += file.jsonc()["packages"].texts() or ["packages/*"]
        if "rush.json" in paths:
            patterns[sdk.ROOT].append("**")
        self._workspaces = {folder: listed for folder, listed in patterns.items() if listed}

    def above(self, path: str) -> list[Manifest]:
        """The packages that hold `path`, nearest first."""
        if path not in self._above:
            self._above[path] = [self.by_folder[folder] for folder in sdk.ancestors(path) if folder in self.by_folder]
        return self._above[path]

    def declaration(self, name: str, path: str) -> tuple[Manifest, str] | None:
        """The nearest package above `path` that depends on `name`, and what it asks for."""
        declaring = next((manifest for manifest in self.above(path) if name in manifest.dependencies), None)
        return (declaring, str(declaring.dependencies[name])) if declaring else None

    def _override(self, name: str, path: str) -> tuple[Manifest, str] | None:
        """The package of ours that the workspace's root puts in the place of every version of `name`."""
        overriding = next((it for it in reversed(self.above(path)) if name in it.local_overrides), None)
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
        for folder in sdk.ancestors(path):
            if folder in self._workspaces and (members := self._members_named(name, folder)):
                return members
        return []

    def _workspace_of(self, folder: str) -> str | None:
        roots = (root for root in (folder, *sdk.ancestors(folder)) if root in self._workspaces)
        return next(
            (it for it in roots if it == folder or workspace_globs.members(it, self._workspaces[it], [folder])), None
        )

    def _links_ranges(self, root: str | None) -> bool:
        """Whether a plain version range gets the workspace's own package. pnpm 9 made that a setting, off by default."""
        if root not in self._pnpm_links:
            return root is not None
        if setting := self._pnpm_links[root] or self._npmrc_links.get(root):
            return setting != "false"
        return not (
            root in self.by_folder and _PNPM_SINCE_9.match(self.by_folder[root].node["packageManager"].text or "")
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
            target = self.by_folder.get(sdk.join(declaring.folder, local[1]) or "")
            return [target] if target else []
        real_name = self.real_name(name, path)
        members = self._members(real_name, path)
        if wanted.startswith("workspace:"):
            return members or self._by_name.get(real_name, [])
        if not members or _ELSEWHERE.match(wanted):
            return []
        if not wanted.startswith("catalog:") and not self._links_ranges(self._workspace_of(declaring.folder)):
            return []
        # A version that the workspace's own copy does not satisfy comes from the registry.
        return [it for it in members if version_ranges.allows(wanted, it.node["version"].text or "") is not False]
