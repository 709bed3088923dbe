"""Compares a package.json with its lockfile."""

import posixpath
from collections.abc import Container, Iterator

from codegenie import sdk
from codegenie.ecosystems.locks import unmet
from codegenie.ecosystems.npm.installs import Install
from codegenie.ecosystems.npm.lock import SECTIONS, NodeLock
from codegenie.ecosystems.version_ranges import allows
from codegenie.sdk.paths import folder_of
from codegenie_schemas.slices.manifests import Dependency, LockDifference


def project_key(folder: str, lockfile: str) -> str:
    return posixpath.relpath("/" + folder, "/" + folder_of(lockfile))


def _written(package: sdk.Node) -> dict[str, list[str]]:
    """Each installed dependency's specifiers. Managers differ on which section counts if there are several."""
    written: dict[str, list[str]] = {}
    for section in SECTIONS.keys() - {"peerDependencies"}:
        for name, text in package[section].text_items().items():
            written[name] = sorted([*written.get(name, []), text])
    return written


def _against_recorded(package: sdk.Node, install: Install, lock: NodeLock, key: str) -> Iterator[LockDifference]:
    written, recorded = _written(package), lock.requested.get(key, {})
    for name in recorded.keys() - written.keys() - set(package["peerDependencies"].keys()):
        yield LockDifference(name=name, declared=None, locked=recorded[name])
    for name in written.keys() - install.overridden:
        declared, locked = written[name], recorded.get(name)
        if declared[0].startswith("catalog:"):
            entry = (declared[0].removeprefix("catalog:") or "default", name)
            if locked == declared[0] and entry in lock.catalogs:
                declared, locked = [install.catalogs.get(entry, "")], lock.catalogs[entry]
            else:
                declared = [*declared, install.catalogs.get(entry, "")]
        if locked is None or _normalized(locked) not in map(_normalized, declared):
            yield LockDifference(name=name, declared=declared[0], locked=locked)


def _normalized(specifier: str) -> str:
    """Without what managers add or take away as they record it."""
    protocol, _, rest = specifier.removeprefix("npm:").rpartition(":")
    return posixpath.normpath(rest) if protocol in ("file", "link") else specifier.removeprefix("npm:") or "*"


def differences(
    package: sdk.Node, dependencies: list[Dependency], install: Install, lock: NodeLock, key: str, own: Container[str]
) -> list[LockDifference]:
    if lock.descriptors is not None:
        return [
            LockDifference(name=name, declared=texts[0], locked=", ".join(lock.versions.get(name, [])) or None)
            for name, texts in _written(package).items()
            if name not in own
            and not texts[0].startswith(("file:", "link:", "."))
            and not any(f"{name}@{text}" in lock.descriptors for text in texts)
        ]
    if lock.requested:
        return list(_against_recorded(package, install, lock, key))
    installed = [
        dependency
        for dependency in dependencies
        if dependency.scope not in ("peer", "optional") and dependency.name not in own
    ]
    return unmet(installed, lock, allows)
