"""raw/slo.json, and the slice `slo`."""

from typing import Literal

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim

Format = Literal["sloth", "pyrra", "openslo", "datadog", "grafana"]


class Objective(Model):
    """An SLO with several targets or windows gives one of these for each."""

    path: RepoPath
    line: int | None
    format: Format
    name: str
    service: str | None = None
    description: str | None = None
    target_percent: float | None = Field(description="Null if it is not a literal number.")
    window: str | None = Field(default=None, description="Null if the file leaves it to the tool.")
    indicator: str | None = Field(default=None, description="The kind of measure, in the format's words.")
    queries: list[str] = Field(default_factory=list)
    runbooks: list[str] = Field(default_factory=list)


class Runbook(Model):
    """A link that an SLO, an alerting rule or a catalog entry gives."""

    path: RepoPath
    line: int | None
    subject: str | None
    url: str


class Alert(Model):
    path: RepoPath
    line: int | None
    name: Verbatim
    group: str | None
    service: str | None = Field(description="Its label `service` or `app`.")
    severity: str | None
    query: str


class ObjectiveBrief(Model):
    name: str
    service: str | None
    target_percent: float | None
    window: str | None
    path: RepoPath


class Slo(Summary):
    formats: list[Format]
    objectives: list[ObjectiveBrief]
    runbooks: list[str]


class SloFacts(Facts):
    objectives: list[Objective]
    runbooks: list[Runbook]
    alerts: list[Alert] = Field(default_factory=list)

    def summary(self) -> Slo:
        return Slo(
            formats=sorted({objective.format for objective in self.objectives}),
            objectives=[
                ObjectiveBrief(**objective.model_dump(include=set(ObjectiveBrief.model_fields)))
                for objective in self.objectives
            ],
            runbooks=sorted({runbook.url for runbook in self.runbooks}),
        )


FACTS = SloFacts
