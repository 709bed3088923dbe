"""`find-sinks`."""

import re
from collections import defaultdict
from dataclasses import dataclass

from codegenie.query.answer import Answer
from codegenie.query.flows import flows_basis, known_flows
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Tool, Verb
from codegenie_schemas.scan import Severity
from codegenie_schemas.slices.security_index import Flow


@dataclass(frozen=True)
class Sink:
    file: str
    line: int
    rule: str
    severity: Severity
    cwe: list[str]
    sources: int
    """How many distinct sources are known to reach it."""
    category: str | None = None


def _is_of(flow: Flow, category: str) -> bool:
    def plain(text: str) -> str:
        return re.sub(r"[^a-z0-9]+", "-", text.lower())

    return plain(category) in map(plain, flow.cwe) or any(
        plain(category) in plain(t) for t in (flow.category or "", flow.rule)
    )


def find_sinks(snapshot: Snapshot, category: str | None = None) -> Answer[Sink]:
    """Where untrusted data ends up, by a category such as sql-injection or CWE-89."""
    by_sink = defaultdict(list)
    for flow in known_flows(snapshot):
        if not category or _is_of(flow, category):
            by_sink[flow.sink, flow.rule].append(flow)
    sinks = (
        Sink(
            at.path,
            at.line,
            rule,
            flows[0].severity,
            flows[0].cwe,
            len({f.source for f in flows} - {None}),
            flows[0].category,
        )
        for (at, rule), flows in by_sink.items()
    )
    return flows_basis(snapshot).answer(sinks)


VERB = Verb(find_sinks, "[CATEGORY]", [Tool("find_sinks")])
