"""Where secrets are, by place, rule and fingerprint. Never the secrets themselves."""

from collections import Counter

from pydantic import Field

from codegenie_schemas.base import Model, RepoPath, Summary, Verbatim
from codegenie_schemas.scan import Scan

_FINDINGS_SHOWN = 30


class Secret(Model):
    path: RepoPath
    line: int = Field(ge=1)
    rule: Verbatim
    fingerprint: Verbatim = Field(
        description="For a key of a known form, the start of its BLAKE3. For any other, of its place."
    )


class PastSecret(Secret):
    commit: Verbatim = Field(description="A commit that added it. `path` and `line` are as of that commit.")


class History(Model):
    commits: int
    shallow: bool = Field(description="Whether older commits are missing from this clone.")


class SecretSummary(Summary):
    tool: str
    tool_version: str | None
    files_scanned: int
    files_not_scanned: int
    binary_files_left_out: int
    history: History | None = Field(description="Null if the history was not scanned.")
    distinct_secrets: int
    by_rule: dict[str, int]
    finding_count: int
    findings: list[Secret]
    history_finding_count: int | None
    history_findings: list[PastSecret] | None


class SecretFacts(Scan):
    index_name = "secret_scan"

    binary: list[RepoPath] = Field(description="Images, archives and the like, which are not scanned.")
    findings: list[Secret]
    history: History | None = None
    history_findings: list[PastSecret] = Field(default_factory=list)

    def summary(self) -> SecretSummary:
        everything = [*self.findings, *self.history_findings]
        return SecretSummary(
            tool=self.tool,
            tool_version=self.tool_version,
            files_scanned=len(self.scanned),
            files_not_scanned=len(self.not_scanned),
            binary_files_left_out=len(self.binary),
            history=self.history,
            distinct_secrets=len({secret.fingerprint for secret in everything}),
            by_rule=dict(sorted(Counter(secret.rule for secret in everything).items())),
            finding_count=len(self.findings),
            findings=self.findings[:_FINDINGS_SHOWN],
            history_finding_count=len(self.history_findings) if self.history else None,
            history_findings=self.history_findings[:_FINDINGS_SHOWN] if self.history else None,
        )


FACTS = SecretFacts
