"""The one reader of package.json and of the files that make workspaces of packages."""

import re
from collections.abc import Callable, Iterable

from codegenie import sdk
from codegenie.ecosystems.npm.specifiers import split_at
from codegenie.sdk.paths import ROOT
from codegenie.sdk.step import Step

_NOTHING = sdk.Node(None)
_LINK_SETTING = re.compile(r"^[ \t]*link-workspace-packages[ \t]*=[ \t]*(\w+)", re.MULTILINE)


def _package(file: sdk.SourceFile) -> sdk.Node:
    if not (node := file.json()).is_mapping:
        raise sdk.InputError("Expected a mapping at the top of the file")
    return node


_READERS: dict[str, Callable[[sdk.SourceFile], sdk.Node]] = {
    "package.json": _package,
    "pnpm-workspace.yaml": sdk.SourceFile.yaml,
    ".yarnrc.yml": sdk.SourceFile.yaml,
    ".npmrc": lambda file: sdk.Node(_LINK_SETTING.findall(file.text())),  # It may hold tokens, so no more is kept.
    "lerna.json": sdk.SourceFile.jsonc,
    "rush.json": sdk.SourceFile.jsonc,
}
FILE_NAMES = tuple(_READERS)


class Workspaces:
    def __init__(self, step: Step, files: Iterable[sdk.SourceFile]) -> None:
        self._read: dict[str, dict[str, sdk.Node]] = {name: {} for name in _READERS}
        for file in files:
            if file.name in _READERS:
                with step.reading(file):
                    self._read[file.name][file.folder] = _READERS[file.name](file)
        self.packages = self._read["package.json"]
        self.definitions = self._definitions()
        """By each workspace's folder, outermost first: the name of the file that defines it, and its patterns."""

    def file(self, folder: str, name: str) -> sdk.Node:
        return self._read[name].get(folder, _NOTHING)

    def has(self, folder: str, name: str) -> bool:
        return folder in self._read[name]

    def _definitions(self) -> dict[str, tuple[str, list[str]]]:
        patterns_in: dict[str, Callable[[sdk.Node], list[str]]] = {
            "pnpm-workspace.yaml": lambda node: node["packages"].texts(),
            "package.json": lambda node: (node["workspaces"]["packages"] or node["workspaces"]).texts(),
            "lerna.json": lambda node: node["packages"].texts() or ["packages/*"],
            "rush.json": lambda node: [project["projectFolder"].text or "" for project in node["projects"].elements()],
        }
        found: dict[str, tuple[str, list[str]]] = {}
        for name, patterns_of in patterns_in.items():
            for root, node in self._read[name].items():
                if patterns := patterns_of(node):
                    found.setdefault(root, (name, patterns))
        return {root: found[root] for root in sorted(found, key=lambda root: (root != ROOT, root))}

    def declared_manager(self, folder: str) -> tuple[str, str]:
        """Its name and version, as the folder's package.json gives them. Either may be empty."""
        package = self.file(folder, "package.json")
        name, version = split_at((package["packageManager"].text or "").strip())
        for engine in package["devEngines"]["packageManager"].one_or_many()[:1] if not name else []:
            name, version = engine["name"].text or "", engine["version"].text or ""
        return name, version

    def overrides(self, root: str) -> dict[str, str]:
        package = self.file(root, "package.json")
        tables = [package["resolutions"], package["overrides"], package["pnpm"]["overrides"]]
        tables.append(self.file(root, "pnpm-workspace.yaml")["overrides"])
        return {selector: wanted for table in tables for selector, wanted in table.text_items().items()}

    def links_by_version(self, root: str) -> bool:
        """Whether a plain version range gets the workspace's own package. pnpm 9 made that a setting, off by default."""
        manager, version = self.declared_manager(root)
        if self.definitions[root][0] == "lerna.json":
            return True
        if manager != "pnpm" and (manager or not self.has(root, "pnpm-workspace.yaml")):
            return self.file(root, ".yarnrc.yml")["enableTransparentWorkspaces"].boolean is not False
        setting = self.file(root, "pnpm-workspace.yaml")["linkWorkspacePackages"] or self.file(root, ".npmrc")[0]
        return setting.text != "false" if setting else re.match(r"[1-8]\.", version) is not None
