"""Skills, decision records, instructions, notes and docs. The context has only their places; bodies are loaded here."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from codegenie.bazel.locations import home_folder
from codegenie.query.answer import Answer, a_few, answer, at_worst_degraded, not_negative
from codegenie.query.errors import AmbiguousSubject, UnknownSubject
from codegenie.query.location import outside_folders
from codegenie.query.snapshot import Snapshot
from codegenie.query.staleness import REFRESH
from codegenie.query.worktree import read_inside
from codegenie_schemas.confidence import AdapterConfidence, Degraded, Trusted, Unavailable

Kind = Literal["instructions", "skill", "adr", "note", "doc"]

_PROBES: dict[Kind, str] = {
    "instructions": "repo_config",
    "skill": "skills_index",
    "adr": "adrs",
    "note": "repo_notes",
    "doc": "external_docs",
}
_PAGE_CHARACTERS = 20_000
_EXCERPT_CHARACTERS = 240


@dataclass(frozen=True)
class Part:
    body: dict[str, Any]
    heading: str | None = None
    level: int = 0
    line: int | None = None


@dataclass(frozen=True)
class Entry:
    kind: Kind
    name: str
    path: str
    parts: list[Part]
    title: str | None = None
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    kind: Kind
    name: str
    path: str
    title: str | None = None
    details: dict[str, Any] | None = None
    body: str | None = None
    """Absent from a list of documents, and if the file has changed since the gather."""
    next_offset: int | None = None
    """Where the rest starts, if the body is too long for one answer."""


@dataclass(frozen=True)
class Passage:
    kind: Kind
    path: str
    excerpt: str
    heading: str | None = None
    line: int | None = None


def _entries(snapshot: Snapshot, kind: Kind | None) -> list[Entry]:
    stored = (each for each in snapshot.index.note("documents") if kind in (None, each["kind"]))
    return [Entry(**each | {"parts": [Part(**part) for part in each["parts"]]}) for each in stored]


def _places(snapshot: Snapshot, path: str) -> Iterator[tuple[Path, str]]:
    """Each folder that may hold it, and its path from there."""
    if snapshot.root:
        yield snapshot.root, path
    group, _, inside = path.partition("/")
    if group == "@home":
        yield home_folder(), inside
    elif group.startswith("@"):
        yield from ((folder, inside) for folder in outside_folders(snapshot.context, group[1:]))


def _load(snapshot: Snapshot, entry: Entry) -> list[str] | None:
    """Each part's text, not yet redacted. None unless all are as they were gathered."""
    from codegenie.sdk.documents import load_body
    from codegenie_schemas.documents import Body

    for folder, path in _places(snapshot, entry.path):
        if (data := read_inside(folder, path)) is not None:
            texts = [load_body(Body(**part.body), data) for part in entry.parts]
            if None not in texts:
                return [text or "" for text in texts]
    return None


def _confidence(snapshot: Snapshot, kind: Kind | None) -> AdapterConfidence:
    return snapshot.confidence(_PROBES[kind]) if kind else at_worst_degraded(snapshot.confidence(*_PROBES.values()))


def _described(entry: Entry) -> Document:
    details = {key: value for key, value in entry.details.items() if value not in (None, [])}
    return Document(entry.kind, entry.name, entry.path, entry.title, details or None)


def _is_record(entry: Entry, name: str) -> bool:
    """14, 0014 and adr-14 all mean ADR-0014."""
    asked, own = (re.fullmatch(r"(?i)(?:adr[- _]?)?0*(\d+)", text) for text in (name, entry.name))
    return entry.kind == "adr" and bool(asked and own and asked[1] == own[1])


def _find(snapshot: Snapshot, kind: Kind | None, name: str) -> Entry:
    entries, paths = _entries(snapshot, kind), snapshot.spellings(name)
    found = (
        [entry for path in paths for entry in entries if entry.path == path][:1]
        or [entry for entry in entries if entry.name == name or _is_record(entry, name)]
        or [entry for entry in entries if entry.path.lower().endswith(f"/{name.lower()}")]
    )
    if not found:
        raise UnknownSubject(kind or "document", name, (entry.name for entry in entries))
    if len({entry.path for entry in found}) > 1:
        raise AmbiguousSubject(kind or "document", name, [entry.path for entry in found])
    return found[0]


def document(snapshot: Snapshot, kind: Kind | None, name: str | None, offset: int = 0) -> Answer[Document]:
    """Without a name, lists them."""
    confidence = _confidence(snapshot, kind)
    if name is None or confidence.kind == "unavailable":
        return answer(map(_described, _entries(snapshot, kind)), confidence)

    from codegenie.sdk.redaction import INSTRUCTION_TAG, redact

    entry = _find(snapshot, kind, name)
    if (texts := _load(snapshot, entry)) is None:
        return answer([_described(entry)], Unavailable(f"{entry.path} has changed or is gone: {REFRESH}"))
    text = redact("".join(texts))  # All of it, since a page could end within a secret.
    tag = INSTRUCTION_TAG * text.startswith(INSTRUCTION_TAG)
    text, end = text.removeprefix(tag), not_negative("offset", offset) + _PAGE_CHARACTERS
    page = replace(_described(entry), body=tag + text[offset:end], next_offset=end if end < len(text) else None)
    return Answer([page], 1, end < len(text), snapshot.confidence())


def _excerpt(text: str, words: list[str]) -> str:
    from codegenie.sdk.redaction import INSTRUCTION_TAG, redact

    redacted = redact(text)
    tag = INSTRUCTION_TAG * redacted.startswith(INSTRUCTION_TAG)
    flat = " ".join(redacted.removeprefix(tag).split())
    found = re.search("|".join(re.escape(word[: max(4, len(word) - 3)]) for word in words), flat, re.IGNORECASE)
    start = flat.rfind(" ", 0, max(found.start() - 60, 0)) + 1 if found else 0
    end = start + _EXCERPT_CHARACTERS
    return tag + "…" * (start > 0) + flat[start:end] + "…" * (end < len(flat))


def search(snapshot: Snapshot, text: str, limit: int) -> Answer[Passage]:
    """Ranks sections by BM25. The bodies are searched in memory, so that the cache never holds one."""
    passages: list[tuple[Entry, Part, str]] = []
    changed = []
    for entry in _entries(snapshot, None):
        if (texts := _load(snapshot, entry)) is None:
            changed.append(entry.path)
        passages += [(entry, part, body) for part, body in zip(entry.parts, texts or (), strict=False)]
    words = re.findall(r"[^\W_]+", text)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE passages USING fts5(title, body, tokenize = 'porter unicode61')")
        rows = (
            (n, f"{e.name} {e.title or ''} {part.heading or ''}", body) for n, (e, part, body) in enumerate(passages)
        )
        database.executemany("INSERT INTO passages (rowid, title, body) VALUES (?, ?, ?)", rows)
        sql = "SELECT rowid FROM passages WHERE passages MATCH ? ORDER BY bm25(passages, 3, 1), rowid"
        ranked = database.execute(sql, [" OR ".join(f'"{word}"' for word in words) or '""']).fetchall()
    unread = Degraded(f"{a_few(changed)} changed, and went unsearched: {REFRESH}") if changed else Trusted()
    best = answer((passages[n] for (n,) in ranked), _confidence(snapshot, None), unread).limited(limit)
    found = [Passage(e.kind, e.path, _excerpt(body, words), part.heading, part.line) for e, part, body in best.results]
    return Answer(found, best.total, best.truncated, best.confidence)
