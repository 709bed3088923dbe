"""Cargo.toml and Cargo.lock."""

from collections.abc import Iterator

from codegenie import sdk
from codegenie.ecosystems import locks
from codegenie.ecosystems.cargo.crates import Crates
from codegenie.ecosystems.lock_graph import Copy
from codegenie.ecosystems.reading import Reading
from codegenie.ecosystems.version_ranges import allows
from codegenie.sdk.toml_reader import parse_toml
from codegenie_schemas.slices.manifests import Dependency, LockDifference, Manifest, Source, Workspace


def _add_graph(lock: locks.Lock, packages: list[sdk.Node]) -> None:
    """An entry of `dependencies` is a name, with a version and then a source where it takes those to tell."""

    def key_of(package: sdk.Node) -> str:
        return f"{package['name'].text} {package['version'].text} ({package['source'].text})"

    keys: dict[str, list[str]] = {}
    for package in packages:
        name = package["name"].text or ""
        for spelling in (name, f"{name} {package['version'].text}"):
            keys.setdefault(spelling, []).append(key_of(package))
    for package in packages:
        name, version, source = (package[field].text or "" for field in ("name", "version", "source"))
        needs = [key for entry in package["dependencies"].texts() for key in keys.get(entry.partition(" (")[0], ())]
        if source:
            lock.graph.copies[key_of(package)] = Copy(name, version, needs, source)
        else:
            direct = lock.graph.direct.setdefault(name, {})
            for key in needs:
                direct.setdefault(key.partition(" ")[0], []).append(key)


def parse_lock(text: str) -> locks.Lock:
    root = parse_toml(text)
    lock = locks.Lock("cargo", "cargo", root["version"].text)
    for package in root["package"].elements():
        name, version = package["name"].text, package["version"].text
        if name and "source" not in package:
            lock.requested[name] = {entry.partition(" ")[0]: "" for entry in package["dependencies"].texts()}
        elif name and version:
            lock.packages.add((name, version))
    _add_graph(lock, root["package"].elements())
    return lock


class _Manifests:
    def __init__(self, reading: Reading, crates: Crates) -> None:
        self._reading, self._crates = reading, crates

    def _dependencies(self, file: sdk.SourceFile) -> Iterator[Dependency]:
        for key, name, entry, given, path, folder, scope, target in self._crates.requirements(file.folder):
            if not given:
                self._reading.probe.warn(
                    "unresolved_reference", "The workspace has no such dependency", file.path, entry.line
                )
            source: Source = "path" if path else "git" if "git" in given else "registry"
            yield Dependency(
                name=name,
                constraint=(given.text or given["version"].text or given["git"].text or "") if given else None,
                scope="optional" if entry["optional"].boolean and scope == "runtime" else scope,
                line=entry.line,
                source=source,
                folder=folder,
                alias=key if key != name else None,
                condition=target,
            )

    def manifest(self, file: sdk.SourceFile) -> Manifest:
        crates, workspace = self._crates.by_folder, self._crates.workspace_of.get(file.folder)
        crate, root = crates[file.folder], workspace or file.folder
        dependencies = list(self._dependencies(file))

        def field(key: str) -> str | None:
            own = crate["package"][key]
            is_inherited = own["workspace"].boolean or "package" not in crate
            return crates[root]["workspace"]["package"][key].text if is_inherited else own.text

        def compare(lock: locks.Lock) -> list[LockDifference]:
            recorded = lock.requested.get(field("name") or "", {})
            remote = [dependency for dependency in dependencies if dependency.name not in lock.requested]
            added = {
                dependency.name: dependency.constraint or ""
                for dependency in dependencies
                if dependency.name not in recorded
            }
            unmet = locks.unmet(remote, lock, lambda constraint, version: allows(constraint, version, "cargo"))
            return [*locks.changed(added, {}), *locks.dropped(dependencies, recorded), *unmet]

        rust = field("rust-version")
        return Manifest(
            path=file.path,
            ecosystem="cargo",
            folder=file.folder,
            manager="cargo",
            name=field("name"),
            version=field("version"),
            description=field("description"),
            workspace=workspace,
            engines={"rust": rust} if rust else {},
            outputs=[name for binary in crate["bin"].elements() if (name := binary["name"].text)],
            private=field("publish") == "false",
            dependencies=dependencies,
            lock=locks.state(self._reading.present(root, "Cargo.lock"), self._reading.locks, dependencies, compare),
        )


def read(reading: Reading) -> None:
    reading.read_locks({"Cargo.lock": parse_lock})
    crates = Crates(reading.probe, reading.named("Cargo.toml"))
    for root, folders in crates.members.items():
        if folders:
            path = reading.present(root, "Cargo.toml")[0]
            reading.workspaces.append(Workspace(path=path, tool="cargo", ecosystem="cargo", members=folders))
    files = [file for file in reading.named("Cargo.toml") if file.folder in crates.by_folder]
    reading.manifests += reading.parse_each(files, _Manifests(reading, crates).manifest).values()
