"""The tasks that Nx and Turborepo run in each project, and the files outside it that they say bear on it."""

from collections.abc import Iterable, Iterator

from codegenie import sdk
from codegenie.ecosystems.npm.nx import NxProject, find_projects
from codegenie.sdk.paths import folder_of, join, name_of
from codegenie_schemas.slices.build_system import RunnerProject
from codegenie_schemas.slices.manifests import Manifest

LAUNCHERS = {"npm": "npx", "pnpm": "pnpm exec", "yarn": "yarn", "bun": "bunx"}
"""How each package manager starts an installed program."""

_NX_ROOT, _TURBO_ROOT = "{workspaceRoot}/", "$TURBO_ROOT$/"


def _launcher(root: str, manifests: list[Manifest]) -> str:
    manager = next((manifest.manager for manifest in manifests if manifest.path == join(root, "package.json")), "npm")
    return LAUNCHERS[manager.partition("-")[0]]


def _from_root(root: str, patterns: Iterable[str], mark: str = "") -> list[str]:
    found = (join(root, pattern.removeprefix(mark)) for pattern in patterns if pattern.startswith(mark))
    return sorted({pattern for pattern in found if pattern and not pattern.startswith(("!", "$"))})


def _nx_inputs(node: sdk.Node) -> Iterator[str]:
    """Of every named input and target, since any of them may be the one that a test uses."""
    lists = [inputs for _, inputs in node["namedInputs"].items()]
    lists += [target["inputs"] for key in ("targets", "targetDefaults") for _, target in node[key].items()]
    return filter(None, (item.text or item["fileset"].text for inputs in lists for item in inputs.elements()))


def _nx_project(root: str, folder: str, project: NxProject, shared: sdk.Node, launcher: str) -> RunnerProject:
    own = [name for node in project.settings for name in node["targets"].keys()]  # noqa: SIM118 - a Node is no dict.
    inputs = [pattern for node in (shared, *project.settings) for pattern in _nx_inputs(node)]
    return RunnerProject(
        tool="nx",
        root=root,
        launcher=launcher,
        path=folder,
        name=project.name,
        tasks=sorted({*own, *project.scripts}),
        inputs=_from_root(root, [f"{_NX_ROOT}nx.json", *inputs], _NX_ROOT),
    )


def _turbo_tasks(node: sdk.Node) -> list[tuple[str, sdk.Node]]:
    return (node["tasks"] or node["pipeline"]).items()  # It was `pipeline` before version 2.


def _turbo_projects(
    file: sdk.SourceFile, own: dict[str, sdk.Node], manifests: list[Manifest]
) -> Iterator[RunnerProject]:
    root, shared = file.folder, own[file.folder]
    everywhere = _from_root(root, [file.name, *shared["globalDependencies"].texts(), *shared["globalDotEnv"].texts()])
    for manifest in manifests:
        if manifest.ecosystem == "npm" and manifest.workspace == root != manifest.folder and manifest.name:
            declared = [*_turbo_tasks(shared), *_turbo_tasks(own.get(manifest.folder, sdk.Node(None)))]
            tasks = [(name.removeprefix(f"{manifest.name}#"), task) for name, task in declared]
            inputs = [pattern for name, task in tasks if "#" not in name for pattern in task["inputs"].texts()]
            above = _from_root(manifest.folder, (pattern for pattern in inputs if pattern.startswith("../")))
            yield RunnerProject(
                tool="turborepo",
                root=root,
                launcher=_launcher(root, manifests),
                path=manifest.folder,
                name=manifest.name,
                tasks=sorted({name for name, _ in tasks}.intersection(manifest.scripts)),
                inputs=sorted({*everywhere, *above, *_from_root(root, inputs, _TURBO_ROOT)}),
            )


def runner_projects(probe: sdk.Probe, manifests: list[Manifest]) -> Iterator[RunnerProject]:
    settings: dict[str, sdk.Node] = {}
    files = [file for file in probe.files if file.name in ("nx.json", "turbo.json", "turbo.jsonc")]
    for file in files:
        with probe.reading(file):
            settings[file.path] = file.jsonc()
    for root, projects in find_projects(probe).items():
        shared, launcher = settings.get(join(root, "nx.json") or "", sdk.Node(None)), _launcher(root, manifests)
        for folder, project in projects.items():
            if folder != root or project.path.endswith("project.json"):
                yield _nx_project(root, folder, project, shared, launcher)
    turbo = {folder_of(path): node for path, node in settings.items() if name_of(path) != "nx.json"}
    for file in files:
        if file.name != "nx.json" and file.folder in turbo and "extends" not in turbo[file.folder]:
            yield from _turbo_projects(file, turbo, manifests)
