"""Datadog's SLOs: as its API's JSON, as Terraform resources, or as objects for its operator."""

from collections.abc import Iterator

from codegenie import sdk
from codegenie.delivery.kubernetes_objects import text_to_search
from codegenie_schemas.slices.slo import Objective
from probes.operations.slo.fields import percent, runbook_urls, texts_under


def objectives(path: str, line: int | None, slo: sdk.Node) -> Iterator[Objective]:
    tags = dict(tag.partition(":")[::2] for tag in slo["tags"].texts())
    for threshold in slo["thresholds"].elements() or [slo]:
        yield Objective(
            path=path,
            line=line,
            format="datadog",
            name=slo["name"].text or "",
            service=tags.get("service"),
            description=slo["description"].text,
            target_percent=percent(
                threshold["target"] or threshold["targetThreshold"] or threshold["target_threshold"]
            ),
            window=threshold["timeframe"].text,
            indicator=slo["type"].text,
            queries=texts_under(slo, "numerator|denominator|query"),
            runbooks=runbook_urls(slo["description"].text or ""),
        )


def from_json(probe: sdk.Probe) -> list[Objective]:
    found: list[Objective] = []
    for file in probe.matching("**/*.json"):
        if '"timeframe"' in text_to_search(file):
            with probe.reading(file):
                document = file.json()
                for slo in (document["data"] or document).one_or_many():
                    if slo["type"].text in ("metric", "monitor", "time_slice"):
                        found += objectives(file.path, slo["name"].line, slo)
    return found
