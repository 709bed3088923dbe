"""OpenSLO, from v1alpha to v2alpha."""

from collections.abc import Iterator

from codegenie import sdk
from codegenie_schemas.slices.slo import Objective
from probes.operations.slo.fields import percent, runbook_links, texts_under

_UNITS = {"Month": "M", "Quarter": "Q", "Year": "Y"}  # The others are their first letter, in lower case.


def _window(spec: sdk.Node) -> str | None:
    window = spec["timeWindow"][0] or spec["timeWindows"][0]
    if "count" in window:
        unit = window["unit"].text or ""
        return f"{window['count'].text}{_UNITS.get(unit, unit[:1].lower())}"
    return window["duration"].text


def _indicator(holder: sdk.Node, everything: list[sdk.Node]) -> sdk.Node:
    name = holder["indicatorRef"].text or holder["sliRef"].text
    referred = (
        document
        for document in everything
        if document["kind"].text == "SLI" and document["metadata"]["name"].text == name
    )
    found = next(referred, holder["indicator"] or holder["sli"])
    return found["spec"] or found


def objectives(path: str, node: sdk.Node, everything: list[sdk.Node]) -> Iterator[Objective]:
    """`everything` holds the SLIs that it may refer to."""
    spec = node["spec"]
    targets = spec["objectives"].elements()
    for target in targets or [node]:
        indicator = _indicator(target, everything) or _indicator(spec, everything) or target
        yield Objective(
            path=path,
            line=target.line if len(targets) > 1 else node.line,
            format="openslo",
            name=node["metadata"]["name"].text or "",
            service=spec["service"].text or spec["serviceRef"].text,
            description=spec["description"].text,
            target_percent=percent(target["target"], 100) if "target" in target else percent(target["targetPercent"]),
            window=_window(spec),
            indicator=next((key for key, _ in indicator.items() if "Metric" in key), None),
            queries=texts_under(indicator, "query|promql"),
            runbooks=runbook_links(node),
        )
