"""Prometheus's alerting rules, and Sloth and Pyrra, which generate such rules."""

from collections.abc import Iterator

from codegenie import sdk
from codegenie_schemas.slices.slo import Alert, Objective
from probes.operations.slo.fields import percent, runbook_links, texts_under


def sloth(path: str, spec: sdk.Node) -> Iterator[Objective]:
    """The window is an option of the `sloth` command, so the file does not tell."""
    for slo in spec["slos"].elements():
        yield Objective(
            path=path,
            line=slo.line,
            format="sloth",
            name=slo["name"].text or "",
            service=spec["service"].text,
            description=slo["description"].text,
            target_percent=percent(slo["objective"]),
            indicator=next(iter(slo["sli"].keys()), None),
            queries=texts_under(slo["sli"], r".*[qQ]uery"),
            runbooks=runbook_links(slo),
        )


def pyrra(path: str, node: sdk.Node) -> Objective:
    spec, labels = node["spec"], node["metadata"]["labels"]
    return Objective(
        path=path,
        line=node.line,
        format="pyrra",
        name=node["metadata"]["name"].text or "",
        service=labels["pyrra.dev/service"].text or labels["service"].text or labels["app.kubernetes.io/name"].text,
        description=spec["description"].text,
        target_percent=percent(spec["target"]),
        window=spec["window"].text,
        indicator=next(iter(spec["indicator"].keys()), None),
        queries=texts_under(spec["indicator"], "metric"),
        runbooks=runbook_links(node),
    )


def alerts(path: str, node: sdk.Node) -> Iterator[Alert]:
    """Of a rule file, or of the operator's PrometheusRule."""
    for group in (node["spec"]["groups"] or node["groups"]).elements():
        for rule in group["rules"].elements():
            if name := rule["alert"].text:
                labels = rule["labels"]
                yield Alert(
                    path=path,
                    line=rule.line,
                    name=name,
                    group=group["name"].text,
                    service=labels["service"].text or labels["app"].text,
                    severity=labels["severity"].text,
                    query=" ".join((rule["expr"].text or "").split()),
                )
