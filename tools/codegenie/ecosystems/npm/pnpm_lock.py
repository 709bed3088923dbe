"""pnpm-lock.yaml, versions 5 to 9."""

import re

from codegenie import sdk
from codegenie.ecosystems.lock_graph import Copy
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


def _key_of(name: str, reference: str, copies: sdk.Node) -> str:
    """Each version of the format spells a key in its own way. For an alias, the reference is a key already."""
    spellings = (f"{name}@{reference}", f"/{name}@{reference}", f"/{name}/{reference}")
    return next((key for key in spellings if key in copies), reference)


def _add_project(lock: NodeLock, folder: str, project: sdk.Node, copies: sdk.Node) -> None:
    requested, direct = lock.requested.setdefault(folder, {}), lock.graph.direct.setdefault(folder, {})
    for section in SECTIONS:
        for name, entry in project[section].items():
            requested[name] = entry["specifier"].text or project["specifiers"][name].text or ""
            version = entry["version"].text or entry.text or ""
            direct[name] = [_key_of(name, version, copies)]
            if version.startswith("link:"):
                lock.links[folder, name] = version.removeprefix("link:")


def _add_document(lock: NodeLock, document: sdk.Node) -> None:
    copies = document["snapshots"] if document["snapshots"].value else document["packages"]
    for folder, project in document["importers"].items() or [(ROOT, document)]:
        _add_project(lock, folder, project, copies)
    for catalog, entries in document["catalogs"].items():
        lock.catalogs.update({(catalog, name): entry["specifier"].text or "" for name, entry in entries.items()})
    for key, entry in document["packages"].items():
        name, version = _identify(key, entry)
        if version and entry["resolution"]["type"].text != "directory":
            lock.packages.add((name, version))
    for key, entry in copies.items():
        package = document["packages"][key] or document["packages"][key.partition("(")[0]]
        name, version = _identify(key, package)
        references = entry["dependencies"].text_items() | entry["optionalDependencies"].text_items()
        origin = " ".join([*package["resolution"].text_items().values(), *re.findall(r"patch_hash=\w+", key)])
        lock.graph.copies[key] = Copy(name, version, [_key_of(*pair, copies) for pair in references.items()], origin)
        note_node_package(lock, name, entry["dependencies"].keys(), entry["optionalDependencies"].keys())


def parse(text: str) -> NodeLock:
    documents = parse_yaml_documents(text)
    if not documents or not all("lockfileVersion" in document for document in documents):
        raise sdk.InputError("Expected `lockfileVersion` at the top of the file")
    lock = NodeLock("npm", "pnpm", documents[-1]["lockfileVersion"].text)
    for document in documents:  # A first one may pin pnpm itself.
        _add_document(lock, document)
    return lock
