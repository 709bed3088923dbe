"""Which folder each package is installed from, by which manager, and with which settings."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from codegenie.ecosystems.npm.workspaces import Workspaces
from codegenie.ecosystems.reading import Reading
from codegenie.ecosystems.workspace_globs import members
from codegenie.sdk.paths import ancestors, join, name_of
from codegenie_schemas.slices.manifests import Manager, Workspace

# Where there are several, the first wins: a stray package-lock.json is the usual accident.
_LOCKFILES: dict[str, Manager] = {
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn-classic",
    "npm-shrinkwrap.json": "npm",
    "package-lock.json": "npm",
}
_SETTINGS: dict[str, Manager] = {
    "pnpm-workspace.yaml": "pnpm",
    ".yarnrc.yml": "yarn-berry",
    ".yarnrc": "yarn-classic",
    "bunfig.toml": "bun",
}
_NAMES: dict[str, Manager] = {"npm": "npm", "pnpm": "pnpm", "bun": "bun", "yarn": "yarn-berry"}


class Choice(NamedTuple):
    manager: Manager
    evidence: str | None = None
    version: str | None = None


@dataclass
class Install:
    """A workspace, or a package that stands alone."""

    root: str
    choice: Choice
    lockfiles: list[str]
    is_workspace: bool = False
    catalogs: dict[tuple[str, str], str] = field(default_factory=dict)
    overrides: dict[str, str] = field(default_factory=dict)  # For every use of a package.
    overridden: set[str] = field(default_factory=set)  # For some use of it.


def _family(manager: Manager) -> str:
    return manager.partition("-")[0]


class Installs:
    def __init__(self, reading: Reading, workspaces: Workspaces) -> None:
        self._reading, self._workspaces = reading, workspaces
        self._roots: dict[str, str] = {}
        self._installs: dict[str, Install] = {}
        self._find_workspaces()

    def of(self, folder: str) -> Install:
        root, seen = folder, {folder}
        while (outer := self._roots.get(root, root)) not in seen:  # Yarn's workspaces nest.
            seen.add(root := outer)
        if root not in self._installs:
            self._installs[root] = self._install(root)
        return self._installs[root]

    def _find_workspaces(self) -> None:
        found = [
            (root, name, members(root, globs, self._workspaces.packages))
            for root, (name, globs) in self._workspaces.definitions.items()
        ]
        for root, name, folders in found:
            self._roots.update(dict.fromkeys(folders, root))
            if name == "pnpm-workspace.yaml":
                self._roots[root] = root
        for root, name, folders in found:
            install = self.of(root)
            install.is_workspace = True
            by_manager = name == "package.json"
            self._reading.workspaces.append(
                Workspace(
                    path=self._reading.present(root, name)[0],
                    tool=_family(install.choice.manager) if by_manager else re.split("[-.]", name)[0],
                    ecosystem="npm",
                    members=folders,
                    links_by_version=self._workspaces.links_by_version(root),
                )
            )

    def _declared(self, folder: str) -> Choice | None:
        name, version = self._workspaces.declared_manager(folder)
        if name not in _NAMES:
            return None
        is_classic = name == "yarn" and re.match(r"[\^~]?[01](\.|$)", version)
        path = join(folder, "package.json")
        return Choice("yarn-classic" if is_classic else _NAMES[name], path, version.partition("+")[0] or None)

    def _implied(self, root: str, lockfiles: list[str]) -> Choice | None:
        settings = self._reading.present(root, *_SETTINGS)
        if not lockfiles:
            return Choice(_SETTINGS[name_of(settings[0])], settings[0]) if settings else None
        path = lockfiles[0]
        manager = _LOCKFILES[name_of(path)]
        if len({_LOCKFILES[name_of(lockfile)] for lockfile in lockfiles}) > 1:
            message = "The folder has lockfiles of several package managers and no `packageManager`; this one was taken"
            self._reading.probe.warn("several_lockfiles", message, path)
        lock = self._reading.locks.get(path)
        if manager == "yarn-classic" and self._workspaces.has(root, ".yarnrc.yml") and not (lock and lock.packages):
            return Choice("yarn-berry", path)
        return Choice(lock.manager if lock else manager, path)

    def _install(self, root: str) -> Install:
        lockfiles = self._reading.present(root, *_LOCKFILES)
        inherited = next(filter(None, map(self._declared, ancestors(root))), None)  # As Corepack looks upward.
        choice = self._declared(root) or self._implied(root, lockfiles) or inherited or Choice("npm")
        own = [path for path in lockfiles if _family(_LOCKFILES[name_of(path)]) == _family(choice.manager)]
        install = Install(root, choice, own)
        package, yarn, pnpm = (
            self._workspaces.file(root, name) for name in ("package.json", ".yarnrc.yml", "pnpm-workspace.yaml")
        )
        for holder in (package, package["workspaces"], yarn, pnpm):
            for catalog, entries in [("default", holder["catalog"]), *holder["catalogs"].items()]:
                install.catalogs.update({(catalog, name): text for name, text in entries.text_items().items()})
        if choice.manager != "npm":  # npm refuses to override a direct dependency.
            install.overrides = self._workspaces.overrides(root)
            install.overridden = {_overridden_name(selector) for selector in install.overrides}
        return install


def _overridden_name(selector: str) -> str:
    """The package that `a>b@1`, `**/b` or `@scope/a/b` selects."""
    last = re.split(r"(?<![@| ])>(?=[@a-zA-Z])", selector)[-1]
    segments = re.sub(r"(?<=[^/])@[^/]*", "", last).split("/")
    return "/".join(segments[-2:]) if len(segments) > 1 and segments[-2].startswith("@") else segments[-1]
