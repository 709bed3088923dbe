"""Cargo packages: where their crates start, and what each dependency is called in code."""

from collections.abc import Iterable
from typing import NamedTuple

from codegenie import sdk
from codegenie.ecosystems.cargo.crates import Crates, Requirement
from codegenie.sdk.paths import folder_of, join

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


def _dependency(crates: Crates, required: Requirement) -> tuple[str, Dependency]:
    """By its name in code: the one that it was renamed to, or else that of its library."""
    ours = crates.by_folder.get(required.folder or "")
    library = ours["lib"]["name"].text if ours and required.package == required.key else None
    return identifier(library or required.key), Dependency(required.package, required.folder)


def _package(crates: Crates, folder: str) -> CargoPackage:
    manifest = crates.by_folder[folder]
    targets = [target for kind in ("bin", "test", "example", "bench") for target in manifest[kind].elements()]
    stated = [*(target["path"].text for target in targets), manifest["package"]["build"].text]
    return CargoPackage(
        library_name=identifier(manifest["lib"]["name"].text or manifest["package"]["name"].text or ""),
        library=join(folder, manifest["lib"]["path"].text or "src/lib.rs") or "",
        other_roots=frozenset(root for path in stated if path and (root := join(folder, path))),
        dependencies=dict(_dependency(crates, required) for required in crates.requirements(folder)),
        is_2015=not manifest["package"]["edition"] or manifest["package"]["edition"].text == "2015",
    )


def read_packages(step: sdk.Probe | sdk.Shard, files: Iterable[sdk.SourceFile]) -> dict[str, CargoPackage]:
    crates = Crates(step, files)
    return {folder: _package(crates, folder) for folder, manifest in crates.by_folder.items() if "package" in manifest}
