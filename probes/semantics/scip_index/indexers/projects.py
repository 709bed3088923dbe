"""Runs an indexer on a copy of each project."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from codegenie import sdk
from codegenie.indexes import scip
from codegenie.sdk.paths import ROOT, ancestors

UNNAMED = "unnamed"

_HEAP = {"NODE_OPTIONS": "--max-old-space-size=8192"}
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
    prepare: Callable[[Project], Sequence[str | Path]]  # Writes its settings, and returns its arguments.


def unique_version(version: str | None, folder: str) -> str:
    """A symbol starts with its package's name and version, which two folders may share."""
    return (version or "0") + ("" if folder == ROOT else f"+{folder}")


def _projects(files: list[sdk.SourceFile], project_files: tuple[str, ...]) -> dict[str, list[sdk.SourceFile]]:
    folders = {file.folder for file in files if file.name.lower() in project_files}
    projects = defaultdict(list)
    for file in files:
        projects[[ROOT, *(each for each in ancestors(file.path) if each in folders)][-1]].append(file)
    return projects


def _as_utf8(file: sdk.SourceFile) -> bytes:
    return file.text().encode(errors="replace")


def _run(indexer: Indexer, project: Project) -> scip.Index:
    tool, output = project.shard.tools[indexer.tool], project.tree.scratch / "index.scip"
    arguments = ["index", *indexer.prepare(project), "--output", output]
    # scip-python asks an interpreter for its search path, which must not import the project's files.
    done = tool.run(arguments, cwd=project.location, env={**_HEAP, "PYTHONSAFEPATH": "1"}, ok=range(_ABORTED + 1))
    if done.exit_code == _ABORTED:
        raise MemoryError
    if done.exit_code:
        raise sdk.ProbeFailure("tool_failed", f"{indexer.tool} exited with {done.exit_code}")
    return scip.read_index(tool.read_output(output, scip.INDEX_BYTES))._replace(project_root="")


def index_projects(shard: sdk.Shard, indexer: Indexer) -> dict[str, object]:
    """One project's failure is its own result, so that the others are still indexed."""
    results = []
    for folder, files in sorted(_projects(shard.files, indexer.project_files).items()):
        sources = [file for file in files if file.name.endswith(indexer.extensions)]
        with sdk.staged(shard, sources, _as_utf8) as tree:
            if not tree.paths:
                continue
            result: dict[str, object] = {"tool": indexer.tool, "root": sdk.Identifier(folder)}
            try:
                result["index"] = _run(indexer, Project(shard, folder, {file.path: file for file in files}, tree))
            except (sdk.ProbeFailure, sdk.InputError) as failure:
                result["error"] = failure.message
            results.append(result)
    return {"indexes": results}
