"""Runs an indexer on a copy of each project."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from codegenie import sdk
from codegenie.indexes import scip
from codegenie.sdk.paths import ROOT, ancestors
from probes.semantics.scip_index.indexers.switches import turned_off

UNNAMED = "unnamed"

NODE_HEAP = {"NODE_OPTIONS": "--max-old-space-size=8192"}
_ABORTED = 134  # As Node does when its heap is full.


class Project(NamedTuple):
    shard: sdk.Shard
    folder: str
    files: dict[str, sdk.SourceFile]  # Its settings too. Only its sources are in the tree.
    tree: sdk.Tree

    @property
    def location(self) -> Path:
        return self.tree.root / self.folder


class Indexer(NamedTuple):
    tool: str
    extensions: tuple[str, ...]
    project_files: tuple[str, ...]  # As in its BUILD file, which gives each action one project.
    prepare: Callable[[Project], Sequence[str | Path]]  # Writes its settings, and returns its arguments, if any.
    environment: Mapping[str, str]


def unique_version(version: str | None, folder: str) -> str:
    """A symbol starts with its package's name and version, which two folders may share."""
    return (version or "0") + ("" if folder == ROOT else f"+{folder}")


def _projects(files: list[sdk.SourceFile], project_files: tuple[str, ...]) -> dict[str, list[sdk.SourceFile]]:
    folders = {file.folder for file in files if file.name.lower() in project_files}
    projects = defaultdict(list)
    for file in files:
        projects[[ROOT, *(folder for folder in ancestors(file.path) if folder in folders)][-1]].append(file)
    return projects


def _as_utf8(file: sdk.SourceFile) -> bytes:
    return file.text().encode(errors="replace")


def _run(indexer: Indexer, project: Project, arguments: Sequence[str | Path]) -> scip.Index:
    tool, output = project.shard.tools[indexer.tool], project.tree.scratch / "index.scip"
    command = [*arguments, "--output", output]
    done = tool.run(command, cwd=project.location, env=indexer.environment, ok=range(_ABORTED + 1))
    if done.exit_code == _ABORTED:
        raise MemoryError
    if done.exit_code:
        raise sdk.ProbeFailure("tool_failed", f"{indexer.tool} exited with {done.exit_code}")
    return scip.read_index(tool.read_output(output, scip.INDEX_BYTES))._replace(project_root="")


def index_projects(shard: sdk.Shard, indexer: Indexer) -> dict[str, object]:
    """One project's failure is its own result, so that the others are still indexed."""
    results = []
    projects = {} if indexer.tool in turned_off(shard.shared) else _projects(shard.files, indexer.project_files)
    for folder, files in sorted(projects.items()):
        sources = [file for file in files if file.name.endswith(indexer.extensions)]
        with sdk.staged(shard, sources, _as_utf8) as tree:
            project = Project(shard, folder, {file.path: file for file in files}, tree)
            result: dict[str, object] = {"tool": indexer.tool, "root": sdk.Identifier(folder)}
            try:
                if tree.paths and (arguments := indexer.prepare(project)):
                    results.append(result | {"index": _run(indexer, project, arguments)})
            except (sdk.ProbeFailure, sdk.InputError) as failure:
                results.append(result | {"error": failure.message})
    return {"indexes": results}
