"""Skills, decision records, instructions, notes and docs. The context has only their places; bodies are loaded here."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from codegenie.bazel.locations import home_folder
from codegenie.query.basis import Basis
from codegenie.query.location import outside_folders
from codegenie.query.snapshot import Snapshot
from codegenie.query.store.index import Index
from codegenie.query.store.records import revive
from codegenie.query.worktree import read_inside
from codegenie.syntax.roles import role_by_name

DocumentKind = Literal["instructions", "skill", "adr", "note", "doc"]

_PROBES: dict[DocumentKind, str] = {
    "instructions": "repo_config",
    "skill": "skills_index",
    "adr": "adrs",
    "note": "repo_notes",
    "doc": "external_docs",
}


@dataclass(frozen=True)
class Part:
    body: dict[str, Any]
    heading: str | None = None
    level: int = 0
    line: int | None = None


@dataclass(frozen=True)
class Entry:
    kind: DocumentKind
    name: str
    path: str
    parts: list[Part]
    title: str | None = None
    details: dict[str, Any] = field(default_factory=dict)


def _all_entries(index: Index) -> list[Entry]:
    return revive(list[Entry], index.note("documents"))


def entries_of(snapshot: Snapshot, kind: DocumentKind | None) -> list[Entry]:
    return [entry for entry in snapshot.index.view(_all_entries) if kind in (None, entry.kind)]


def _places(snapshot: Snapshot, path: str) -> Iterator[tuple[Path, str]]:
    """Each folder that may hold it, and its path from there."""
    if snapshot.root:
        yield snapshot.root, path
    group, _, inside = path.partition("/")
    if group == "@home":
        yield home_folder(), inside
    elif group.startswith("@"):
        yield from ((folder, inside) for folder in outside_folders(snapshot.context, group[1:]))


def load_parts(snapshot: Snapshot, entry: Entry) -> list[str] | None:
    """Each part's text, not yet redacted. None unless all are as they were gathered."""
    from codegenie.sdk.documents import load_body
    from codegenie_schemas.documents import Body

    for folder, path in _places(snapshot, entry.path):
        if (data := read_inside(folder, path)) is not None:
            texts = [load_body(Body(**part.body), data) for part in entry.parts]
            if None not in texts:
                return [text or "" for text in texts]
    return None


def documents_basis(snapshot: Snapshot, kind: DocumentKind | None) -> Basis:
    def is_document(path: str) -> bool:
        return role_by_name(path) != "source"

    basis = Basis(snapshot)
    if kind in (None, "doc"):
        return basis.uses(*([_PROBES[kind]] if kind else _PROBES.values()), "repo_docs", where=is_document)
    return basis.needs(_PROBES[kind], where=is_document)
