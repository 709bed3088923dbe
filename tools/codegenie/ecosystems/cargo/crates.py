"""The repository's Cargo.toml files: the workspace of each, and where each of its dependencies comes from."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from codegenie import sdk
from codegenie.ecosystems.workspace_globs import members
from codegenie.sdk.paths import ancestors, join, nearest

if TYPE_CHECKING:
    from codegenie_schemas.slices.manifests import Scope

_SECTIONS: dict[str, "Scope"] = {
    "dependencies": "runtime",
    "dev-dependencies": "dev",
    "dev_dependencies": "dev",
    "build-dependencies": "build",
    "build_dependencies": "build",
}


class Requirement(NamedTuple):
    key: str
    package: str
    entry: sdk.Node
    given: sdk.Node  # The entry, or the workspace's that it inherits.
    path: str | None  # As written, there or in a patch.
    folder: str | None  # Where that leads, if it stays in the repository.
    scope: "Scope"
    target: str | None


def _entries(crate: sdk.Node) -> Iterator[tuple[str, sdk.Node, "Scope", str | None]]:
    for target, holder in [(None, crate), *crate["target"].items()]:
        for section, scope in _SECTIONS.items():
            for key, entry in holder[section].items():
                yield key, entry, scope, target


def _patched_path(patches: sdk.Node, package: str, given: sdk.Node) -> str | None:
    """A table of `[patch]` is named for a registry, or by the address of a git repository."""

    def bare(source: str) -> str:
        return source.rstrip("/").removesuffix(".git").lower()

    source = bare(given["git"].text or given["registry"].text or "crates-io")
    return next((table[package]["path"].text for name, table in patches.items() if bare(name) == source), None)


class Crates:
    def __init__(self, step: sdk.Probe | sdk.Shard, files: Iterable[sdk.SourceFile]) -> None:
        self.by_folder: dict[str, sdk.Node] = {}
        for file in files:
            if file.name == "Cargo.toml":
                with step.reading(file):
                    self.by_folder[file.folder] = file.toml()
        roots = sorted((root for root, crate in self.by_folder.items() if "workspace" in crate), key=len)
        self.members = {root: self._members(root) for root in roots}
        self.workspace_of = {folder: root for root, folders in self.members.items() for folder in (root, *folders)}

    def _members(self, root: str) -> list[str]:
        """Those that are listed, and the crates below the root that they reach by path."""
        crates, table = self.by_folder, self.by_folder[root]["workspace"]
        excluded = {join(root, path) for path in table["exclude"].texts()}
        listed = {join(root, path) for path in table["members"].texts()}

        def is_member(folder: str) -> bool:
            is_excluded = folder not in listed and not excluded.isdisjoint([folder, *ancestors(folder)])
            return folder in crates and "workspace" not in crates[folder] and not is_excluded

        found = [root, *filter(is_member, members(root, table["members"].texts(), crates))]
        seen = set(found)
        for folder in found:
            for key, entry, _, _ in _entries(crates[folder]):
                path, base = (
                    (table["dependencies"][key]["path"], root) if "workspace" in entry else (entry["path"], folder)
                )
                target = join(base, path.text) if path.text else None
                if target and target not in seen and root in ancestors(target) and is_member(target):
                    seen.add(target)
                    found.append(target)
        return sorted(found[1:])

    def requirements(self, folder: str) -> Iterator[Requirement]:
        for key, entry, scope, target in _entries(self.by_folder[folder]):
            is_inherited = entry["workspace"].boolean
            # A new crate inherits from the workspace above it before anybody lists it there.
            root = self.workspace_of.get(folder) or (is_inherited and nearest(folder, self.members)) or folder
            given = self.by_folder[root]["workspace"]["dependencies"][key] if is_inherited else entry
            package = given["package"].text or key
            path, base = given["path"].text, root if is_inherited else folder
            if not path:
                path, base = _patched_path(self.by_folder[root]["patch"], package, given), root
            yield Requirement(key, package, entry, given, path, join(base, path) if path else None, scope, target)
