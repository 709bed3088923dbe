"""pnpm-lock.yaml, versions 5 to 9."""

import re

from codegenie import sdk
from codegenie.ecosystems.native import note_node_package
from codegenie.ecosystems.npm.lock import SECTIONS, NodeLock
from codegenie.ecosystems.npm.specifiers import split_at
from codegenie.sdk.paths import ROOT
from codegenie.sdk.yaml_reader import parse_yaml_documents

_VERSION_5_KEY = re.compile(
    r"[\w.:-]*/((?:@[^/]+/)?[^/@]+)/(\d[^/_(]*)(?:[_(].*)?"
)  # A registry's host may come first.


def _identify(key: str, entry: sdk.Node) -> tuple[str, str]:
    old = _VERSION_5_KEY.fullmatch(key)
    name, version = (old[1], old[2]) if old else split_at(key.removeprefix("/").partition("(")[0])
    # What comes from git or an archive has its address in the key, and says what it is in fields.
    return entry["name"].text or name, entry["version"].text or version


def _add_project(lock: NodeLock, folder: str, project: sdk.Node) -> None:
    requested = lock.requested.setdefault(folder, {})
    for section in SECTIONS:
        for name, entry in project[section].items():
            requested[name] = entry["specifier"].text or project["specifiers"][name].text or ""
            version = entry["version"].text or entry.text or ""
            if version.startswith("link:"):
                lock.links[folder, name] = version.removeprefix("link:")


def _add_document(lock: NodeLock, document: sdk.Node) -> None:
    for folder, project in document["importers"].items() or [(ROOT, document)]:
        _add_project(lock, folder, project)
    for catalog, entries in document["catalogs"].items():
        lock.catalogs.update({(catalog, name): entry["specifier"].text or "" for name, entry in entries.items()})
    for key, entry in document["packages"].items():
        name, version = _identify(key, entry)
        if version and entry["resolution"]["type"].text != "directory":
            lock.packages.add((name, version))
    for key, entry in document["snapshots"].items() or document["packages"].items():
        name = _identify(key, entry)[0]
        note_node_package(lock, name, entry["dependencies"].keys(), entry["optionalDependencies"].keys())


def parse(text: str) -> NodeLock:
    documents = parse_yaml_documents(text)
    if not documents or not all("lockfileVersion" in document for document in documents):
        raise sdk.InputError("Expected `lockfileVersion` at the top of the file")
    lock = NodeLock("npm", "pnpm", documents[-1]["lockfileVersion"].text)
    for document in documents:  # A first one may pin pnpm itself.
        _add_document(lock, document)
    return lock
