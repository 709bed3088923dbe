"""Grafana's SLOs, as its Terraform provider declares them."""

from collections.abc import Iterator

from codegenie import sdk
from codegenie_schemas.slices.slo import Objective
from probes.operations.slo.fields import percent, runbook_urls, texts_under


def objectives(path: str, line: int | None, slo: sdk.Node) -> Iterator[Objective]:
    labels = {label["key"].text: label["value"].text for label in slo["label"].one_or_many()}
    for objective in slo["objectives"].one_or_many():
        yield Objective(
            path=path,
            line=line,
            format="grafana",
            name=slo["name"].text or "",
            service=labels.get("service_name") or labels.get("service"),
            description=slo["description"].text,
            target_percent=percent(objective["value"], scale=100),
            window=objective["window"].text,
            indicator=next((query["type"].text for query in slo["query"].one_or_many()), None),
            queries=texts_under(slo["query"], "query|success_metric|total_metric"),
            runbooks=runbook_urls(slo["description"].text or ""),
        )
