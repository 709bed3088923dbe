"""yarn.lock: Yarn 1's own syntax, and the YAML of later versions."""

import re
from collections.abc import Iterator
from typing import Any

from codegenie import sdk
from codegenie.ecosystems.lock_graph import Copy
from codegenie.ecosystems.native import note_node_package
from codegenie.ecosystems.npm.lock import NodeLock
from codegenie.ecosystems.npm.specifiers import resolve, split_at
from codegenie.sdk.paths import ROOT
from codegenie.sdk.yaml_reader import parse_yaml

_WORD = re.compile(r'"((?:[^"\\]|\\.)*+)"|([^\s,"]++)')


def _is_berry(text: str) -> bool:
    return re.search(r'^"?__metadata"?:', text, re.MULTILINE) is not None


def _words(text: str) -> list[str]:
    return [quoted or bare for quoted, bare in _WORD.findall(text)]


def _classic_entries(text: str) -> Iterator[tuple[list[str], dict[str, object], int]]:
    """Each entry's descriptors, fields and line. Its fields are complete once the next one is asked for."""
    open_blocks: list[tuple[int, dict[str, Any]]] = []
    for line, raw in enumerate(text.split("\n"), start=1):
        content = raw.strip()
        if not content or content[0] == "#":
            continue
        indent = len(raw) - len(raw.lstrip())
        while open_blocks and open_blocks[-1][0] >= indent:
            open_blocks.pop()
        words = _words(content.removesuffix(":"))
        if words and content.endswith(":"):
            block: dict[str, Any] = {}
            if open_blocks:
                open_blocks[-1][1][words[0]] = block
            else:
                yield words, block, line
            open_blocks.append((indent, block))
        elif open_blocks and len(words) > 1:
            open_blocks[-1][1][words[0].removesuffix(":")] = words[-1]
        else:
            raise sdk.InputError("Expected a package or one of its fields", line)


def _add_copy(lock: NodeLock, descriptors: list[str], name: str, version: str, entry: sdk.Node) -> None:
    ranges = entry["dependencies"].text_items() | entry["optionalDependencies"].text_items()
    origin = entry["resolved"].text or f"{entry['resolution'].text} {entry['checksum'].text}"
    lock.graph.copies[descriptors[0]] = Copy(name, version, list(map("@".join, ranges.items())), origin)
    lock.graph.by_descriptor.update(dict.fromkeys(descriptors, descriptors[0]))


def _keys_of(lock: NodeLock, descriptor: str) -> list[str]:
    """Yarn 2 and 3 leave out `npm:`. A range that `resolutions` replaced has no entry, so any of the name may be it."""
    (name, wanted), known = split_at(descriptor), lock.graph.by_descriptor
    if wanted.startswith(("workspace:", "link:", "portal:")):
        return []
    key = known.get(descriptor) or known.get(f"{name}@npm:{wanted}")
    return [key] if key else lock.graph.by_name.get(name.lower(), [])


def _linked(lock: NodeLock) -> NodeLock:
    for copy in lock.graph.copies.values():
        copy.needs[:] = [key for descriptor in copy.needs for key in _keys_of(lock, descriptor)]
    for folder, ranges in lock.requested.items():
        lock.graph.direct[folder] = {name: _keys_of(lock, f"{name}@{wanted}") for name, wanted in ranges.items()}
    return lock


def _parse_classic(text: str) -> NodeLock:
    lock = NodeLock("npm", "yarn-classic", "1")
    lock.descriptors = set()
    for descriptors, fields, line in list(_classic_entries(text)):
        entry = sdk.Node(fields)
        if not (version := entry["version"].text):
            raise sdk.InputError("A package has no version", line)
        lock.descriptors.update(descriptors)
        specifier = resolve(*split_at(descriptors[0]), ROOT)
        if specifier.source != "path":
            lock.packages.add((specifier.name, version))
            note_node_package(lock, specifier.name, entry["dependencies"].keys(), entry["optionalDependencies"].keys())
            _add_copy(lock, descriptors, specifier.name, version, entry)
    return _linked(lock)


def _parse_berry(text: str) -> NodeLock:
    root = parse_yaml(text)
    lock = NodeLock("npm", "yarn-berry", root["__metadata"]["version"].text)
    for descriptors, entry in root.items():
        name, reference = split_at(entry["resolution"].text or "")
        protocol, _, location = reference.partition(":")
        dependencies = entry["dependencies"]
        if protocol == "workspace":
            lock.requested[location] = dependencies.text_items()
        elif name and protocol not in ("link", "portal") and (version := entry["version"].text):
            lock.packages.add((name, version))
            note_node_package(lock, name, dependencies.keys(), entry["dependenciesMeta"].keys())
            _add_copy(lock, descriptors.split(", "), name, version, entry)
    return _linked(lock)


def parse(text: str) -> NodeLock:
    return _parse_berry(text) if _is_berry(text) else _parse_classic(text)
