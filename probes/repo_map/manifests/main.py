"""Reports each manifest and lockfile, whether they agree, and the native modules among their packages."""

from codegenie import sdk
from codegenie.ecosystems.cargo import manifests as cargo
from codegenie.ecosystems.composer import manifests as composer
from codegenie.ecosystems.gem import manifests as ruby
from codegenie.ecosystems.go import manifests as go
from codegenie.ecosystems.gradle import projects as gradle
from codegenie.ecosystems.lock_roots import lock_roots
from codegenie.ecosystems.locks import Lock
from codegenie.ecosystems.maven import manifests as maven
from codegenie.ecosystems.native import native_modules
from codegenie.ecosystems.npm import nx, package_json
from codegenie.ecosystems.nuget import manifests as dotnet
from codegenie.ecosystems.pypi import projects as python
from codegenie.ecosystems.reading import Reading
from codegenie.ecosystems.swift import manifests as swift
from codegenie.sdk.paths import folder_of, name_of
from codegenie_schemas.slices.manifests import LockedPackage, Lockfile, Manifest, ManifestFacts

_ECOSYSTEMS = (package_json, nx, python, go, cargo, maven, gradle, dotnet, ruby, composer, swift)


def _lockfile(path: str, lock: Lock, manifests: list[Manifest]) -> Lockfile:
    return Lockfile(
        path=path,
        ecosystem=lock.ecosystem,
        manager=lock.manager,
        format_version=lock.format_version,
        packages=[LockedPackage(name=name, version=version) for name, version in sorted(lock.packages)],
        graph=lock.graph.nodes() or None,
        roots=lock_roots(lock.graph, path, manifests),
    )


def gather(probe: sdk.Probe) -> ManifestFacts | sdk.Skip:
    reading = Reading(probe)
    for ecosystem in _ECOSYSTEMS:
        ecosystem.read(reading)
    for file in reading.named("build.sbt"):
        probe.warn("unsupported_format", "sbt's dependencies are not read", file.path)
    probe.warn_of_letter_case(*reading.names_asked_for)
    if not (reading.manifests or reading.locks or reading.workspaces):
        return sdk.Skip()
    addon_folders = {folder_of(path) for path in probe.names if name_of(path) == "binding.gyp"}
    return ManifestFacts(
        manifests=sorted(reading.manifests, key=lambda manifest: manifest.path),
        lockfiles=[_lockfile(path, lock, reading.manifests) for path, lock in sorted(reading.locks.items())],
        workspaces=sorted(reading.workspaces, key=lambda workspace: workspace.path),
        native_modules=native_modules(reading.manifests, reading.locks, addon_folders),
    )


if __name__ == "__main__":
    sdk.run(gather)
