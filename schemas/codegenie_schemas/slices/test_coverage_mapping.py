"""raw/test-coverage-mapping.json, and the slice `test_coverage_mapping`."""

from collections.abc import Container, Sequence
from typing import Literal, Self

from pydantic import Field

from codegenie_schemas.base import Facts, IndexClaim, Model, RepoPath, Summary, Verbatim

Format = Literal["lcov", "cobertura", "istanbul", "jacoco", "go", "coverage_py"]
LineRange = tuple[int, int]  # The first line and the last.

_MOST_FILES = 10


class Report(Model):
    path: RepoPath
    format: Format
    unmatched: list[RepoPath] = Field(description="Files that it names, which are not exactly one file here.")
    contradiction: Verbatim | None = Field(
        default=None, description="What shows that it is of other versions of the files."
    )
    blob_ids: dict[RepoPath, list[Verbatim]] = Field(
        default_factory=dict, description="git's ids for it and for the files that it names, for index health."
    )


class CoveringTest(Model):
    file: RepoPath
    names: list[Verbatim] = Field(description="The tests in that file, as the report names them.")
    lines: list[LineRange] = Field(description="What they ran of the covered file.")


class CoveredFile(Model):
    """All the reports together: a line is hit if any of them says so."""

    path: RepoPath
    reports: list[RepoPath]
    lines_found: int | None = Field(description="Null if no report lists the lines that did not run.")
    lines_hit: int
    missed: list[LineRange]
    tests: list[CoveringTest] = Field(description="Empty unless a report says which test ran it.")


class FileShare(Model):
    path: RepoPath
    lines_found: int
    lines_hit: int


class CoverageSummary(Summary):
    reports: list[RepoPath]
    file_count: int
    files_with_known_tests: int
    lines_found: int
    lines_hit: int = Field(description="Of `lines_found`.")
    most_missed: list[FileShare]


class CoverageFacts(Facts):
    reports: list[Report]
    files: list[CoveredFile]

    def tests_covering(self, path: str, lines: LineRange | None = None) -> list[CoveringTest]:
        """The tests that are known to have run a file, or any of these lines of it."""
        tests = [test for file in self.files if file.path == path for test in file.tests]
        return [t for t in tests if not lines or any(first <= lines[1] and lines[0] <= last for first, last in t.lines)]

    def indexes(self) -> Sequence[IndexClaim]:
        return [
            IndexClaim(name="coverage", part=report.path, error=report.contradiction, blob_ids=report.blob_ids)
            for report in self.reports
        ]

    def within(self, paths: Container[str]) -> Self:
        files = [file for file in self.files if file.path in paths]
        used = {report for file in files for report in file.reports}
        return self.model_copy(update={"files": files, "reports": [r for r in self.reports if r.path in used]})

    def summary(self) -> CoverageSummary:
        shares = [
            FileShare(path=file.path, lines_found=file.lines_found, lines_hit=file.lines_hit)
            for file in self.files
            if file.lines_found
        ]
        incomplete = [share for share in shares if share.lines_hit < share.lines_found]
        return CoverageSummary(
            reports=[report.path for report in self.reports],
            file_count=len(self.files),
            files_with_known_tests=sum(bool(file.tests) for file in self.files),
            lines_found=sum(share.lines_found for share in shares),
            lines_hit=sum(share.lines_hit for share in shares),
            most_missed=sorted(incomplete, key=lambda share: share.lines_hit - share.lines_found)[:_MOST_FILES],
        )


FACTS = CoverageFacts
