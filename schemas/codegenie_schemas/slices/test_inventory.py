"""raw/test-inventory.json, and the slice `test_inventory`."""

from collections import Counter
from collections.abc import Container
from typing import Literal, Self

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim

Kind = Literal["unit", "integration", "e2e", "smoke"]

_MOST_SUITES = 15


class Invocation(Model):
    """How to run chosen tests: the command, `before`, and their arguments with `between` between them."""

    command: str
    before: str = " "
    between: str = " "
    runs_all_alone: bool = Field(default=True, description="Whether the command, with no argument, runs all of them.")


class InventoriedFile(Model):
    path: RepoPath
    framework: str = Field(description="`unknown` for a file that is named as a test, where nothing says what runs it.")
    kind: Kind = Field(description="As its path, its framework or a tag in it says; `unit` if none does.")
    project: RepoPath = Field(description="The `path` of its suite.")
    command: str | None = Field(default=None, description="What runs it, if its suite's command does not.")
    inline: bool = Field(default=False, description="It is a source file that holds its own tests, as in Rust.")
    invocation: int | None = Field(default=None, description="A position in `invocations`.")
    argument: Verbatim | None = Field(default=None, description="What selects it there. Null if nothing can.")


class Suite(Model):
    """The tests that one framework runs in one project."""

    path: RepoPath = Field(description="The project's folder, in which `command` is run.")
    framework: str
    configs: list[RepoPath] = Field(description="Where its settings were read. Empty if the defaults hold.")
    command: str | None
    setup_files: list[RepoPath] = Field(description="What its settings load before every test.")


class CoverageFile(Model):
    path: RepoPath
    kind: Literal["report", "config"]


class SuiteSummary(Model):
    path: RepoPath
    framework: str
    command: str | None
    files: int


class InventorySummary(Summary):
    test_file_count: int
    frameworks: dict[str, int] = Field(description="The number of test files of each.")
    kinds: dict[Kind, int]
    suite_count: int
    largest_suites: list[SuiteSummary]
    smoke_tests: list[RepoPath]
    coverage_files: list[CoverageFile]


class InventoryFacts(Facts):
    test_files: list[InventoriedFile]
    suites: list[Suite]
    coverage_files: list[CoverageFile]
    invocations: list[Invocation] = Field(default_factory=list)

    def within(self, paths: Container[str]) -> Self:
        share = super().within(paths)
        used = {(test.project, test.framework) for test in share.test_files}
        return share.model_copy(
            update={
                "suites": [s for s in self.suites if (s.path, s.framework) in used],
                "invocations": self.invocations,
            }
        )

    def summary(self) -> InventorySummary:
        sizes = Counter((test.project, test.framework) for test in self.test_files)
        suites = [
            SuiteSummary(path=s.path, framework=s.framework, command=s.command, files=sizes[s.path, s.framework])
            for s in self.suites
        ]
        return InventorySummary(
            test_file_count=len(self.test_files),
            frameworks=dict(Counter(test.framework for test in self.test_files).most_common()),
            kinds=dict(Counter(test.kind for test in self.test_files).most_common()),
            suite_count=len(suites),
            largest_suites=sorted(suites, key=lambda suite: -suite.files)[:_MOST_SUITES],
            smoke_tests=[test.path for test in self.test_files if test.kind == "smoke"],
            coverage_files=self.coverage_files,
        )


FACTS = InventoryFacts
