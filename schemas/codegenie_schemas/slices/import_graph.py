"""Which file imports which."""

from collections import Counter
from collections.abc import Container, Iterable
from typing import Literal, Self

from pydantic import Field

from codegenie_schemas.base import Facts, IndexClaim, Model, RepoPath, Summary, Verbatim

EdgeKind = Literal["value", "dynamic", "type"]
UnresolvedReason = Literal["not_found", "not_exported", "not_built", "ambiguous", "computed", "outside_repository"]

_MOST_LISTED = 15


class Edge(Model):
    from_: RepoPath = Field(alias="from")
    to: RepoPath
    kind: EdgeKind = Field(description="The strongest of the pair's imports: value, then dynamic, then type.")
    line: int = Field(description="Of the first import.")


class External(Model):
    from_: RepoPath = Field(alias="from")
    package: Verbatim
    standard: bool = Field(default=False, description="Whether it comes with the language or its runtime.")
    line: int


class Unresolved(Model):
    from_: RepoPath = Field(alias="from")
    specifier: Verbatim = Field(description="As written. In a computed one, `*` stands for what is not literal.")
    reason: UnresolvedReason
    line: int
    candidates: list[RepoPath] = Field(default=[], description="The files that it may mean, such as those that tie.")
    prefix: RepoPath | None = Field(
        default=None,
        description="It could lead to any file of its runtime whose path starts with this, which may be empty.",
    )


class Implementation(Model):
    """Whatever includes the header runs the file at `path` too."""

    header: RepoPath
    path: RepoPath


class Modules(Model):
    path: RepoPath
    specifiers: dict[str, list[RepoPath]] = Field(
        description="The files of each module that its record in `raw/code/` names: none if it is unresolved. "
        "A third party's is left out."
    )


class Language(Model):
    name: Verbatim
    covered: bool = Field(description="Whether its imports are read at all.")
    files: list[RepoPath]


class LanguageCount(Model):
    name: str
    files: int


class ImportedFile(Model):
    path: RepoPath
    importers: int


class ImportedPackage(Model):
    package: Verbatim
    importers: int


class ImportSummary(Summary):
    files: int = Field(description="Those whose imports were read.")
    unread_files: int
    languages: list[LanguageCount]
    languages_not_covered: list[LanguageCount]
    edges: int
    edges_by_kind: dict[str, int]
    unresolved: int
    unresolved_by_reason: dict[str, int]
    most_imported: list[ImportedFile]
    most_used_packages: list[ImportedPackage] = Field(description="Third parties' only.")


def _ranked(names: Iterable[str]) -> list[tuple[str, int]]:
    return sorted(Counter(names).items(), key=lambda item: (-item[1], item[0]))[:_MOST_LISTED]


class ImportGraph(Facts):
    edges: list[Edge]
    external: list[External]
    unresolved: list[Unresolved]
    implementations: list[Implementation] = Field(default=[], description="Of C and C++.")
    modules: list[Modules] = Field(default=[], description="For linking symbols.")
    languages: list[Language] = Field(default=[], description="Every source file, under its language.")
    unread: list[RepoPath] = Field(default=[], description="The files of covered languages that could not be read.")

    def _counts(self, *, covered: bool) -> list[LanguageCount]:
        counts = [
            LanguageCount(name=language.name, files=len(language.files))
            for language in self.languages
            if language.covered == covered
        ]
        return sorted(counts, key=lambda count: (-count.files, count.name))

    def _covered_files(self) -> int:
        return sum(len(language.files) for language in self.languages if language.covered)

    def summary(self) -> ImportSummary:
        packages = _ranked(use.package for use in self.external if not use.standard)
        return ImportSummary(
            files=self._covered_files() - len(self.unread),
            unread_files=len(self.unread),
            languages=self._counts(covered=True),
            languages_not_covered=self._counts(covered=False),
            edges=len(self.edges),
            edges_by_kind=dict(_ranked(edge.kind for edge in self.edges)),
            unresolved=len(self.unresolved),
            unresolved_by_reason=dict(_ranked(item.reason for item in self.unresolved)),
            most_imported=[ImportedFile(path=path, importers=n) for path, n in _ranked(e.to for e in self.edges)],
            most_used_packages=[ImportedPackage(package=name, importers=n) for name, n in packages],
        )

    def indexes(self) -> list[IndexClaim]:
        covered = self._covered_files()
        return [IndexClaim(name="import_graph", files_indexed=covered - len(self.unread), files_in_repo=covered)]

    def within(self, paths: Container[str]) -> Self:
        languages = [
            language.model_copy(update={"files": [f for f in language.files if f in paths]})
            for language in self.languages
        ]
        return (
            super()
            .within(paths)
            .model_copy(
                update={
                    "languages": [language for language in languages if language.files],
                    "unread": [path for path in self.unread if path in paths],
                }
            )
        )


FACTS = ImportGraph
