"""The files that say which packages are installed, as the index keeps them."""

from dataclasses import dataclass
from typing import Literal

from codegenie.query.packages import normalized
from codegenie.query.store.index import Index
from codegenie.query.store.records import revive
from codegenie_schemas.supply import LockNode, LockRoot

# What needs what; or all that is installed, but not why; or only what is declared.
Extent = Literal["graph", "list", "declared"]


@dataclass(frozen=True)
class Source:
    """A lockfile, or a manifest with those of its dependencies that no lockfile has."""

    path: str
    ecosystem: str
    folder: str
    extent: Extent
    is_lockfile: bool
    nodes: list[LockNode]
    roots: list[LockRoot]


@dataclass(frozen=True)
class Project:
    """A manifest."""

    folder: str
    name: str | None
    ecosystem: str
    lockfile: str | None
    disagrees: bool


@dataclass(frozen=True)
class Supply:
    sources: list[Source]
    projects: dict[str, Project]


def load_supply(index: Index) -> Supply:
    stored = index.note("supply")
    projects = {path: revive(Project, project) for path, project in stored["projects"].items()}
    return Supply(revive(list[Source], stored["sources"]), projects)


def comparable(ecosystem: str, name: str) -> str:
    """PyPI, NuGet and Composer ignore case, and PyPI also takes `-`, `_` and `.` as one."""
    return normalized(name) if ecosystem == "pypi" else name.lower() if ecosystem in ("nuget", "composer") else name
