"""MSBuild projects, with the props files above them; packages.config; and packages.lock.json."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codegenie import sdk
from codegenie.ecosystems import locks
from codegenie.ecosystems.lock_graph import Copy
from codegenie.ecosystems.properties import expand
from codegenie.ecosystems.reading import Reading, mapping
from codegenie.sdk.json_reader import parse_json
from codegenie.sdk.paths import ROOT, ancestors, folder_of, join
from codegenie_schemas.slices.manifests import Dependency, LockDifference, LockNotApplicable, Manifest

_REFERENCE = re.compile(r"\$\(([^()]*)\)?")
_FILE_ABOVE = re.compile(r"GetPathOfFileAbove\(\s*'?([\w.]+)|GetDirectoryNameOfFileAbove\(.*,\s*'?([\w.]+)")
_OF_THE_TOOLSET = re.compile(r"(?i)\$\((?:MSBuild(?!ThisFile|Project)|VS|VC|NuGet|Pkg|FSharp)|\bpackages[\\/]")
_UNSET = re.compile(r"\s*'\$\((\w+)\)'\s*==\s*''\s*")


def parse_lock(text: str) -> locks.Lock:
    root = mapping(parse_json(text))
    lock = locks.Lock("nuget", "dotnet", root["version"].text)
    requested = lock.requested.setdefault(ROOT, {})
    for target, packages in root["dependencies"].items():
        framework = target.partition("/")[0]  # One with a runtime after it adds to that framework's packages.
        for name, package in packages.items():
            if version := package["resolved"].text:
                lock.packages.add((name, version))
                needs = [
                    f"{at} {needed.lower()}"
                    for needed, _ in package["dependencies"].items()
                    for at in (target, framework)
                ]
                lock.graph.copies[f"{target} {name.lower()}"] = Copy(
                    name, version, needs, package["contentHash"].text or ""
                )
            if package["type"].text == "Direct":
                requested[name.lower()] = package["requested"].text or ""
    return lock


def _range(text: str) -> str:
    """In one spelling: NuGet records `1.2` as `[1.2.0, )`."""
    text = re.sub(r"(?:\.0)+(?![\d.])", "", text.replace(" ", "").lower())
    return f"[{text},)" if text[:1] not in "[(" else text if "," in text else f"[{text[1:-1]},{text[1:-1]}]"


def _metadata(item: sdk.Element, name: str) -> str | None:
    written = [*item.attributes.items(), *((child.name, child.text) for child in item.children)]
    return next((value for key, value in written if key.lower() == name.lower()), None)


class _Item(NamedTuple):
    path: str
    element: sdk.Element
    condition: str | None

    def is_a(self, kind: str) -> bool:
        return self.element.name.lower() == kind.lower()


class _Project:
    """Evaluates properties, then items. A condition is recorded, not judged."""

    def __init__(self, reading: Reading, parsed: dict[str, sdk.Element | None], file: sdk.SourceFile) -> None:
        self._reading, self._parsed, self._file = reading, parsed, file
        self._root = parsed[file.path] = file.xml()
        self._stem = file.name.rpartition(".")[0]
        self._properties = {
            "msbuildprojectname": self._stem,
            "msbuildthisfiledirectory": "",
            "msbuildprojectdirectory": ".",
        }
        self._items: list[_Item] = []
        self._imported: set[str] = set()
        self._import(self._above(file.path, "Directory.Build.props"))
        self._import(self._above(file.path, "Directory.Packages.props"))
        self._import(file.path)
        self._import(self._above(file.path, "Directory.Build.targets"))

    def _above(self, path: str, name: str) -> str | None:
        return next(
            (
                found
                for folder in ancestors(path)
                for found in self._reading.matching_any_case(join(folder, name) or "")
            ),
            None,
        )

    def _expand(self, text: str | None) -> str | None:
        return expand(text, _REFERENCE, lambda name: self._properties.get(name.lower()))

    def _path(self, by: str, written: str) -> str | None:
        relative = self._expand(written)
        return join(folder_of(by), relative.replace("\\", "/")) if relative else None

    def _import(self, path: str | None) -> None:
        if not path or path in self._imported or path not in self._reading.probe.by_path:
            return
        self._imported.add(path)
        if path not in self._parsed:
            self._parsed[path] = self._reading.parse_each([self._reading.probe.by_path[path]], sdk.SourceFile.xml).get(
                path
            )
        if root := self._parsed[path]:
            self._evaluate(path, root, None)

    def _evaluate(self, path: str, parent: sdk.Element, outer: str | None) -> None:
        for element in parent.children:
            condition = element.attributes.get("Condition", "").strip() or outer
            if parent.name == "PropertyGroup":
                self._set(element, condition)
            elif parent.name == "ItemGroup":
                self._items.append(_Item(path, element, condition))
            elif element.name == "Import":
                self._follow(path, element, condition)
            elif element.name in ("PropertyGroup", "ItemGroup", "ImportGroup", "Choose", "When", "Otherwise"):
                self._evaluate(path, element, condition)
            elif element.name == "Target":
                for item in (_Item(path, inner, None) for inner in element.descendants()):
                    if (item.is_a("PackageReference") or item.is_a("ProjectReference")) and _metadata(
                        item.element, "Include"
                    ):
                        self._reading.warn_unknown("A reference that a target adds", path, item.element.line)

    def _follow(self, path: str, element: sdk.Element, condition: str | None) -> None:
        written = element.attributes.get("Project", "")
        if above := _FILE_ABOVE.search(written):
            self._import(self._above(folder_of(path), above[1] or above[2]))
        elif found := self._reading.matching_any_case(self._path(path, written) or ""):
            for imported in found:
                self._import(imported)
        elif not (condition or "*" in written or "Sdk" in element.attributes or _OF_THE_TOOLSET.search(written)):
            self._reading.warn_unknown("What this import adds", path, element.line)

    def _set(self, element: sdk.Element, condition: str | None) -> None:
        name = element.name.lower()
        if condition is None or (name not in self._properties and _UNSET.fullmatch(condition)):
            self._properties[name] = self._expand(element.text) or element.text

    def _property(self, *names: str) -> str | None:
        return next(filter(None, (self._expand(self._properties.get(name.lower())) for name in names)), None)

    def _named(self, kind: str, verb: str) -> Iterator[tuple[str, _Item]]:
        for item in self._items:
            if item.is_a(kind) and (written := _metadata(item.element, verb)):
                names = self._expand(written)
                if names is None or "@(" in names:
                    self._reading.warn_unknown("A reference's name", item.path, item.element.line)
                else:
                    yield from ((name.strip(), item) for name in names.split(";") if name.strip())

    def _dependency(self, name: str, version: str | None, item: _Item, folder: str | None = None) -> Dependency:
        is_private = (_metadata(item.element, "PrivateAssets") or "").lower() == "all"
        return Dependency(
            name=name,
            constraint=version,
            scope="build" if is_private or item.is_a("GlobalPackageReference") else "runtime",
            line=item.element.line,
            source="path" if item.is_a("ProjectReference") else "registry",
            folder=folder,
            condition=item.condition,
            declared_in=None if item.path == self._file.path else item.path,
        )

    def _dependencies(self) -> Iterator[Dependency]:
        def versions(kind: str, *verbs: str) -> dict[tuple[str, str | None], str | None]:
            entries = (entry for verb in verbs for entry in self._named(kind, verb))
            return {(name.lower(), item.condition): _metadata(item.element, "Version") for name, item in entries}

        central, updated = versions("PackageVersion", "Include", "Update"), versions("PackageReference", "Update")
        removed = {name.lower() for name, item in self._named("PackageReference", "Remove") if not item.condition}
        for name, item in [
            *self._named("PackageReference", "Include"),
            *self._named("GlobalPackageReference", "Include"),
        ]:
            if (key := name.lower()) not in removed:
                own = (
                    _metadata(item.element, "VersionOverride")
                    or updated.get((key, None))
                    or _metadata(item.element, "Version")
                )
                written = own or central.get((key, item.condition)) or central.get((key, None))
                yield self._dependency(name, self._expand(written), item)
        for _, item in self._named("ProjectReference", "Include"):
            for written in (_metadata(item.element, "Include") or "").split(";"):
                base = item.path if "msbuildthisfiledirectory" in written.lower() else self._file.path
                target = self._path(base, written.strip())
                name = re.split(r"[\\/)]", written.strip())[-1].rpartition(".")[0]
                if name:
                    yield self._dependency(name, "", item, folder_of(target) if target else None)

    def _outputs(self, frameworks: str | None) -> list[str]:
        assembly = self._property("AssemblyName") or self._stem
        if frameworks:
            return [
                f"bin/Debug/{framework.strip()}/{assembly}.dll"
                for framework in frameworks.split(";")
                if framework.strip()
            ]
        return []

    def manifest(self) -> Manifest:
        file, dependencies = self._file, list(dict.fromkeys(self._dependencies()))
        frameworks = self._property("TargetFramework", "TargetFrameworks")
        runtime = frameworks or self._property("TargetFrameworkVersion")
        sdks = [
            self._root.attributes.get("Sdk"),
            *(element.attributes.get("Name") for element in self._root.find_all("Sdk")),
        ]

        def compare(lock: locks.Lock) -> Iterator[LockDifference]:
            for dependency in dependencies:
                recorded = lock.requested[ROOT].get(dependency.name.lower())
                is_edited = recorded and dependency.constraint and _range(recorded) != _range(dependency.constraint)
                if dependency.source == "registry" and not dependency.condition and (recorded is None or is_edited):
                    yield LockDifference(name=dependency.name, declared=dependency.constraint or "", locked=recorded)

        lockfiles = self._reading.present(file.folder, "packages.lock.json")
        expects_lock = lockfiles or (self._property("RestorePackagesWithLockFile") or "").lower() == "true"
        return Manifest(
            path=file.path,
            ecosystem="nuget",
            folder=file.folder,
            manager="dotnet",
            name=self._property("PackageId", "AssemblyName") or self._stem,
            version=self._property("PackageVersion", "Version", "VersionPrefix"),
            engines={"dotnet": runtime} if runtime else {},
            plugins=[name.partition("/")[0] for name in sdks if name],
            outputs=self._outputs(frameworks),
            dependencies=dependencies,
            lock=locks.state(lockfiles, self._reading.locks, dependencies, compare)
            if expects_lock
            else LockNotApplicable(),
        )


def _read_packages_config(file: sdk.SourceFile) -> Manifest:
    dependencies = [
        Dependency(
            name=package.attributes["id"],
            constraint=package.attributes.get("version"),
            scope="dev" if package.attributes.get("developmentDependency") == "true" else "runtime",
            line=package.line,
        )
        for package in file.xml().find_all("package")
        if "id" in package.attributes
    ]
    return Manifest(path=file.path, ecosystem="nuget", folder=file.folder, manager="dotnet", dependencies=dependencies)


def read(reading: Reading) -> None:
    reading.read_locks({"packages.lock.json": parse_lock})
    parsed: dict[str, sdk.Element | None] = {}
    projects = reading.ending(".csproj", ".fsproj", ".vbproj")
    reading.manifests += reading.parse_each(projects, lambda file: _Project(reading, parsed, file).manifest()).values()
    reading.manifests += reading.parse_each(
        reading.probe.matching("**/packages.config"), _read_packages_config
    ).values()
