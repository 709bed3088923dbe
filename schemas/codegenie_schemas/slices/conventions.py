"""`conventions/*.yaml`, raw/conventions.json, and its key in the slice `organizational`."""

from collections.abc import Container, Sequence
from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from codegenie_schemas.base import Facts, IndexClaim, Model, RepoPath, Summary, Verbatim

Kind = Literal["dockerfile_pattern", "dockerfile_pattern_inverted", "file_pattern", "any_file_pattern", "missing_file"]
Outcome = Literal["pass", "fail", "not_applicable", "unknown"]


class ConventionRule(Model):
    """What a user writes."""

    id: Verbatim = Field(min_length=1)
    kind: Kind
    description: str | None = None
    pattern: str | None = Field(default=None, description="A regular expression; `^` and `$` match at each line.")
    file_glob: Verbatim | None = Field(default=None, description="From the root. Optional for the Dockerfile kinds.")

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if (self.kind == "missing_file") == bool(self.pattern):
            raise ValueError(f"the kind {self.kind} {'takes no' if self.pattern else 'needs a'} `pattern`")
        if not (self.file_glob or self.kind.startswith("dockerfile")):
            raise ValueError(f"the kind {self.kind} needs a `file_glob`")
        return self


class Violation(Model):
    path: RepoPath
    line: int | None = Field(description="Null where the fault is that something is missing, or the file itself.")


def outcome_of(kind: Kind, passing: Sequence[object], failing: Sequence[object], unread: Sequence[object]) -> Outcome:
    if kind == "any_file_pattern" and (passing or unread):
        return "pass" if passing else "unknown"
    if failing or unread:
        return "fail" if failing else "unknown"
    return "pass" if passing or kind == "missing_file" else "not_applicable"


class Convention(ConventionRule):
    declared_in: RepoPath
    line: int | None
    outcome: Outcome
    violations: list[Violation]
    passing: list[RepoPath]
    unread: list[RepoPath] = Field(description="Files that it covers, but that could not be searched.")

    def within(self, paths: Container[str]) -> Self:
        if self.kind == "any_file_pattern":  # It is said of the whole repository.
            return self
        passing, unread = ([path for path in files if path in paths] for files in (self.passing, self.unread))
        violations = [violation for violation in self.violations if violation.path in paths]
        outcome = outcome_of(self.kind, passing, violations, unread)
        return self.model_copy(
            update={"outcome": outcome, "violations": violations, "passing": passing, "unread": unread}
        )


class FirstViolation(Violation):
    id: Verbatim
    files: int = Field(description="How many files break this rule.")


class ConventionsOverview(Model):
    followed: list[Verbatim]
    violated: list[Verbatim]
    not_applicable: list[Verbatim]
    undecided: list[Verbatim]
    first_violations: list[FirstViolation]


class ConventionsSummary(Summary):
    conventions: ConventionsOverview


class ConventionsFacts(Facts):
    slice_key: ClassVar[str] = "organizational"

    conventions: list[Convention]
    refused: int = Field(description="How many rules and rule files could not be loaded. Each has a warning.")

    def indexes(self) -> Sequence[IndexClaim]:
        # Rules that were not checked must not pass for rules that hold, so they make this index stale.
        unchecked = self.refused + sum(convention.outcome == "unknown" for convention in self.conventions)
        error = f"{unchecked} of the rules or rule files could not be checked" if unchecked else None
        return [IndexClaim(name="conventions", error=error)]

    def within(self, paths: Container[str]) -> Self:
        return self.model_copy(update={"conventions": [convention.within(paths) for convention in self.conventions]})

    def _ids(self, outcome: Outcome) -> list[str]:
        return [convention.id for convention in self.conventions if convention.outcome == outcome]

    def summary(self) -> ConventionsSummary:
        first_violations = [
            FirstViolation(id=c.id, files=len({violation.path for violation in c.violations}), **dict(c.violations[0]))
            for c in self.conventions
            if c.violations
        ]
        return ConventionsSummary(
            conventions=ConventionsOverview(
                followed=self._ids("pass"),
                violated=self._ids("fail"),
                not_applicable=self._ids("not_applicable"),
                undecided=self._ids("unknown"),
                first_violations=first_violations,
            )
        )


FACTS = ConventionsFacts
