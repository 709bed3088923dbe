"""Lets the compiler find a project's own packages, as an install and a build would."""

import json
import re
from collections import defaultdict
from pathlib import Path

from codegenie import sdk
from probes.semantics.scip_index.indexers.projects import UNNAMED, Project, unique_version

_NAME = re.compile(r"(?:@\w[\w.~-]*/)?\w[\w.~-]*")
_ENTRY_POINTS = ("exports", "imports", "main", "types", "typings")
_BUILT = re.compile(r"(?:\./)?(?:(?:dist|build|lib|out|esm?|cjs|mjs|types|src)/)*(.*?)(?:\.d)?(?:\.[cm]?[jt]sx?)?")


def _source_of(target: str, folder: Path) -> str | None:
    """`dist/esm/a.d.ts` is taken to be built from `src/a.ts`."""
    if ".." in target.split("/") or target.startswith("/"):
        return None
    stem = found[1] if (found := _BUILT.fullmatch(target)) else target
    sources = (f"./{start}{stem}{end}" for start in ("src/", "") for end in (".ts", ".tsx", "/index.ts", ".js"))
    return next((path for path in (target, *sources) if _exists(folder, path)), target)


def _exists(folder: Path, path: str) -> bool:
    try:
        if path.count("*") == 1:
            return any(folder.glob(re.sub(r"[?\[]", r"[\g<0>]", path)))
        return (folder / path).is_file()
    except (OSError, ValueError):
        return False


def _unbuilt(node: sdk.Node, folder: Path) -> object:
    if node.is_mapping:
        return {key: _unbuilt(value, folder) for key, value in node.items()}
    if node.is_list:
        return [_unbuilt(element, folder) for element in node.elements()]
    return _source_of(node.text, folder) if node.text else None


def _write_manifest(project: Project, folder: str, manifest: sdk.Node) -> None:
    location = project.tree.root / folder
    identity = {"name": manifest["name"].text or UNNAMED, "version": unique_version(manifest["version"].text, folder)}
    entry_points = {key: _unbuilt(manifest[key], location) for key in _ENTRY_POINTS if key in manifest}
    location.mkdir(parents=True, exist_ok=True)
    (location / "package.json").write_text(json.dumps({**identity, **entry_points}))


def link_packages(project: Project) -> dict[str, str]:
    """Writes each package.json, and links each name that just one package has. Returns their folders by name."""
    _write_manifest(project, project.folder, sdk.Node(None))  # Without one, symbols would hold the copy's path.
    folders = defaultdict(list)
    for file in project.files.values():
        if file.name == "package.json":
            with project.shard.reading(file):
                manifest = file.json()
                _write_manifest(project, file.folder, manifest)
                folders[manifest["name"].text or ""].append(file.folder)
    linked = {name: own[0] for name, own in folders.items() if len(own) == 1 and _NAME.fullmatch(name)}
    for name, folder in linked.items():
        link = project.tree.root.parent / "node_modules" / name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(project.tree.root / folder)
    return linked
