"""How the context refers to a document without holding it. `codegenie.sdk.documents` writes and follows these."""

from pydantic import Field

from codegenie_schemas.base import Model, RepoPath, Verbatim


class Body(Model):
    """A run of bytes in a file."""

    path: RepoPath = Field(description="For a file outside the repository, `@GROUP/` comes first.")
    offset: int = Field(ge=0)
    size: int = Field(ge=0)
    blake3: Verbatim = Field(description="Of these bytes alone.")
    encoding: str


class Section(Model):
    """A heading and its text, up to the next heading of any level."""

    heading: str | None = Field(description="Null for the text before the first heading.")
    level: int
    line: int
    body: Body


class Document(Model):
    path: RepoPath
    title: str | None
    body: Body = Field(description="All that follows the frontmatter.")
    sections: list[Section]


class DocumentEntry(Model):
    path: RepoPath
    title: str | None
    size: int


def entry_of(document: Document) -> DocumentEntry:
    return DocumentEntry(path=document.path, title=document.title, size=document.body.size)
