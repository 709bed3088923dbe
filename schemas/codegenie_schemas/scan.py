"""What the scanners' slices share. Nothing here holds a scanned file's text."""

from collections import Counter
from collections.abc import Container, Sequence
from typing import ClassVar, Literal, Self

from pydantic import Field

from codegenie_schemas.base import Facts, IndexClaim, Model, RepoPath, Summary, Verbatim

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")

_PLACES_SHOWN = 5


class Place(Model):
    path: RepoPath
    line: int = Field(ge=1)


class Rule(Model):
    id: Verbatim
    severity: Severity
    message: str = Field(description="As the rule has it, with no matched text filled in.")
    category: str | None = None
    cwe: list[str] = Field(default_factory=list)
    pack: RepoPath | None = Field(default=None, description="The user's file that holds it; null if it is built in.")


class Match(Model):
    path: RepoPath
    line: int = Field(ge=1)
    column: int = Field(ge=1, description="In characters.")
    end_line: int = Field(ge=1)
    rule: Verbatim


class RuleMatches(Model):
    rule: Verbatim
    severity: Severity
    message: str
    count: int
    first: list[Place]


class ScanSummary(Summary):
    tool: str
    tool_version: str | None
    rules: int
    files_scanned: int
    files_not_scanned: int
    findings: int
    by_severity: dict[Severity, int]
    by_rule: list[RuleMatches]


class Scan(Facts):
    """A scanner's account of what it looked at."""

    index_name: ClassVar[str]

    tool: str
    tool_version: str | None = Field(description="Null for a tool that was supplied as a Bazel label.")
    scanned: list[RepoPath] = Field(description="The files that the tool itself reported reading.")
    not_scanned: list[RepoPath] = Field(description="Files that it should have read, but did not. Warnings say why.")
    rejected_packs: list[RepoPath] = Field(description="The user's rule files that could not be used.")

    def indexes(self) -> Sequence[IndexClaim]:
        rejected = f"Rules were not applied: {', '.join(self.rejected_packs)}" if self.rejected_packs else None
        scanned, wanted = len(self.scanned), len(self.scanned) + len(self.not_scanned)
        return [IndexClaim(name=self.index_name, error=rejected, files_indexed=scanned, files_in_repo=wanted)]

    def within(self, paths: Container[str]) -> Self:
        lists = {name: value for name, value in self if name in ("scanned", "not_scanned", "binary")}
        mine = {name: [path for path in value if path in paths] for name, value in lists.items()}
        return super().within(paths).model_copy(update=mine)


class PatternScan(Scan):
    rules: list[Rule]
    findings: list[Match]

    def summary(self) -> ScanSummary:
        places: dict[str, list[Place]] = {}
        for match in self.findings:
            places.setdefault(match.rule, []).append(Place(path=match.path, line=match.line))
        by_rule = [
            RuleMatches(
                rule=rule.id,
                severity=rule.severity,
                message=rule.message,
                count=len(found),
                first=found[:_PLACES_SHOWN],
            )
            for rule in self.rules
            if (found := places.get(rule.id))
        ]
        severities: Counter[Severity] = Counter()
        for matches in by_rule:
            severities[matches.severity] += matches.count
        return ScanSummary(
            tool=self.tool,
            tool_version=self.tool_version,
            rules=len(self.rules),
            files_scanned=len(self.scanned),
            files_not_scanned=len(self.not_scanned),
            findings=len(self.findings),
            by_severity={severity: severities[severity] for severity in SEVERITIES},
            by_rule=sorted(by_rule, key=lambda tally: (SEVERITIES.index(tally.severity), -tally.count, tally.rule)),
        )
