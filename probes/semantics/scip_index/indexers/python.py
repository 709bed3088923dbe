"""Indexes each Python project with scip-python."""

import json
from pathlib import Path

from codegenie import sdk
from codegenie.sdk.paths import join
from probes.semantics.scip_index.indexers.projects import (
    NODE_HEAP,
    UNNAMED,
    Indexer,
    Project,
    index_projects,
    unique_version,
)

_PROJECT_FILES = ("pyproject.toml", "requirements.txt", "setup.cfg", "setup.py")


def _name(project: Project) -> str:
    if file := project.files.get(join(project.folder, "pyproject.toml") or ""):
        with project.shard.reading(file):
            settings = file.toml()
            if name := settings["project"]["name"].text or settings["tool"]["poetry"]["name"].text:
                return name
    return UNNAMED


def _import_roots(project: Project) -> list[str]:
    """The folders of the projects within it, and their `src` folders."""
    folders = {project.folder, *(file.folder for file in project.files.values() if file.name in _PROJECT_FILES)}
    roots = (project.tree.root / folder / inner for folder in sorted(folders) for inner in ("src", ""))
    return [str(root) for root in roots if root.is_dir() and not (root / "__init__.py").exists()]


def _prepare(project: Project) -> list[str | Path]:
    # An empty environment, so that what this machine has installed plays no part.
    scratch = project.tree.scratch
    (scratch / "venv/lib/python3.11/site-packages").mkdir(parents=True)
    (scratch / "packages.json").write_text("[]")
    settings = {
        "extraPaths": _import_roots(project),
        "exclude": ["**/__pycache__"],  # The default also leaves out folders whose names start with a dot.
        "pythonPlatform": "Linux",
        "pythonVersion": "3.11",
        "venv": "venv",
        "venvPath": str(scratch),
    }
    (project.location / "pyrightconfig.json").write_text(json.dumps(settings))
    identity = [f"--project-name={_name(project)}", f"--project-version={unique_version(None, project.folder)}"]
    return ["index", *identity, "--environment", scratch / "packages.json", "--quiet"]


if __name__ == "__main__":
    # scip-python asks an interpreter for its search path, which must not import the project's files.
    indexer = Indexer("scip-python", (".py", ".pyi"), _PROJECT_FILES, _prepare, NODE_HEAP | {"PYTHONSAFEPATH": "1"})
    sdk.run_shard(lambda shard: index_projects(shard, indexer))
