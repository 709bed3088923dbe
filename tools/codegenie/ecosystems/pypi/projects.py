"""Joins each Python manifest with its workspace, manager and lockfile."""

from collections.abc import Mapping
from functools import partial

from codegenie import sdk
from codegenie.ecosystems import locks
from codegenie.ecosystems.pypi import lockfiles, requirement, requirements_file, setuptools_files, toml_manifests
from codegenie.ecosystems.pypi.draft import Draft
from codegenie.ecosystems.pypi.requirement import normalized, source_of
from codegenie.ecosystems.reading import Reading
from codegenie.ecosystems.workspace_globs import members
from codegenie.sdk.paths import join, name_of
from codegenie_schemas.slices.manifests import (
    Dependency,
    LockDifference,
    LockNotApplicable,
    LockState,
    Manager,
    Manifest,
    Workspace,
)

_LOCKFILES: dict[Manager, str] = {"uv": "uv.lock", "poetry": "poetry.lock", "pdm": "pdm.lock", "pipenv": "Pipfile.lock"}
_SETTINGS: dict[Manager, str] = {"pipenv": "Pipfile", "uv": "uv.toml", "hatch": "hatch.toml"}


def _may_be_absent(dependency: Dependency, lock: locks.Lock) -> bool:
    """What is for another platform, or in a group that PDM was not asked to lock."""
    if dependency.name in lock.versions:
        return bool(dependency.condition) and lock.manager == "pipenv"
    return bool(dependency.condition or (dependency.group and lock.manager == "pdm"))


def _against_compiled(dependencies: list[Dependency], compiled: Draft) -> LockState:
    """requirements.txt is the lockfile of the requirements.in beside it."""
    pins = {(dependency.name, (dependency.constraint or "").removeprefix("==")) for dependency in compiled.dependencies}
    expected = [dependency for dependency in dependencies if not dependency.condition]
    return locks.verdict(
        compiled.path, locks.unmet(expected, locks.Lock("pypi", "pip", packages=pins), lockfiles.allows)
    )


