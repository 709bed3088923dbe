"""SCIP indexes, as the places where each symbol is defined and used."""

from collections.abc import Container
from typing import ClassVar, Literal, Self

from pydantic import Field

from codegenie_schemas.base import Facts, IndexClaim, Model, RepoPath, Summary, Verbatim

# A large repository has a million occurrences, so each is a row. A symbol is its position in `symbols`.
Definition = tuple[int, int, int]  # symbol, line, column
Reference = tuple[int, int, int, int]  # symbol, line, column, SCIP's role bits
Body = tuple[int, int, int, int, int]  # symbol, line, column, end line, the column after the end

SymbolKind = Literal["namespace", "type", "term", "method", "type_parameter", "parameter", "meta", "macro"]
ColumnUnit = Literal["utf8", "utf16", "utf32", "unknown"]


class Symbol(Model):
    symbol: Verbatim = Field(description="As SCIP writes it.")
    name: Verbatim
    container: Verbatim | None = Field(description="The types and functions around it, joined with dots.")
    kind: SymbolKind = Field(description="From its last descriptor. A function is a `method`, a variable a `term`.")


class Relationship(Model):
    """`symbol` implements `target`, shares its references, has it as its type, or is defined by it."""

    symbol: int
    target: int
    kind: Literal["implementation", "reference", "type_definition", "definition"]


class Document(Model):
    """One file's occurrences, in order. Symbols that are local to the file are left out."""

    path: RepoPath
    index: RepoPath = Field(description="The `id` of the index that it came from.")
    column_unit: ColumnUnit
    definitions: list[Definition] = Field(description="Symbol, line, column.")
    references: list[Reference] = Field(description="Symbol, line, column, roles: 2 import, 4 write, 8 read.")
    bodies: list[Body] = Field(description="All of a definition: symbol, line, column, end line, end column.")


class _Origin(Model):
    id: RepoPath = Field(description="A prebuilt index's path; else the indexer and its project, as TOOL:FOLDER.")
    prebuilt: bool
    tool: Verbatim | None = None
    tool_version: Verbatim | None = None
    root: RepoPath | None = Field(default=None, description="The folder that its own paths start from.")
    error: str | None = None


class Index(_Origin):
    other_files: list[RepoPath] = Field(
        default_factory=list,
        description="Of a prebuilt index, its files that are not listed, or that were taken from another index.",
    )


class Unindexed(Model):
    """A source file that is in no index."""

    path: RepoPath
    language: str


class IndexSummary(_Origin):
    files: int


class ScipIndexes(Summary):
    indexes: list[IndexSummary]
    symbols: int
    references: int


# The extensions of the languages that have a SCIP indexer.
LANGUAGES = {
    extension: language
    for language, extensions in {
        "c_cpp": "c cc cpp cxx h hh hpp hxx",
        "csharp": "cs",
        "dart": "dart",
        "go": "go",
        "java": "java",
        "javascript": "cjs js jsx mjs",
        "kotlin": "kt",
        "php": "php",
        "python": "py",
        "ruby": "rb",
        "rust": "rs",
        "scala": "scala",
        "svelte": "svelte",
        "typescript": "cts mts ts tsx",
        "visual_basic": "vb",
        "vue": "vue",
    }.items()
    for extension in extensions.split()
}


def language_of(path: str) -> str | None:
    _, dot, extension = path.rpartition(".")
    return LANGUAGES.get(extension.lower()) if dot else None


class ScipIndexFacts(Facts):
    slice_key: ClassVar[str] = "scip_index"

    sources: list[Index]
    symbols: list[Symbol]
    relationships: list[Relationship]
    documents: list[Document]
    unindexed: list[Unindexed]

    def _files_of(self, index: Index) -> list[str]:
        return [document.path for document in self.documents if document.index == index.id]

    def summary(self) -> ScipIndexes:
        return ScipIndexes(
            indexes=[
                IndexSummary(**index.model_dump(exclude={"other_files"}), files=len(self._files_of(index)))
                for index in self.sources
            ],
            symbols=len({row[0] for document in self.documents for row in document.definitions}),
            references=sum(len(document.references) for document in self.documents),
        )

    def _claim(self, index: Index) -> IndexClaim:
        # Indexes may share a language between them, so coverage is that of the language, by all of them.
        files = self._files_of(index)
        languages = set(map(language_of, files)) - {None}
        indexed = sum(language_of(document.path) in languages for document in self.documents)
        return IndexClaim(
            name="scip",
            error=index.error,
            path=index.id if index.prebuilt else None,
            part=index.id,
            files=[*files, *index.other_files] if index.prebuilt else None,
            files_indexed=indexed,
            files_in_repo=indexed + sum(file.language in languages for file in self.unindexed),
        )

    def indexes(self) -> list[IndexClaim]:
        return [self._claim(index) for index in self.sources]

    def within(self, paths: Container[str]) -> Self:
        """Keeps the symbols that the target's files use, under new numbers."""
        share = super().within(paths)
        rows = (row for file in share.documents for row in (*file.definitions, *file.references, *file.bodies))
        used = {row[0] for row in rows}
        related = [relationship for relationship in self.relationships if relationship.symbol in used]
        new = {
            old: number for number, old in enumerate(sorted(used | {relationship.target for relationship in related}))
        }
        documents = [
            file.model_copy(
                update={
                    field: [(new[row[0]], *row[1:]) for row in getattr(file, field)]
                    for field in ("definitions", "references", "bodies")
                }
            )
            for file in share.documents
        ]
        relationships = [Relationship(symbol=new[r.symbol], target=new[r.target], kind=r.kind) for r in related]
        symbols = [self.symbols[old] for old in new]
        return share.model_copy(update={"symbols": symbols, "relationships": relationships, "documents": documents})


FACTS = ScipIndexFacts
