"""Lists every document that the context refers to, whichever probe found it."""

from collections.abc import Iterator

from codegenie.query.documents import Entry, Part
from codegenie.query.store.raw import RawFiles
from codegenie_schemas.documents import Body, Document
from codegenie_schemas.slices.adrs import AdrsFacts
from codegenie_schemas.slices.external_docs import ExternalDocsFacts
from codegenie_schemas.slices.repo_config import RepoConfigFacts
from codegenie_schemas.slices.repo_docs import RepoDocsFacts
from codegenie_schemas.slices.repo_notes import NotesFacts
from codegenie_schemas.slices.skills_index import SkillsFacts


def _whole(body: Body) -> list[Part]:
    return [Part(body.model_dump())]


def _sections(document: Document) -> list[Part]:
    parts = [
        Part(section.body.model_dump(), section.heading, section.level, section.line) for section in document.sections
    ]
    return parts or _whole(document.body)


def _entries(raw: RawFiles) -> Iterator[Entry]:
    if config := raw.facts(RepoConfigFacts):
        for file in config.instruction_files:
            yield Entry("instructions", file.path, file.path, _whole(file.body), file.title)
    if skills := raw.facts(SkillsFacts):
        for skill in skills.skills:
            details = {
                "tier": skill.tier,
                "applies": skill.applies,
                "unmet": skill.unmet,
                "tools": skill.required_tools,
            }
            yield Entry("skill", skill.name, skill.path, _whole(skill.body), skill.description, details)
    if records := raw.facts(AdrsFacts):
        for adr in records.adrs:
            status = {"status": adr.status, "date": adr.date, "superseded_by": adr.superseded_by}
            yield Entry("adr", adr.id, adr.path, _whole(adr.body), adr.title, dict(status))
    if notes := raw.facts(NotesFacts):
        yield from (
            Entry("note", document.path, document.path, _sections(document), document.title)
            for document in notes.documents
        )
    if external := raw.facts(ExternalDocsFacts):
        yield from (
            Entry("doc", document.path, document.path, _sections(document), document.title)
            for document in external.documents
        )


def list_documents(raw: RawFiles) -> list[Entry]:
    """The repository's docs may hold decision records and notes, which keep their own kind."""
    entries, docs = list(_entries(raw)), raw.facts(RepoDocsFacts)
    known = {entry.path for entry in entries}
    others = (document for document in (docs.documents if docs else ()) if document.path not in known)
    return entries + [Entry("doc", doc.path, doc.path, _sections(doc), doc.title) for doc in others]
