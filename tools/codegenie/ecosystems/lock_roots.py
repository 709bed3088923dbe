"""Ties a manifest's dependencies to its lockfile's graph."""

from collections.abc import Iterator

from codegenie.ecosystems.lock_graph import LockGraph, Wanted
from codegenie.ecosystems.npm.agreement import project_key
from codegenie_schemas.slices.manifests import Dependency, Manifest
from codegenie_schemas.supply import LockRoot


def wanted_by(manifest: Manifest, lockfile: str) -> Iterator[tuple[Dependency, Wanted]]:
    folder = project_key(manifest.folder, lockfile)
    for dependency in manifest.dependencies:
        # A Python build backend is installed apart from the lockfile.
        if not (manifest.ecosystem == "pypi" and dependency.scope == "build"):
            # Only npm's lockfiles know their projects by folder.
            place = folder if manifest.ecosystem == "npm" else "/"
            yield dependency, Wanted(place, manifest.name, dependency.name, dependency.alias, dependency.constraint)


def lock_roots(graph: LockGraph, lockfile: str, manifests: list[Manifest]) -> list[LockRoot]:
    roots = (
        LockRoot(manifest.path, dependency.scope, graph.positions[key], dependency.alias)
        for manifest in manifests
        if manifest.lockfile == lockfile
        for dependency, wanted in wanted_by(manifest, lockfile)
        for key in graph.resolve(wanted)
    )
    return list(dict.fromkeys(roots))
