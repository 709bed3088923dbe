"""The tables of the repository's packages, and of what they depend on."""

import re
from collections.abc import Iterator

from codegenie.query.store.part import Part, Tables
from codegenie.query.store.raw import RawFiles
from codegenie.sdk.paths import folder_of, name_of, nearest
from codegenie_schemas.slices.build_system import BuildFacts
from codegenie_schemas.slices.dep_graph import DepGraphFacts
from codegenie_schemas.slices.manifests import LockMissing, LockNotApplicable, ManifestFacts

_COMPILER_SETTINGS = re.compile(r"[jt]sconfig(\..+)?\.json")


def _packages(raw: RawFiles) -> Tables:
    graph, manifests = raw.facts(DepGraphFacts), raw.facts(ManifestFacts)
    if graph is None:
        return {}
    lockfiles = manifests.lockfiles if manifests else []
    return {
        "packages": (
            (package.path, package.name, package.ecosystem, next(iter(package.manifests), None))
            for package in graph.packages
        ),
        "package_names": [
            *((package.name, package.ecosystem, package.path) for package in graph.packages),
            *(
                (other.name, other.ecosystem, package.path)
                for package in graph.packages
                for other in package.other_names
            ),
        ],
        "members": (
            (folder_of(workspace.path), member)
            for workspace in (manifests.workspaces if manifests else [])
            for member in workspace.members
        ),
        "dependencies": ((edge.from_path, edge.to_path, edge.scope) for edge in graph.edges),
        "third_party": ((use.package, use.ecosystem, use.from_path, use.scope) for use in graph.external),
        "locked": ((package.name, lockfile.path) for lockfile in lockfiles for package in lockfile.packages),
        "dependency_gaps": ((lost.from_path, lost.package, lost.file) for lost in graph.unresolved),
    }


def _inputs(raw: RawFiles, graph: DepGraphFacts) -> Iterator[tuple[str, str | None, str | None]]:
    """The files whose change bears on all of a package, each with its ecosystem if it has one of its own."""
    if manifests := raw.facts(ManifestFacts):
        for manifest in manifests.manifests:
            files = [manifest.path, *filter(None, (needed.declared_in for needed in manifest.dependencies))]
            files += [] if isinstance(manifest.lock, LockMissing | LockNotApplicable) else [manifest.lock.path]
            yield from ((file, manifest.folder, manifest.ecosystem) for file in files)
        for lockfile in manifests.lockfiles:
            yield lockfile.path, folder_of(lockfile.path), lockfile.ecosystem
        for workspace in manifests.workspaces:
            shared = [manifest.path for manifest in manifests.manifests if manifest.ecosystem == workspace.ecosystem]
            if workspace.tool == "nx":  # Its projects have no lockfile of their own to name.
                shared += [lockfile.path for lockfile in manifests.lockfiles if lockfile.ecosystem == "npm"]
            at_root = (path for path in shared if folder_of(path) == folder_of(workspace.path))
            for path in {workspace.path, *at_root}:
                yield from ((path, member, workspace.ecosystem) for member in workspace.members)
    yield from ((manifest, package.path, None) for package in graph.packages for manifest in package.manifests)
    if builds := raw.facts(BuildFacts):
        yield from ((project.file, project.path, None) for project in builds.projects)
    folders = {package.path for package in graph.packages}
    settings = (path for path in raw.paths() if _COMPILER_SETTINGS.fullmatch(name_of(path)))
    yield from ((path, nearest(path, folders), "npm") for path in settings)


def _package_inputs(raw: RawFiles) -> Tables:
    graph = raw.facts(DepGraphFacts)
    if graph is None:
        return {}
    ecosystems = {package.path: package.ecosystem for package in graph.packages}
    return {
        "package_inputs": (
            (file, folder, ecosystem or ecosystems[folder])
            for file, folder, ecosystem in _inputs(raw, graph)
            if folder in ecosystems
        )
    }


def descriptions(raw: RawFiles) -> dict[str, str]:
    """By the package's folder."""
    facts = raw.facts(ManifestFacts)
    return (
        {manifest.folder: manifest.description for manifest in facts.manifests if manifest.description} if facts else {}
    )


PACKAGES = Part(
    {
        "packages": "(path PRIMARY KEY, name, ecosystem, manifest)",
        "package_names": "(name, ecosystem, path)",
        "members": "(workspace, package, PRIMARY KEY (workspace, package)) WITHOUT ROWID",
        "dependencies": "(consumer, producer, scope)",
        "third_party": "(name, ecosystem, consumer, scope, PRIMARY KEY (name, consumer, scope)) WITHOUT ROWID",
        "locked": "(name, lockfile, PRIMARY KEY (name, lockfile)) WITHOUT ROWID",
        "dependency_gaps": "(consumer, name, file)",
    },
    _packages,
    ["dependencies (producer)", "dependencies (consumer)"],
)
PACKAGE_INPUTS = Part(
    {"package_inputs": "(file, package, ecosystem, PRIMARY KEY (file, package)) WITHOUT ROWID"}, _package_inputs
)
