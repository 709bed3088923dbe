"""Cargo packages: where their crates start, and what each dependency is called in code."""

from collections.abc import Iterable
from typing import NamedTuple

from codegenie import sdk
from codegenie.sdk.paths import ancestors, folder_of, join

_DEPENDENCY_TABLES = (
    "dependencies",
    "dev-dependencies",
    "build-dependencies",
    "dev_dependencies",
    "build_dependencies",
)
_TARGET_FOLDERS = ("src/bin", "tests", "examples", "benches")


class Dependency(NamedTuple):
    package: str
    folder: str | None  # If it is one of ours.


class CargoPackage(NamedTuple):
    library_name: str
    library: str
    other_roots: frozenset[str]
    dependencies: dict[str, Dependency]
    is_2015: bool  # In that edition, a `use` starts from the crate's root.


def identifier(name: str) -> str:
    return name.replace("-", "_")


def is_discovered_root(relative: str) -> bool:
    """Whether Cargo takes the file at this place in a package for a target, without being told."""
    folder = folder_of(relative.removesuffix("/main.rs"))
    return relative in ("src/main.rs", "build.rs") or folder in _TARGET_FOLDERS


class _Manifests:
    def __init__(self, step: sdk.Probe | sdk.Shard, files: Iterable[sdk.SourceFile]) -> None:
        self.by_folder: dict[str, sdk.Node] = {}
        for file in files:
            if file.name == "Cargo.toml":
                with step.reading(file):
                    self.by_folder[file.folder] = file.toml()

    def _workspace(self, folder: str) -> str:
        stated = self.by_folder[folder]["package"]["workspace"].text
        folders = [join(folder, stated) or ""] if stated else [folder, *ancestors(folder)]
        return next((it for it in folders if it in self.by_folder and "workspace" in self.by_folder[it]), folder)

    def _dependency(self, key: str, entry: sdk.Node, folder: str) -> tuple[str, Dependency]:
        workspace = self._workspace(folder)
        if entry["workspace"].boolean:
            entry, folder = self.by_folder[workspace]["workspace"]["dependencies"][key], workspace
        name = entry["package"].text or key
        place = join(folder, path) if (path := entry["path"].text) else None
        for _, patches in self.by_folder[workspace]["patch"].items():
            if place is None and (path := patches[name]["path"].text):
                place = join(workspace, path)
        library = self.by_folder[place]["lib"]["name"].text if place in self.by_folder and name == key else None
        return identifier(library or key), Dependency(name, place)

    def package(self, folder: str) -> CargoPackage:
        manifest = self.by_folder[folder]
        tables = [manifest, *(platform for _, platform in manifest["target"].items())]
        entries = [entry for table in tables for kind in _DEPENDENCY_TABLES for entry in table[kind].items()]
        targets = [target for kind in ("bin", "test", "example", "bench") for target in manifest[kind].elements()]
        stated = [*(target["path"].text for target in targets), manifest["package"]["build"].text]
        return CargoPackage(
            library_name=identifier(manifest["lib"]["name"].text or manifest["package"]["name"].text or ""),
            library=join(folder, manifest["lib"]["path"].text or "src/lib.rs") or "",
            other_roots=frozenset(root for path in stated if path and (root := join(folder, path))),
            dependencies=dict(self._dependency(key, entry, folder) for key, entry in entries),
            is_2015=not manifest["package"]["edition"] or manifest["package"]["edition"].text == "2015",
        )


def read_packages(step: sdk.Probe | sdk.Shard, files: Iterable[sdk.SourceFile]) -> dict[str, CargoPackage]:
    manifests = _Manifests(step, files)
    return {folder: manifests.package(folder) for folder, node in manifests.by_folder.items() if "package" in node}
