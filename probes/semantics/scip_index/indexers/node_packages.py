"""Lets the compiler find a project's own packages, as an install and a build would."""

import json
import re
import sys
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property

from codegenie import sdk
from codegenie.ecosystems.npm.packages import Manifest, Packages
from codegenie.languages.ecmascript.build_output import BuildOutput
from codegenie.languages.ecmascript.files import Lookup, Tree
from codegenie.languages.ecmascript.tsconfig import Projects
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import join
from probes.semantics.scip_index.indexers.projects import UNNAMED, Project, unique_version

_NAME = re.compile(r"(?:@\w[\w.~-]*/)?\w[\w.~-]*")
_ENTRY_POINTS = ("exports", "imports", "main", "types", "typings")


class _PathsAndPatterns(frozenset[str]):
    """Also holds `src/*.ts` if it holds a file that fits, so that a pattern in `exports` is mapped as a file is."""

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self)

    def __contains__(self, path: object) -> bool:
        before, star, after = str(path).partition("*")
        if not star:
            return super().__contains__(path)
        start, end = (bisect_left(self._sorted, bound) for bound in (before, before + chr(sys.maxunicode)))
        return any(file_path.endswith(after, len(before)) for file_path in self._sorted[start:end])


def _unbuilt(node: sdk.Node, package: Manifest, output: BuildOutput) -> object:
    """An entry point, with the source in the place of each file that a build would write."""
    if node.is_mapping:
        return {key: _unbuilt(value, package, output) for key, value in node.items()}
    if node.is_list:
        return [_unbuilt(element, package, output) for element in node.elements()]
    target = node.text
    if not target or ".." in target.split("/") or not (path := join(package.folder, target)) or target[0] == "/":
        return None
    source, root = output.source_of([path], [], package, Lookup()), prefix_of(package.folder)
    return f"./{source[len(root) :]}" if source and source.startswith(root) else target


def _write_manifest(project: Project, package: Manifest, output: BuildOutput) -> None:
    location, node = project.tree.root / package.folder, package.node
    identity = {"name": package.name or UNNAMED, "version": unique_version(node["version"].text, package.folder)}
    entry_points = {key: _unbuilt(node[key], package, output) for key in _ENTRY_POINTS if key in node}
    location.mkdir(parents=True, exist_ok=True)
    (location / "package.json").write_text(json.dumps({**identity, **entry_points}))


def link_packages(project: Project, packages: Packages, configs: Projects) -> None:
    """Writes each package.json, and links each name that just one package has."""
    output = BuildOutput(Tree(_PathsAndPatterns(project.tree.paths)), configs)
    # Without one at the top, symbols would hold the copy's path.
    _write_manifest(project, Manifest(project.folder, sdk.Node(None), {}), output)
    folders = defaultdict(list)
    for package in packages.by_folder.values():
        with project.shard.reading(project.files[f"{prefix_of(package.folder)}package.json"]):
            _write_manifest(project, package, output)
            folders[package.name or ""].append(package.folder)
    linked = {name: own[0] for name, own in folders.items() if len(own) == 1 and _NAME.fullmatch(name)}
    for name, folder in linked.items():
        link = project.tree.root.parent / "node_modules" / name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(project.tree.root / folder)
