"""package.json."""

import posixpath
from collections.abc import Iterator

from codegenie import sdk
from codegenie.ecosystems import locks
from codegenie.ecosystems.npm import agreement, bun_lock, package_lock, pnpm_lock, yarn_lock
from codegenie.ecosystems.npm.installs import Install, Installs
from codegenie.ecosystems.npm.lock import SECTIONS, NodeLock
from codegenie.ecosystems.npm.specifiers import Specifier, resolve
from codegenie.ecosystems.npm.workspaces import FILE_NAMES, Workspaces
from codegenie.ecosystems.reading import Reading
from codegenie.sdk.paths import folder_of, join, name_of
from codegenie_schemas.slices.manifests import Dependency, LockDifference, Manifest, Scope


def _outputs(package: sdk.Node) -> list[str]:
    entries = [package[key].text for key in ("main", "module", "types")]
    entries += [package["bin"].text, *package["bin"].text_items().values()]
    exported = package["exports"]["."] if "." in package["exports"] else package["exports"]
    while exported.is_mapping:
        exported = next((exported[key] for key in ("import", "default", "require") if key in exported), sdk.Node(None))
    return sorted({posixpath.normpath(entry) for entry in [*entries, exported.text] if entry})


class _Package:
    def __init__(self, reading: Reading, file: sdk.SourceFile, packages: dict[str, sdk.Node], install: Install) -> None:
        self._reading, self._file, self._packages, self._install = reading, file, packages, install
        self._node = packages[file.folder]
        self._lockfiles = install.lockfiles
        if install.choice.manager == "pnpm":  # It can keep a lockfile for each member.
            self._lockfiles = self._lockfiles or reading.present(file.folder, "pnpm-lock.yaml")
        lock = reading.locks.get(self._lockfiles[0]) if self._lockfiles else None
        self._lock = lock if isinstance(lock, NodeLock) else NodeLock("npm", "npm")
        self._key = agreement.project_key(file.folder, self._lockfiles[0]) if self._lockfiles else ""

    def _redirected(self, key: str, text: str, specifier: Specifier) -> Specifier:
        """An override, or the lockfile, may show that a plain range leads into the repository."""
        override = resolve(key, self._install.overrides.get(key, ""), self._install.root)
        if override.source in ("workspace", "path"):
            return override._replace(constraint=specifier.constraint)
        link = self._lock.links.get((self._key, key))
        if link and self._lock.requested[self._key].get(key) == text:
            folder = join(self._file.folder, link)
            return specifier._replace(source="workspace", folder=folder if folder in self._packages else None)
        return specifier

    def _dependency(self, key: str, text: str, scope: Scope, line: int | None) -> Dependency:
        catalog = (text.removeprefix("catalog:") or "default") if text.startswith("catalog:") else None
        written = self._install.catalogs.get((catalog, key)) if catalog else text
        if written is None:
            self._reading.probe.warn("unresolved_reference", "The catalog has no such entry", self._file.path, line)
        specifier = resolve(key, written or "", self._install.root if catalog else self._file.folder)
        if specifier.source == "registry":
            specifier = self._redirected(key, text, specifier)
        target = self._packages.get(specifier.folder or "", sdk.Node(None))
        name = target["name"].text or specifier.name
        return Dependency(
            name=name,
            constraint=None if written is None else specifier.constraint,
            scope=scope,
            line=line,
            source=specifier.source,
            folder=specifier.folder,
            alias=key if specifier.is_alias or name != key else None,
            group=catalog and f"catalog:{catalog}",
        )

    def _dependencies(self) -> Iterator[Dependency]:
        for section in filter(SECTIONS.__contains__, self._node.keys()):
            for key, entry in self._reading.table(self._file, self._node[section]):
                if key.startswith("//"):  # The customary way to write a comment.
                    continue
                if isinstance(entry.value, str):
                    yield self._dependency(key, entry.value, SECTIONS[section], entry.line)
                else:
                    message = "Expected a version as text; dependency skipped"
                    self._reading.probe.warn("parse_error", message, self._file.path, entry.line)

    def manifest(self, own_names: set[str]) -> Manifest:
        node, install, dependencies = self._node, self._install, list(self._dependencies())

        def compare(_: locks.Lock) -> list[LockDifference]:
            own = own_names if install.is_workspace else ()
            return agreement.differences(node, dependencies, install, self._lock, self._key, own)

        volta = {"node": node["volta"]["node"].text} if node["volta"]["node"].text else {}
        return Manifest(
            path=self._file.path,
            ecosystem="npm",
            folder=self._file.folder,
            manager=install.choice.manager,
            manager_version=install.choice.version,
            manager_evidence=install.choice.evidence,
            name=node["name"].text,
            version=node["version"].text,
            description=node["description"].text,
            workspace=install.root if install.is_workspace else None,
            scripts=node["scripts"].text_items(),
            engines=volta | node["engines"].text_items(),
            outputs=_outputs(node),
            private=bool(node["private"].boolean),
            dependencies=dependencies,
            lock=locks.state(self._lockfiles, self._reading.locks, dependencies, compare),
        )


def read(reading: Reading) -> None:
    reading.read_locks(
        {
            "bun.lock": bun_lock.parse,
            "npm-shrinkwrap.json": package_lock.parse,
            "package-lock.json": package_lock.parse,
            "pnpm-lock.yaml": pnpm_lock.parse,
            "yarn.lock": yarn_lock.parse,
        }
    )
    for path in reading.probe.names:
        if name_of(path) == "bun.lockb" and not reading.present(folder_of(path), "bun.lock"):
            reading.probe.warn("unsupported_format", "Bun's binary lockfile is not read; bun.lock is", path)
    workspaces = Workspaces(reading.probe, reading.named(*FILE_NAMES))
    packages, installs = workspaces.packages, Installs(reading, workspaces)
    own_names = {name for package in packages.values() if (name := package["name"].text)}
    for file in reading.named("package.json"):
        if file.folder in packages:
            with reading.probe.reading(file):
                package = _Package(reading, file, packages, installs.of(file.folder))
                reading.manifests.append(package.manifest(own_names))
