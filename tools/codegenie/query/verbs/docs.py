"""`docs`."""

import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass

from codegenie.query.answer import Answer
from codegenie.query.documents import DocumentKind, Entry, Part, documents_basis, entries_of, load_parts
from codegenie.query.snapshot import Snapshot
from codegenie.query.staleness import REFRESH
from codegenie.query.verb import Limit, Offset, Tool, Verb

_EXCERPT_CHARACTERS = 240
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uac00-\ud7af]")


@dataclass(frozen=True)
class Passage:
    kind: DocumentKind
    path: str
    excerpt: str
    heading: str | None = None
    line: int | None = None


def _spaced(text: str) -> str:
    """Chinese and Japanese have no spaces, so each character is a token, and a word is a phrase of them."""
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)


def _excerpt(text: str, words: list[str]) -> str:
    from codegenie.sdk.redaction import INSTRUCTION_TAG, redact

    redacted = redact(text)
    tag = INSTRUCTION_TAG if redacted.startswith(INSTRUCTION_TAG) else ""
    flat = " ".join(redacted.removeprefix(tag).split())
    found = re.search("|".join(re.escape(word[: max(4, len(word) - 3)]) for word in words), flat, re.IGNORECASE)
    before = max(found.start() - 60, 0) if found else 0
    start = flat.rfind(" ", max(before - 20, 0), before) + 1 or before
    end = start + _EXCERPT_CHARACTERS
    return tag + ("…" if start else "") + flat[start:end] + ("…" if end < len(flat) else "")


def docs(snapshot: Snapshot, text: str, *, limit: Limit, offset: Offset = 0) -> Answer[Passage]:
    """Searches the docs, instructions, skills and decision records. The best match is first.

    Ranks sections by BM25. The bodies are searched in memory, so that the cache never holds one.
    """
    passages: list[tuple[Entry, Part, str]] = []
    basis = documents_basis(snapshot, None)
    for entry in entries_of(snapshot, None):
        if (texts := load_parts(snapshot, entry)) is None:
            basis.gap("edited", entry.path, f"{{}} changed, and went unsearched: {REFRESH}")
        passages += [(entry, part, body) for part, body in zip(entry.parts, texts or (), strict=False)]
    words = re.findall(r"[^\W_]+", text)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE passages USING fts5(title, body, tokenize = 'porter unicode61')")
        rows = (
            (n, f"{e.name} {e.title or ''} {part.heading or ''}", body) for n, (e, part, body) in enumerate(passages)
        )
        spaced = ((number, _spaced(title), _spaced(body)) for number, title, body in rows)
        database.executemany("INSERT INTO passages (rowid, title, body) VALUES (?, ?, ?)", spaced)
        sql = "SELECT rowid FROM passages WHERE passages MATCH ? ORDER BY bm25(passages, 3, 1), rowid"
        ranked = database.execute(sql, [" OR ".join(f'"{_spaced(word)}"' for word in words) or '""']).fetchall()
    best = basis.answer(passages[number] for (number,) in ranked).page(offset, limit)
    found = [Passage(e.kind, e.path, _excerpt(body, words), part.heading, part.line) for e, part, body in best.results]
    return Answer(found, best.total, best.truncated, best.confidence)


VERB = Verb(docs, "WORD...", [Tool("search_docs")], limit=10)
