"""package-lock.json and npm-shrinkwrap.json, versions 1 to 3."""

from collections.abc import Container, Iterator

from codegenie import sdk
from codegenie.ecosystems.lock_graph import Copy
from codegenie.ecosystems.native import note_node_package
from codegenie.ecosystems.npm.lock import NodeLock, needed_names, specifiers
from codegenie.ecosystems.npm.specifiers import split_at
from codegenie.ecosystems.reading import mapping
from codegenie.sdk.json_reader import parse_json
from codegenie.sdk.paths import ROOT


def _found_from(location: str, name: str, installed: Container[str]) -> str:
    """As Node looks for it: in the nearest node_modules above."""
    while (place := f"{location}/node_modules/{name}".lstrip("/")) not in installed and location:
        location = location.rpartition("/")[0]
    return place


def _tree(dependencies: sdk.Node, above: str = "") -> Iterator[tuple[str, sdk.Node]]:
    for key, entry in dependencies.items():
        yield f"{above}node_modules/{key}", entry
        yield from _tree(entry["dependencies"], f"{above}node_modules/{key}/")


def _add_version_1(lock: NodeLock, root: sdk.Node) -> None:
    entries = dict(_tree(root["dependencies"]))
    lock.graph.direct[ROOT] = {name: [f"node_modules/{name}"] for name, _ in root["dependencies"].items()}
    for location, entry in entries.items():
        name, version = location.rpartition("node_modules/")[2], entry["version"].text or ""
        if version.startswith("npm:"):
            name, version = split_at(version.removeprefix("npm:"))
        if version and not (version.startswith("file:") and "integrity" not in entry):
            required = entry["requires"].keys()
            lock.packages.add((name, version))
            note_node_package(lock, name, required, required)
            needs = [_found_from(location, needed, entries) for needed in required]
            lock.graph.copies[location] = Copy(name, version, needs, entry["integrity"].text or "")


def parse(text: str) -> NodeLock:
    root = mapping(parse_json(text))
    lock, entries = NodeLock("npm", "npm", root["lockfileVersion"].text), root["packages"]
    if "packages" not in root:
        _add_version_1(lock, root)
    for location, entry in entries.items():
        _, installed, key = f"/{location}".rpartition("/node_modules/")
        if not installed:
            requested = lock.requested[location or ROOT] = specifiers(entry)
            lock.graph.direct[location or ROOT] = {
                name: [_found_from(location, name, entries.value)] for name in requested
            }
        elif version := entry["version"].text:
            name = entry["name"].text or key
            lock.packages.add((name, version))
            note_node_package(lock, name, entry["dependencies"].keys(), entry["optionalDependencies"].keys())
            needs = [_found_from(location, needed, entries.value) for needed in needed_names(entry)]
            origin = entry["integrity"].text or entry["resolved"].text or ""
            lock.graph.copies[location] = Copy(name, version, needs, origin, entry["license"].text)
    return lock
