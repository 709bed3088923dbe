"""Cargo.toml and Cargo.lock."""

from collections.abc import Iterator

from codegenie import sdk
from codegenie.ecosystems import locks
from codegenie.ecosystems.lock_graph import Copy
from codegenie.ecosystems.reading import Reading
from codegenie.ecosystems.version_ranges import allows
from codegenie.ecosystems.workspace_globs import members
from codegenie.sdk.paths import ancestors, join
from codegenie.sdk.toml_reader import parse_toml
from codegenie_schemas.slices.manifests import Dependency, LockDifference, Manifest, Scope, Source, Workspace

_SECTIONS: dict[str, Scope] = {
    "dependencies": "runtime",
    "dev-dependencies": "dev",
    "dev_dependencies": "dev",
    "build-dependencies": "build",
    "build_dependencies": "build",
}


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


def _entries(crate: sdk.Node) -> Iterator[tuple[str, sdk.Node, Scope, str | None]]:
    for target, holder in [(None, crate), *crate["target"].items()]:
        for section, scope in _SECTIONS.items():
            for key, entry in holder[section].items():
                yield key, entry, scope, target


class _Crates:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self.crates = reading.by_folder("Cargo.toml", sdk.SourceFile.toml)
        self._roots: dict[str, str] = {}
        for root in sorted((root for root, crate in self.crates.items() if "workspace" in crate), key=len):
            folders = self._members(root)
            self._roots.update(dict.fromkeys([root, *folders], root))
            if folders:
                path = reading.present(root, "Cargo.toml")[0]
                reading.workspaces.append(Workspace(path=path, tool="cargo", ecosystem="cargo", members=folders))

    def _members(self, root: str) -> list[str]:
        """Those that are listed, and the crates below the root that they reach by path."""
        table = self.crates[root]["workspace"]
        excluded = {join(root, path) for path in table["exclude"].texts()}
        listed = {join(root, path) for path in table["members"].texts()}

        def is_member(folder: str) -> bool:
            is_excluded = folder not in listed and not excluded.isdisjoint([folder, *ancestors(folder)])
            return folder in self.crates and "workspace" not in self.crates[folder] and not is_excluded

        found = [root, *filter(is_member, members(root, table["members"].texts(), self.crates))]
        seen = set(found)
        for folder in found:
            for key, entry, _, _ in _entries(self.crates[folder]):
                path, base = (
                    (table["dependencies"][key]["path"], root) if "workspace" in entry else (entry["path"], folder)
                )
                target = join(base, path.text) if path.text else None
                if target and target not in seen and root in ancestors(target) and is_member(target):
                    seen.add(target)
                    found.append(target)
        return sorted(found[1:])

    def _dependencies(self, file: sdk.SourceFile, root: str) -> Iterator[Dependency]:
        for key, entry, scope, target in _entries(self.crates[file.folder]):
            is_inherited = entry["workspace"].boolean
            given = self.crates[root]["workspace"]["dependencies"][key] if is_inherited else entry
            if not given:
                self._reading.probe.warn(
                    "unresolved_reference", "The workspace has no such dependency", file.path, entry.line
                )
            name = given["package"].text or key
            path, base = given["path"].text, root if is_inherited else file.folder
            if not path and "git" not in given:
                path, base = self.crates[root]["patch"]["crates-io"][name]["path"].text, root
            source: Source = "path" if path else "git" if "git" in given else "registry"
            yield Dependency(
                name=name,
                constraint=(given.text or given["version"].text or given["git"].text or "") if given else None,
                scope="optional" if entry["optional"].boolean and scope == "runtime" else scope,
                line=entry.line,
                source=source,
                folder=join(base, path) if path else None,
                alias=key if key != name else None,
                condition=target,
            )

    def manifest(self, file: sdk.SourceFile) -> Manifest:
        crate, root = self.crates[file.folder], self._roots.get(file.folder, file.folder)
        dependencies = list(self._dependencies(file, root))

        def field(key: str) -> str | None:
            own = crate["package"][key]
            is_inherited = own["workspace"].boolean or "package" not in crate
            return self.crates[root]["workspace"]["package"][key].text if is_inherited else own.text

        def compare(lock: locks.Lock) -> list[LockDifference]:
            recorded = lock.requested.get(field("name") or "", {})
            remote = [each for each in dependencies if each.name not in lock.requested]
            added = {each.name: each.constraint or "" for each in dependencies if each.name not in recorded}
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
            workspace=self._roots.get(file.folder),
            engines={"rust": rust} if rust else {},
            outputs=[name for binary in crate["bin"].elements() if (name := binary["name"].text)],
            private=field("publish") == "false",
            dependencies=dependencies,
            lock=locks.state(self._reading.present(root, "Cargo.lock"), self._reading.locks, dependencies, compare),
        )


def read(reading: Reading) -> None:
    reading.read_locks({"Cargo.lock": parse_lock})
    crates = _Crates(reading)
    files = [file for file in reading.named("Cargo.toml") if file.folder in crates.crates]
    reading.manifests += reading.parse_each(files, crates.manifest).values()
