"""Data flows from sources to sinks, as semgrep's taint mode or a supplied SARIF log found them."""

from collections import Counter
from collections.abc import Container, Sequence
from typing import Self

from pydantic import Field

from codegenie_schemas.base import Facts, IndexClaim, Model, RepoPath, Summary, Verbatim
from codegenie_schemas.scan import SEVERITIES, Place, Severity

_FLOWS_SHOWN = 20


class Flow(Model):
    rule: Verbatim
    severity: Severity
    message: str = Field(
        description="The rule's description. A result's own message may quote code, so it is not kept."
    )
    category: str | None = Field(description="Such as `sql-injection`: the rule's own, or else that of its CWE.")
    cwe: list[str] = Field(description="Such as `CWE-89`.")
    tool: str
    source: Place | None = Field(description="Null if the tool named only the sink.")
    sink: Place
    steps: list[Place] = Field(description="What lies between the source and the sink, in order.")

    def places(self) -> list[Place]:
        return [*filter(None, [self.source]), *self.steps, self.sink]


class Analysis(Model):
    """One run of one tool."""

    tool: str
    tool_version: str | None
    log: RepoPath | None = Field(description="The supplied SARIF file; null if the gather ran the tool.")
    files_scanned: int | None = Field(description="Null if the log does not say.")
    suppressed: int = Field(default=0, description="Results that the log marks as suppressed, which are left out.")
    error: str | None = Field(default=None, description="Why its results are incomplete.")


class FlowEnds(Model):
    rule: Verbatim
    category: str | None
    source: Place | None
    sink: Place


class SecuritySummary(Summary):
    analyses: list[Analysis]
    flow_count: int
    by_category: dict[str, int]
    flows: list[FlowEnds]


class SecurityFacts(Facts):
    analyses: list[Analysis]
    flows: list[Flow]

    def summary(self) -> SecuritySummary:
        worst = sorted(self.flows, key=lambda flow: (flow.source is None, SEVERITIES.index(flow.severity)))
        return SecuritySummary(
            analyses=self.analyses,
            flow_count=len(self.flows),
            by_category=dict(sorted(Counter(flow.category or "other" for flow in self.flows).items())),
            flows=[
                FlowEnds(rule=flow.rule, category=flow.category, source=flow.source, sink=flow.sink)
                for flow in worst[:_FLOWS_SHOWN]
            ],
        )

    def indexes(self) -> Sequence[IndexClaim]:
        return [
            IndexClaim(name="sarif", path=analysis.log, error=analysis.error)
            for analysis in self.analyses
            if analysis.log
        ]

    def within(self, paths: Container[str]) -> Self:
        touching = [flow for flow in self.flows if any(place.path in paths for place in flow.places())]
        return self.model_copy(update={"flows": touching})


FACTS = SecurityFacts
