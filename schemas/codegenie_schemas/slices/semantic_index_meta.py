"""How much of the repository its SCIP indexes describe."""

from collections import Counter, defaultdict
from typing import ClassVar

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim

_MOST_LISTED = 10


class FileCoverage(Model):
    path: RepoPath
    language: str
    indexer: Verbatim | None = Field(description="With its version. Null if the file is in no index.")
    external_references: dict[str, int] = Field(description="By package, its uses of symbols that no index defines.")


class LanguageCoverage(Model):
    language: str
    files_indexed: int
    files_in_repo: int
    indexers: list[Verbatim]


class Gap(Model):
    folder: RepoPath
    files: int


class ExternalPackage(Model):
    package: Verbatim
    references: int


class SemanticIndex(Summary):
    languages: list[LanguageCoverage]
    largest_gaps: list[Gap] = Field(description="The folders, two levels deep, with the most files in no index.")
    external_packages: list[ExternalPackage] = Field(description="The most used of those that the indexers resolved.")


def _coverage(language: str, files: list[FileCoverage]) -> LanguageCoverage:
    indexers = [file.indexer for file in files if file.indexer]
    return LanguageCoverage(
        language=language, files_indexed=len(indexers), files_in_repo=len(files), indexers=sorted(set(indexers))
    )


class SemanticIndexMetaFacts(Facts):
    slice_key: ClassVar[str] = "semantic_index"

    files: list[FileCoverage]

    def summary(self) -> SemanticIndex:
        by_language = defaultdict(list)
        external: Counter[str] = Counter()
        for file in self.files:
            by_language[file.language].append(file)
            external.update(file.external_references)
        gaps = Counter("/".join(file.path.split("/")[:-1][:2]) or "." for file in self.files if not file.indexer)
        languages = [_coverage(language, files) for language, files in sorted(by_language.items())]
        return SemanticIndex(
            languages=sorted(languages, key=lambda coverage: -coverage.files_in_repo),
            largest_gaps=[Gap(folder=folder, files=count) for folder, count in gaps.most_common(_MOST_LISTED)],
            external_packages=[ExternalPackage(package=p, references=n) for p, n in external.most_common(_MOST_LISTED)],
        )


FACTS = SemanticIndexMetaFacts
