"""Nx's projects, which need no package.json, and their implicit dependencies: https://nx.dev/reference/project-configuration."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from codegenie import sdk
from codegenie.ecosystems.reading import Reading
from codegenie.sdk.paths import join, name_of, nearest
from codegenie_schemas.slices.manifests import Dependency, Manifest, Workspace


class NxProject(NamedTuple):
    name: str
    path: str  # project.json, or else package.json.
    settings: list[sdk.Node]  # Its project.json, and the `nx` of its package.json.
    scripts: list[str]

    def texts(self, key: str) -> list[str]:
        return [text for node in self.settings for text in node[key].texts()]


def find_projects(probe: sdk.Probe) -> dict[str, dict[str, NxProject]]:
    """By the workspace's folder, and then by their own."""
    roots: dict[str, dict[str, NxProject]] = {file.folder: {} for file in probe.files if file.name == "nx.json"}
    # In each folder package.json sorts first, so project.json has the last word.
    for file in (file for file in probe.files if file.name in ("package.json", "project.json")):
        if root := nearest(file.path, roots):
            with probe.reading(file):
                node, known = file.jsonc(), roots[root].get(file.folder)
                own = node if file.name == "project.json" else node["nx"]
                name = own["name"].text or node["name"].text or (known.name if known else name_of(file.folder))
                settings, scripts = (known.settings, known.scripts) if known else ([], list(node["scripts"].keys()))
                roots[root][file.folder] = NxProject(name, file.path, [*settings, own], scripts)
    return roots


def _selected(pattern: str, projects: Mapping[str, NxProject]) -> set[str]:
    tag = pattern.removeprefix("tag:")
    return {
        folder
        for folder, project in projects.items()
        if any(fnmatchcase(name, tag) for name in (project.texts("tags") if tag != pattern else [project.name]))
    }


def _implicit(folder: str, projects: Mapping[str, NxProject]) -> Iterator[Dependency]:
    needed: set[str] = set()
    for pattern in projects[folder].texts("implicitDependencies"):
        selected = _selected(pattern.removeprefix("!"), projects)
        needed = needed - selected if pattern.startswith("!") else needed | selected
    for other in sorted(needed - {folder}):
        yield Dependency(name=projects[other].name, constraint="", scope="build", source="workspace", folder=other)


def read(reading: Reading) -> None:
    """It comes after package.json, whose manifests it adds to."""
    by_path = {manifest.path: position for position, manifest in enumerate(reading.manifests)}
    for root, projects in find_projects(reading.probe).items():
        at_root = by_path.get(join(root, "package.json") or "")
        for folder, project in projects.items():
            implicit = list(_implicit(folder, projects))
            if project.path in by_path:
                own = reading.manifests[by_path[project.path]]
                reading.manifests[by_path[project.path]] = own.model_copy(
                    update={"dependencies": own.dependencies + implicit}
                )
            elif name_of(project.path) == "project.json":
                manager = reading.manifests[at_root].manager if at_root is not None else "npm"
                reading.manifests.append(
                    Manifest(
                        path=project.path,
                        ecosystem="npm",
                        folder=folder,
                        manager=manager,
                        name=project.name,
                        workspace=root,
                        dependencies=implicit,
                    )
                )
        if members := sorted(
            folder for folder, project in projects.items() if folder != root and project.path.endswith("project.json")
        ):
            path = join(root, "nx.json") or ""
            reading.workspaces.append(
                Workspace(path=path, tool="nx", ecosystem="npm", members=members, links_by_version=False)
            )