class _Projects:
    def __init__(self, reading: Reading) -> None:
        self._reading, probe = reading, reading.probe
        self._pyprojects = reading.by_folder("pyproject.toml", sdk.SourceFile.toml)
        self._roots: dict[str, str] = {}
        self._find_workspaces()
        requirements = [file for file in probe.files if requirements_file.is_requirements_file(file.path)]
        parsed = [file for file in reading.named("pyproject.toml") if file.folder in self._pyprojects]
        found: list[Mapping[str, Draft | None]] = [
            reading.parse_each(parsed, self._read_pyproject),
            reading.parse_each(reading.named("setup.cfg"), partial(setuptools_files.read_cfg, probe)),
            reading.parse_each(reading.named("setup.py"), partial(setuptools_files.read_py, probe)),
            reading.parse_each(reading.named("Pipfile"), partial(toml_manifests.read_pipfile, probe)),
            reading.parse_each(requirements, partial(requirements_file.read, probe)),
        ]
        self.drafts: dict[str, Draft] = {path: draft for of_kind in found for path, draft in of_kind.items() if draft}
        self._names = {draft.folder: normalized(draft.name) for draft in reversed(self.drafts.values()) if draft.name}

    def _read_pyproject(self, file: sdk.SourceFile) -> Draft | None:
        return toml_manifests.read_pyproject(self._reading.probe, file, self._pyprojects[file.folder])

    def _find_workspaces(self) -> None:
        for root, pyproject in self._pyprojects.items():
            if table := pyproject["tool"]["uv"]["workspace"]:
                patterns = [*table["members"].texts(), *("!" + pattern for pattern in table["exclude"].texts())]
                folders = members(root, patterns, self._pyprojects)
                self._roots.update(dict.fromkeys([root, *folders], root))
                path = self._reading.present(root, "pyproject.toml")[0]
                self._reading.workspaces.append(Workspace(path=path, tool="uv", ecosystem="pypi", members=folders))

    def _uv(self, folder: str) -> sdk.Node:
        return self._pyprojects.get(folder, sdk.Node(None))["tool"]["uv"]

    def _manager(self, draft: Draft, root: str) -> tuple[Manager, str | None]:
        if draft.manager == "pipenv":
            return "pipenv", draft.path
        pyproject = self.drafts.get(join(root, "pyproject.toml") or "")
        declared = [(pyproject.manager, pyproject.path)] if pyproject and pyproject.manager else []
        locked, configured = (
            [(manager, path) for manager, name in names.items() for path in self._reading.present(root, name)]
            for names in (_LOCKFILES, _SETTINGS)
        )
        locked.sort(key=lambda candidate: not declared or candidate[0] != declared[0][0])
        return next(iter(locked + configured + declared), ("pip", None))

    def _dependencies(self, draft: Draft, root: str) -> list[Dependency]:
        sources = {
            normalized(name): source_of(entry.one_or_many()[0], folder)
            for folder in (root, draft.folder)
            for name, entry in self._uv(folder)["sources"].items()
            if entry.one_or_many() and name_of(draft.path) == "pyproject.toml"
        }
        dependencies = []
        for dependency in draft.dependencies:
            source, folder = sources.get(dependency.name, (dependency.source, dependency.folder))
            name = self._names.get(folder or "") or dependency.name or normalized(name_of(folder or ""))
            # `-e .` and `project[extra]` name the project itself.
            if folder != draft.folder and name != self._names.get(draft.folder):
                dependencies.append(dependency.model_copy(update={"name": name, "source": source, "folder": folder}))
        return dependencies

    def _lock(self, draft: Draft, root: str, manager: Manager, dependencies: list[Dependency]) -> LockState:
        if draft.path.endswith(".in") and (compiled := self.drafts.get(draft.path.removesuffix(".in") + ".txt")):
            return _against_compiled(dependencies, compiled)
        locked_file = "Pipfile" if manager == "pipenv" else "pyproject.toml"
        if manager not in _LOCKFILES or name_of(draft.path) != locked_file:
            return LockNotApplicable()
        lockable = [
            dependency
            for dependency in dependencies
            if dependency.scope != "build" and not (dependency.group or "").startswith("hatch:")
        ]
        overrides = [
            requirement.parse(text, root, "runtime", None) for text in self._uv(root)["override-dependencies"].texts()
        ]
        own_name = normalized(draft.name or "")
        dynamic = self._pyprojects.get(draft.folder, sdk.Node(None))["project"]["dynamic"].texts()
        is_dynamic = "dependencies" in dynamic or "optional-dependencies" in dynamic

        def compare(lock: locks.Lock) -> list[LockDifference]:
            exempt = {override.name for override in overrides if override} | lock.requested.keys()
            expected = [
                dependency
                for dependency in lockable
                if dependency.name not in exempt and not _may_be_absent(dependency, lock)
            ]
            recorded = {name: text for name, text in lock.requested.get(own_name, {}).items() if name != own_name}
            return locks.unmet(expected, lock, lockfiles.allows) + (
                [] if is_dynamic else locks.dropped(dependencies, recorded)
            )

        return locks.state(self._reading.present(root, _LOCKFILES[manager]), self._reading.locks, lockable, compare)

    def manifest(self, draft: Draft) -> Manifest:
        root = self._roots.get(draft.folder, draft.folder)
        manager, evidence = self._manager(draft, root)
        dependencies = self._dependencies(draft, root)
        return Manifest(
            path=draft.path,
            ecosystem="pypi",
            folder=draft.folder,
            manager=manager,
            manager_version=draft.manager_version,
            manager_evidence=evidence,
            name=normalized(draft.name) if draft.name else None,
            version=draft.version,
            description=draft.description,
            workspace=self._roots.get(draft.folder),
            scripts=draft.scripts,
            engines={"python": draft.python} if draft.python else {},
            plugins=draft.plugins,
            dependencies=dependencies,
            lock=self._lock(draft, root, manager, dependencies),
        )


def read(reading: Reading) -> None:
    reading.read_locks(lockfiles.PARSERS)
    projects = _Projects(reading)
    for path, draft in projects.drafts.items():
        with reading.probe.reading(reading.probe.by_path[path]):
            reading.manifests.append(projects.manifest(draft))
