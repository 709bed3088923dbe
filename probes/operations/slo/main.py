"""Reports the service level objectives, the alerting rules, and the runbooks that they and catalog entries link to."""

from collections.abc import Iterator

from codegenie import sdk
from codegenie.delivery.kubernetes_objects import objects_in
from codegenie_schemas.slices.slo import Alert, Objective, Runbook, SloFacts
from probes.operations.slo import datadog, openslo, prometheus, terraform
from probes.operations.slo.fields import runbooks_in

_HINT = r"sloth\.slok\.dev|prometheus/v1|pyrra\.dev|openslo|DatadogSLO|\balert[\"']?:|(?i:runbook|playbook_?url)"


def _objectives(path: str, node: sdk.Node, everything: list[sdk.Node]) -> Iterator[Objective]:
    api, kind = node["apiVersion"].text or "", node["kind"].text
    if api.startswith("sloth.slok.dev/") or (node["version"].text == "prometheus/v1" and "slos" in node):
        yield from prometheus.sloth(path, node["spec"] or node)
    elif api.startswith("pyrra.dev/") and kind == "ServiceLevelObjective":
        yield prometheus.pyrra(path, node)
    elif api.startswith("openslo") and kind == "SLO":
        yield from openslo.objectives(path, node, everything)
    elif kind == "DatadogSLO":
        yield from datadog.objectives(path, node.line, node["spec"])


def gather(probe: sdk.Probe) -> SloFacts | sdk.Skip:
    documents = list(objects_in(probe, probe.matching("**/*.{yaml,yml}"), _HINT))
    everything = [node for _, node in documents]
    objectives = datadog.from_json(probe) + terraform.objectives(probe)
    runbooks = [
        Runbook(path=objective.path, line=objective.line, subject=objective.name, url=url)
        for objective in objectives
        for url in objective.runbooks
    ]
    alerts: list[Alert] = []
    for file, node in documents:
        with probe.reading(file):
            objectives += _objectives(file.path, node, everything)
            alerts += prometheus.alerts(file.path, node)
            runbooks += runbooks_in(file.path, node)
    for objective in objectives:
        if objective.target_percent is None:
            probe.warn(
                "unknown_target",
                "An objective has no target that is a literal percentage",
                objective.path,
                objective.line,
            )
    if not (objectives or runbooks or alerts):
        return sdk.Skip()
    return SloFacts(
        alerts=alerts,
        objectives=sorted(objectives, key=lambda objective: (objective.path, objective.line or 0)),
        runbooks=sorted(dict.fromkeys(runbooks), key=lambda alert: (alert.path, alert.line or 0)),
    )


if __name__ == "__main__":
    sdk.run(gather)
