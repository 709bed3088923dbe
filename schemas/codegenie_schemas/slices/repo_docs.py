"""raw/repo-docs.json, and its key in the slice `organizational`."""

from typing import ClassVar

from pydantic import Field

from codegenie_schemas.base import Facts, Summary
from codegenie_schemas.documents import Document, DocumentEntry, entry_of

_MOST_LISTED = 10


class RepoDocsSummary(Summary):
    repo_docs: list[DocumentEntry] = Field(description="Those nearest to the root.")


class RepoDocsFacts(Facts):
    slice_key: ClassVar[str] = "organizational"

    documents: list[Document]

    def summary(self) -> RepoDocsSummary:
        nearest = sorted(self.documents, key=lambda document: document.path.count("/"))[:_MOST_LISTED]
        return RepoDocsSummary(repo_docs=list(map(entry_of, nearest)))


FACTS = RepoDocsFacts
