"""The repository's own npm packages, and which of them an installer would link for a name."""

import re
from collections import defaultdict
from functools import cached_property

from codegenie import sdk
from probes.semantics.import_graph.graph import prefix_of

_DEPENDENCY_FIELDS = ("peerDependencies", "devDependencies", "optionalDependencies", "dependencies")
_FOLDER_PROTOCOL = re.compile(r"(?:file:|link:|portal:|(?:workspace:)?(?=\.\.?(?:/|$)))(.*)")
_ALIAS = re.compile(r"(?:npm|workspace):((?:@[\w.~-]+/)?[A-Za-z_][\w.~-]*)(?:@.*)?")
_PACKAGE_NAME = re.compile(r"((?:@[\w.~-]+/)?\w[\w.~-]*)(?:/(.*))?", re.DOTALL)


def split_specifier(specifier: str) -> tuple[str, str] | None:
    """The package's name and the subpath, which is `.` or starts with `./`. None if no package could be so named."""
    found = _PACKAGE_NAME.fullmatch(specifier)
    return (found[1], f"./{found[2]}" if found[2] else ".") if found else None


class Manifest:
    def __init__(self, folder: str, node: sdk.Node) -> None:
        self.folder, self.node = folder, node
        self.name = node["name"].text

    @cached_property
    def dependencies(self) -> dict[str, object]:
        tables = (self.node[field] for field in _DEPENDENCY_FIELDS)
        return {name: wanted for table in tables if table.is_mapping for name, wanted in table.value.items()}


class Workspace:
    def __init__(self, folder: str, patterns: list[str]) -> None:
        self._folder = folder
        self._patterns = [(it.startswith("!"), sdk.join(sdk.ROOT, it.removeprefix("!")) or "") for it in patterns]

    def has(self, folder: str) -> bool:
        prefix = prefix_of(self._folder)
        if folder == self._folder or not folder.startswith(prefix):
            return folder == self._folder
        relative = folder[len(prefix) :]
        matched = [
            excludes
            for excludes, pattern in self._patterns
            if sdk.matches(pattern, relative) or (pattern.endswith("/**") and sdk.matches(pattern[:-3], relative))
        ]
        return bool(matched) and not any(matched)


class Packages:
    def __init__(self, probe: sdk.Probe, paths: frozenset[str]) -> None:
        self.by_folder: dict[str, Manifest] = {}
        self._by_name: dict[str | None, list[Manifest]] = defaultdict(list)
        patterns: dict[str, list[str]] = defaultdict(list)
        for file in probe.files:
            with probe.reading(file):
                if file.name == "package.json":
                    manifest = self.by_folder[file.folder] = Manifest(file.folder, file.json())
                    self._by_name[manifest.name].append(manifest)
                    listed = manifest.node["workspaces"]
                    patterns[file.folder] += (listed["packages"] if listed.is_mapping else listed).texts()
                elif file.name == "pnpm-workspace.yaml":
                    patterns[file.folder] += file.yaml()["packages"].texts()
                elif file.name == "lerna.json":
                    patterns[file.folder] += file.jsonc()["packages"].texts() or ["packages/*"]
        if "rush.json" in paths:
            patterns[sdk.ROOT].append("**")
        self._workspaces = {folder: Workspace(folder, listed) for folder, listed in patterns.items() if listed}

    def above(self, path: str) -> list[Manifest]:
        """The packages that hold `path`, nearest first."""
        return [self.by_folder[folder] for folder in sdk.ancestors(path) if folder in self.by_folder]

    def declaration(self, name: str, path: str) -> tuple[Manifest, str] | None:
        """The nearest package above `path` that depends on `name`, and what it asks for."""
        declaring = next((manifest for manifest in self.above(path) if name in manifest.dependencies), None)
        return (declaring, str(declaring.dependencies[name])) if declaring else None

    def real_name(self, name: str, path: str) -> str:
        declared = self.declaration(name, path)
        alias = _ALIAS.fullmatch(declared[1]) if declared else None
        return alias[1] if alias else name

    def _members(self, name: str, path: str) -> list[Manifest]:
        for folder in sdk.ancestors(path):
            workspace = self._workspaces.get(folder)
            if workspace and (members := [it for it in self._by_name.get(name, ()) if workspace.has(it.folder)]):
                return members
        return []

    def linked(self, name: str, path: str) -> list[Manifest]:
        """The packages that `name` means in the file at `path`: none if it is a third party's, several if they tie."""
        own = next((manifest for manifest in self.above(path) if manifest.name), None)
        if own and own.name == name and own.node["exports"]:
            return [own]
        declared = self.declaration(name, path)
        if declared is None:
            return self._members(name, path)
        declaring, wanted = declared
        if local := _FOLDER_PROTOCOL.fullmatch(wanted):
            target = self.by_folder.get(sdk.join(declaring.folder, local[1]) or "")
            return [target] if target else []
        if wanted.startswith("workspace:"):
            real_name = self.real_name(name, path)
            return self._members(real_name, path) or self._by_name.get(real_name, [])
        return self._members(name, path)
