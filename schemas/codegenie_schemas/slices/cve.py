"""raw/cve.json, and the slice `cve_scan`."""

from collections.abc import Container
from typing import ClassVar, Literal, Self, get_args

from pydantic import Field

from codegenie_schemas.base import Facts, Model, Summary, Verbatim
from codegenie_schemas.slices.sbom import OfSources, Subject

Severity = Literal["critical", "high", "medium", "low", "negligible", "unknown"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)

_MOST_LISTED = 15


class Finding(Model):
    id: Verbatim
    aliases: list[Verbatim] = Field(description="Its other names, such as the CVE of a GitHub advisory.")
    severity: Severity
    package: Verbatim
    version: Verbatim | None
    type: str
    fix_state: Literal["fixed", "not-fixed", "wont-fix", "unknown"]
    fix_versions: list[Verbatim]
    locations: list[Verbatim] = Field(description="As in the SBOM.")


class CveScan(Summary):
    subject: Subject
    tool: Verbatim
    database_built: str
    packages_scanned: int
    finding_count: int
    fixable_count: int
    by_severity: dict[Severity, int]
    worst: list[Finding]


class CveFacts(Facts):
    slice_key: ClassVar[str] = "cve_scan"

    subject: Subject
    tool: Verbatim
    database_built: str = Field(description="Nothing that became known after this time is found.")
    packages_scanned: int
    findings: list[Finding] = Field(description="The most severe first.")

    def summary(self) -> CveScan:
        return CveScan(
            subject=self.subject,
            tool=self.tool,
            database_built=self.database_built,
            packages_scanned=self.packages_scanned,
            finding_count=len(self.findings),
            fixable_count=sum(finding.fix_state == "fixed" for finding in self.findings),
            by_severity={level: sum(finding.severity == level for finding in self.findings) for level in SEVERITIES},
            worst=self.findings[:_MOST_LISTED],
        )

    def within(self, paths: Container[str]) -> Self:
        if not isinstance(self.subject, OfSources):
            return self
        kept = [finding for finding in self.findings if any(path in paths for path in finding.locations)]
        return self.model_copy(update={"findings": kept})


FACTS = CveFacts
