"""package-lock.json and npm-shrinkwrap.json, versions 1 to 3."""

from codegenie import sdk
from codegenie.ecosystems.native import note_node_package
from codegenie.ecosystems.npm.lock import NodeLock, specifiers
from codegenie.ecosystems.npm.specifiers import split_at
from codegenie.ecosystems.reading import mapping
from codegenie.sdk.json_reader import parse_json
from codegenie.sdk.paths import ROOT


def _add_tree(lock: NodeLock, dependencies: sdk.Node) -> None:
    for key, entry in dependencies.items():
        name, version = key, entry["version"].text or ""
        if version.startswith("npm:"):
            name, version = split_at(version.removeprefix("npm:"))
        if version and not (version.startswith("file:") and "integrity" not in entry):
            lock.packages.add((name, version))
            note_node_package(lock, name, entry["requires"].keys(), entry["requires"].keys())
        _add_tree(lock, entry["dependencies"])


def parse(text: str) -> NodeLock:
    root = mapping(parse_json(text))
    lock = NodeLock("npm", "npm", root["lockfileVersion"].text)
    if "packages" not in root:
        _add_tree(lock, root["dependencies"])
    for location, entry in root["packages"].items():
        _, installed, key = f"/{location}".rpartition("/node_modules/")
        if not installed:
            lock.requested[location or ROOT] = specifiers(entry)
        elif version := entry["version"].text:
            name = entry["name"].text or key
            lock.packages.add((name, version))
            note_node_package(lock, name, entry["dependencies"].keys(), entry["optionalDependencies"].keys())
    return lock
