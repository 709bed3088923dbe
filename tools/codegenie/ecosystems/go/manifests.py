"""go.mod and go.work. go.sum serves only to judge agreement: it also holds versions that are not used."""

from codegenie import sdk
from codegenie.ecosystems import locks
from codegenie.ecosystems.go import go_mod
from codegenie.ecosystems.go.go_mod import ModFile, Replacement
from codegenie.ecosystems.reading import Reading
from codegenie.sdk.limits import LOCKFILE_BYTES
from codegenie.sdk.paths import ROOT
from codegenie_schemas.slices.manifests import Dependency, LockDifference, LockState, Manifest, Workspace


def _parse_sums(text: str) -> locks.Lock:
    sums = locks.Lock("go", "go")
    for line, raw in enumerate(text.split("\n"), start=1):
        match raw.split():
            case [module, version, _]:
                sums.packages.add((module, version.removesuffix("/go.mod")))
            case [_, *_]:
                raise sdk.InputError("Expected a module, its version and its hash", line)
    return sums


class _Modules:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self.modules = reading.by_folder("go.mod", go_mod.read)
        self._works = reading.by_folder("go.work", go_mod.read)
        self._sums = reading.parse_each(reading.named("go.sum"), lambda file: file.parse(_parse_sums, LOCKFILE_BYTES))
        self._roots: dict[str, str] = {}
        self._members: dict[tuple[str | None, str | None], str] = {}
        for root in sorted(self._works, key=lambda folder: (folder != ROOT, folder)):
            folders = sorted(self.modules.keys() & self._works[root].uses)
            self._roots.update(dict.fromkeys(folders, root))
            self._members.update({(root, self.modules[folder].module): folder for folder in folders})
            path, others = reading.present(root, "go.work")[0], [folder for folder in folders if folder != root]
            reading.workspaces.append(Workspace(path=path, tool="go.work", ecosystem="go", members=others))

    def _lock(self, folder: str, dependencies: list[Dependency], fetched: list[tuple[str, str]]) -> LockState:
        def compare(sums: locks.Lock) -> list[LockDifference]:
            return [
                LockDifference(name=name, declared=version, locked=", ".join(sums.versions.get(name, [])) or None)
                for name, version in fetched
                if (name, version) not in sums.packages
            ]

        remote = [dependency for dependency in dependencies if dependency.source == "registry"]
        return locks.state(self._reading.present(folder, "go.sum"), self._sums, remote, compare)

    def manifest(self, file: sdk.SourceFile) -> Manifest:
        own, root = self.modules[file.folder], self._roots.get(file.folder)
        replacements = own.replacements | self._works.get(root or "", ModFile()).replacements
        dependencies, fetched = [], []
        for directive in own.requires:
            if len(directive.arguments) != 2:
                message = "Expected a module and its version; line skipped"
                self._reading.probe.warn("parse_error", message, file.path, directive.line)
                continue
            name, version = directive.arguments
            unchanged = Replacement(name, version, None)
            actual = replacements.get((name, version)) or replacements.get((name, "")) or unchanged
            member = self._members.get((root, name))
            if actual.module and actual.version and not member:
                fetched.append((actual.module, actual.version))
            dependencies.append(
                Dependency(
                    name=name,
                    constraint=version,
                    scope="runtime",
                    line=directive.line,
                    source="workspace" if member else "registry" if actual.module else "path",
                    folder=member or actual.folder,
                    condition=f"replaced by {actual.module} {actual.version}"
                    if actual.module and actual != unchanged
                    else None,
                    indirect=directive.comment.partition(";")[0].strip() == "indirect",
                )
            )
        if not own.module and own != ModFile():
            self._reading.probe.warn("parse_error", "The file has no `module` line", file.path)
        go, toolchain = own.settings.get("go"), own.settings.get("toolchain")
        return Manifest(
            path=file.path,
            ecosystem="go",
            folder=file.folder,
            manager="go",
            manager_version=toolchain.removeprefix("go") if toolchain and toolchain != "default" else None,
            name=own.module or None,
            workspace=root,
            engines={"go": go} if go else {},
            dependencies=dependencies,
            lock=self._lock(file.folder, dependencies, fetched),
        )


def read(reading: Reading) -> None:
    modules = _Modules(reading)
    files = [file for file in reading.named("go.mod") if file.folder in modules.modules]
    reading.manifests += reading.parse_each(files, modules.manifest).values()
