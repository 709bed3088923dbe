"""Indexes each Cargo project with rust-analyzer.

Given a Cargo.toml, `rust-analyzer scip` runs the build scripts, whatever its settings say. So it gets a copy that has
only the sources and a `rust-project.json`, which is written here, and neither cargo nor rustc.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from codegenie import sdk
from codegenie.languages.rust.crates import CargoPackage, is_discovered_root, read_packages
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import nearest
from probes.semantics.scip_index.indexers.projects import UNNAMED, Indexer, Project, index_projects

_NO_TOOLCHAIN = dict.fromkeys(("CARGO", "RUSTC"), "/nonexistent")


class _Crate(NamedTuple):
    root: str
    folder: str
    package: CargoPackage


def _crates(paths: list[str], packages: dict[str, CargoPackage]) -> Iterator[_Crate]:
    for path in paths:
        if (folder := nearest(path, packages)) is not None:
            package = packages[folder]
            if path in (package.library, *package.other_roots) or is_discovered_root(path[len(prefix_of(folder)) :]):
                yield _Crate(path, folder, package)


def _describe(crate: _Crate, libraries: dict[str, int], project: Project) -> dict[str, object]:
    package, is_library = crate.package, crate.root == crate.package.library
    needs = {name: dependency.folder for name, dependency in package.dependencies.items()}
    if not is_library:
        needs[package.library_name] = crate.folder
    return {
        "display_name": package.library_name or UNNAMED,
        "version": f"0.0.0+{crc32(crate.root.encode()):x}",  # Tells namesakes apart. SemVer allows no path here.
        "root_module": str(project.tree.root / crate.root),
        "edition": "2015" if package.is_2015 else "2021",
        "deps": [{"crate": libraries[folder], "name": name} for name, folder in needs.items() if folder in libraries],
        "cfg": ["test"],
        "is_workspace_member": True,
        "source": {"include_dirs": [str(project.location)], "exclude_dirs": []},
    }


def _prepare(project: Project) -> list[str | Path]:
    packages = read_packages(project.shard, [*project.shard.shared, *project.files.values()])
    crates = list(_crates(project.tree.paths, packages))
    libraries = {crate.folder: number for number, crate in enumerate(crates) if crate.root == crate.package.library}
    described = [_describe(crate, libraries, project) for crate in crates]
    (project.location / "rust-project.json").write_text(json.dumps({"crates": described}))
    return ["scip", "."] if crates else []


if __name__ == "__main__":
    indexer = Indexer("rust-analyzer", (".rs",), ("cargo.toml",), _prepare, _NO_TOOLCHAIN)
    sdk.run_shard(lambda shard: index_projects(shard, indexer))
