"""yarn.lock: Yarn 1's own syntax, and the YAML of later versions."""

import re
from collections.abc import Iterator
from typing import Any

from codegenie import sdk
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


def _classic_entries(text: str) -> Iterator[tuple[list[str], dict[str, Any], int]]:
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
    return lock


def _parse_berry(text: str) -> NodeLock:
    root = parse_yaml(text)
    lock = NodeLock("npm", "yarn-berry", root["__metadata"]["version"].text)
    for _, entry in root.items():
        name, reference = split_at(entry["resolution"].text or "")
        protocol, _, location = reference.partition(":")
        dependencies = entry["dependencies"]
        if protocol == "workspace":
            lock.requested[location] = dependencies.text_items()
        elif name and protocol not in ("link", "portal") and (version := entry["version"].text):
            lock.packages.add((name, version))
            note_node_package(lock, name, dependencies.keys(), entry["dependenciesMeta"].keys())
    return lock


def parse(text: str) -> NodeLock:
    return _parse_berry(text) if _is_berry(text) else _parse_classic(text)
