"""Reports each manifest and lockfile, whether they agree, and the native modules among their packages."""

from codegenie import sdk
from codegenie_schemas.slices.manifests import LockedPackage, Lockfile, ManifestFacts
from probes.repo_map.manifests import cargo, composer, dotnet, go, maven, ruby, swift
from probes.repo_map.manifests.gradle import projects as gradle
from probes.repo_map.manifests.locks import Lock
from probes.repo_map.manifests.native import native_modules
from probes.repo_map.manifests.npm import package_json
from probes.repo_map.manifests.python import projects as python
from probes.repo_map.manifests.reading import Reading

_ECOSYSTEMS = (package_json, python, go, cargo, maven, gradle, dotnet, ruby, composer, swift)


def _lockfile(path: str, lock: Lock) -> Lockfile:
    return Lockfile(
        path=path,
        ecosystem=lock.ecosystem,
        manager=lock.manager,
        format_version=lock.format_version,
        packages=[LockedPackage(name=name, version=version) for name, version in sorted(lock.packages)],
    )


def gather(probe: sdk.Probe) -> ManifestFacts | sdk.Skip:
    reading = Reading(probe)
    for ecosystem in _ECOSYSTEMS:
        ecosystem.read(reading)
    if not (reading.manifests or reading.locks or reading.workspaces):
        return sdk.Skip()
    addon_folders = {sdk.folder_of(path) for path in probe.names if sdk.name_of(path) == "binding.gyp"}
    return ManifestFacts(
        manifests=sorted(reading.manifests, key=lambda manifest: manifest.path),
        lockfiles=[_lockfile(path, lock) for path, lock in sorted(reading.locks.items())],
        workspaces=sorted(reading.workspaces, key=lambda workspace: workspace.path),
        native_modules=native_modules(reading.manifests, reading.locks, addon_folders),
    )


if __name__ == "__main__":
    sdk.run(gather)
