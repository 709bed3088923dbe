"""`document`."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Any

from codegenie.query.answer import Answer, not_negative
from codegenie.query.basis import Basis
from codegenie.query.documents import DocumentKind, Entry, documents_basis, entries_of, load_parts
from codegenie.query.errors import AmbiguousSubject, UnknownSubject
from codegenie.query.snapshot import Snapshot
from codegenie.query.staleness import REFRESH
from codegenie.query.verb import Tool, Verb

_TO_AGENTS = {"characters": 3000}


@dataclass(frozen=True)
class Document:
    kind: DocumentKind
    name: str
    path: str
    title: str | None = None
    details: dict[str, Any] | None = None
    body: str | None = None
    """Absent from a list of documents, and if the file has changed since the gather."""
    next_offset: int | None = None
    """Where the rest starts, if the body is too long for one answer."""


def _described(entry: Entry) -> Document:
    details = {key: value for key, value in entry.details.items() if value not in (None, [])}
    return Document(entry.kind, entry.name, entry.path, entry.title, details or None)


def _is_record(entry: Entry, name: str) -> bool:
    """14, 0014 and adr-14 all mean ADR-0014."""
    asked, own = (re.fullmatch(r"(?i)(?:adr[- _]?)?0*(\d+)", text) for text in (name, entry.name))
    return entry.kind == "adr" and bool(asked and own and asked[1] == own[1])


def _find(snapshot: Snapshot, kind: DocumentKind | None, name: str) -> Entry:
    entries, paths = entries_of(snapshot, kind), snapshot.spellings(name)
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


def document(
    snapshot: Snapshot,
    name: str | None = None,
    *,
    kind: Annotated[DocumentKind | None, "only documents of this kind"] = None,
    offset: Annotated[int, "how many characters of a document, or items of the list, to pass over"] = 0,
    characters: Annotated[int, "the most of a document's text"] = 20_000,
) -> Answer[Document]:
    """The text of an instruction file, skill, decision record or doc; or a list of them."""
    listed = documents_basis(snapshot, kind).answer(map(_described, entries_of(snapshot, kind)))
    if name is None or listed.confidence.kind == "unavailable":
        return listed.page(offset, 0)

    from codegenie.sdk.redaction import INSTRUCTION_TAG, redact

    entry, basis = _find(snapshot, kind, name), Basis(snapshot)
    if (texts := load_parts(snapshot, entry)) is None:
        return basis.lacks(f"{entry.path} has changed or is gone: {REFRESH}").answer([_described(entry)])
    text = redact("".join(texts))  # All of it, since a page could end within a secret.
    tag = INSTRUCTION_TAG if text.startswith(INSTRUCTION_TAG) else ""
    text, end = text.removeprefix(tag), not_negative("offset", offset) + (characters or len(text))
    page = replace(_described(entry), body=tag + text[offset:end], next_offset=end if end < len(text) else None)
    return Answer([page], 1, end < len(text), basis.confidence())


VERB = Verb(
    document,
    "[NAME]",
    [
        Tool("get_skill", "A skill's text; or a list of them.", fixed=_TO_AGENTS | {"kind": "skill"}),
        Tool(
            "get_adr",
            "A decision record; or a list of them.",
            fixed=_TO_AGENTS | {"kind": "adr"},
            renamed={"name": "id"},
        ),
        Tool(
            "get_document",
            "A document's text; or a list of them.",
            fixed=_TO_AGENTS | {"kind": None},
            renamed={"name": "path"},
        ),
    ],
)
