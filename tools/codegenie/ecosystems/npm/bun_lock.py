"""bun.lock."""

from codegenie.ecosystems.native import note_node_package
from codegenie.ecosystems.npm.lock import NodeLock, specifiers
from codegenie.ecosystems.npm.specifiers import split_at
from codegenie.ecosystems.reading import mapping
from codegenie.sdk.json_reader import parse_json
from codegenie.sdk.paths import ROOT


def parse(text: str) -> NodeLock:
    root = mapping(parse_json(text, comments=True))
    lock = NodeLock("npm", "bun", root["lockfileVersion"].text)
    lock.requested = {folder or ROOT: specifiers(project) for folder, project in root["workspaces"].items()}
    for _, entry in root["packages"].items():
        name, version = split_at(entry[0].text or "")
        if version and not version.startswith(("workspace:", "link:", "file:", "root:")):
            lock.packages.add((name, version))
            details = entry[2] if entry[2].is_mapping else entry[1]
            note_node_package(lock, name, details["dependencies"].keys(), details["optionalDependencies"].keys())
    return lock
