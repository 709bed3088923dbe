"""bun.lock."""

import re

from codegenie import sdk
from codegenie.ecosystems.lock_graph import Copy
from codegenie.ecosystems.native import note_node_package
from codegenie.ecosystems.npm.lock import NodeLock, needed_names, specifiers
from codegenie.ecosystems.npm.specifiers import split_at
from codegenie.ecosystems.reading import mapping
from codegenie.sdk.json_reader import parse_json
from codegenie.sdk.paths import ROOT

_NAME = re.compile(r"(?:@[^/]+/)?[^/]+")


def _found_from(key: str, name: str, packages: sdk.Node) -> str:
    """A key is the names of the packages that a copy lies within, and then its own."""
    within = _NAME.findall(key)
    places = ("/".join([*within[:depth], name]) for depth in range(len(within), 0, -1))
    return next((place for place in places if place in packages), name)


def parse(text: str) -> NodeLock:
    root = mapping(parse_json(text, comments=True))
    lock, packages = NodeLock("npm", "bun", root["lockfileVersion"].text), root["packages"]
    for folder, project in root["workspaces"].items():
        requested = lock.requested[folder or ROOT] = specifiers(project)
        within = project["name"].text or "" if folder else ""
        lock.graph.direct[folder or ROOT] = {name: [_found_from(within, name, packages)] for name in requested}
    for key, entry in packages.items():
        name, version = split_at(entry[0].text or "")
        if version and not version.startswith(("workspace:", "link:", "file:", "root:")):
            lock.packages.add((name, version))
            details = entry[2] if entry[2].is_mapping else entry[1]
            note_node_package(lock, name, details["dependencies"].keys(), details["optionalDependencies"].keys())
            needs = [_found_from(key, needed, packages) for needed in needed_names(details)]
            lock.graph.copies[key] = Copy(name, version, needs, entry[3].text or "")
    return lock
