"""raw/repo-notes.json, and its key in the slice `organizational`."""

from collections.abc import Container
from typing import ClassVar, Self

from codegenie_schemas.base import Facts, Summary
from codegenie_schemas.documents import Document, DocumentEntry, entry_of


class NotesSummary(Summary):
    repo_notes: list[DocumentEntry]


class NotesFacts(Facts):
    slice_key: ClassVar[str] = "organizational"

    documents: list[Document]

    def within(self, paths: Container[str]) -> Self:
        return self

    def summary(self) -> NotesSummary:
        return NotesSummary(repo_notes=[entry_of(document) for document in self.documents])


FACTS = NotesFacts
