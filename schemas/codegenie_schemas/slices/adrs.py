"""raw/adrs.json, and its key in the slice `organizational`."""

from collections.abc import Container
from typing import ClassVar, Self

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim
from codegenie_schemas.documents import Body


class AdrEntry(Model):
    id: Verbatim = Field(description="From its number, as `ADR-0014`. Two folders may each have that id.")
    title: str
    status: str = Field(description="Its first word, in lower case; `unknown` if the record gives none.")
    path: RepoPath


class Adr(AdrEntry):
    date: str | None
    superseded_by: list[Verbatim]
    supersedes: list[Verbatim]
    scope: RepoPath = Field(description="The folder whose records these are.")
    body: Body


class AdrsSummary(Summary):
    adrs: list[AdrEntry]


class AdrsFacts(Facts):
    slice_key: ClassVar[str] = "organizational"

    adrs: list[Adr]

    def within(self, paths: Container[str]) -> Self:
        return self.model_copy(update={"adrs": [adr for adr in self.adrs if adr.scope == "." or adr.scope in paths]})

    def summary(self) -> AdrsSummary:
        return AdrsSummary(adrs=[AdrEntry(id=a.id, title=a.title, status=a.status, path=a.path) for a in self.adrs])


FACTS = AdrsFacts
