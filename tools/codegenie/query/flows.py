"""Where untrusted data goes, as a taint analysis found it."""

import re
from collections import defaultdict
from dataclasses import dataclass

from codegenie.query.answer import Answer, answer, weakest
from codegenie.query.snapshot import Snapshot
from codegenie.query.subjects import parse_name, the_one, written_definitions
from codegenie_schemas.confidence import AdapterConfidence, Degraded, Unavailable
from codegenie_schemas.scan import SEVERITIES, Place, Severity
from codegenie_schemas.slices.security_index import Flow, SecurityFacts

_HOW_TO_ANALYZE = "gather with --profile full, or with --index sarif:PATH@COMMIT"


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


@dataclass(frozen=True)
class Taint:
    rule: str
    severity: Severity
    message: str
    steps: list[str]
    sink: str
    source: str | None = None
    category: str | None = None


def _flows(snapshot: Snapshot) -> list[Flow]:
    facts = snapshot.index.facts(SecurityFacts)
    return sorted(facts.flows if facts else (), key=lambda flow: SEVERITIES.index(flow.severity))


def _confidence(snapshot: Snapshot) -> AdapterConfidence:
    """Code that no analysis has read is not clean."""
    facts, of_probe = snapshot.index.facts(SecurityFacts), snapshot.confidence("security_index")
    if not (facts and facts.analyses):
        return weakest(Unavailable(f"no data flows were analyzed: {_HOW_TO_ANALYZE}"), of_probe)
    errors = [
        Degraded(f"the analysis by {each.tool} is incomplete: {each.error}") for each in facts.analyses if each.error
    ]
    return weakest(of_probe, snapshot.index_health("sarif"), *errors)


def _is_of(flow: Flow, category: str) -> bool:
    def plain(text: str) -> str:
        return re.sub(r"[^a-z0-9]+", "-", text.lower())

    return plain(category) in map(plain, flow.cwe) or any(
        plain(category) in plain(t) for t in (flow.category or "", flow.rule)
    )


def find_sinks(snapshot: Snapshot, category: str | None) -> Answer[Sink]:
    """`category` is part of a category's or a rule's name, or a CWE."""
    by_sink = defaultdict(list)
    for flow in _flows(snapshot):
        if not category or _is_of(flow, category):
            by_sink[flow.sink, flow.rule].append(flow)
    sinks = (
        Sink(
            at.path,
            at.line,
            rule,
            all_[0].severity,
            all_[0].cwe,
            len({f.source for f in all_} - {None}),
            all_[0].category,
        )
        for (at, rule), all_ in by_sink.items()
    )
    return answer(sinks, _confidence(snapshot))


def _spans(snapshot: Snapshot, place: str) -> dict[str, range | None]:
    """The files that it names, each with the lines, if it names any."""
    file, _, line = place.rpartition(":")
    if line.isdecimal() and file:
        return dict.fromkeys(snapshot.files_named(file), range(int(line), int(line) + 1))
    is_path = snapshot.find_file(place) or any(map(snapshot.files_under, snapshot.spellings(place)))
    found = [] if is_path else the_one(place, written_definitions(snapshot, parse_name(snapshot, place)))
    if found and found[0].file:
        return {found[0].file: range(min(d.line or 1 for d in found), max(d.end_line or 1 for d in found) + 1)}
    return dict.fromkeys(snapshot.files_named(place))


def _text(place: Place) -> str:
    return f"{place.path}:{place.line}"


def track_taint(snapshot: Snapshot, place: str) -> Answer[Taint]:
    """The flows that start at, pass through or end at a folder, a file, `FILE:LINE` or a symbol."""
    spans = _spans(snapshot, place)
    found = (
        Taint(
            f.rule,
            f.severity,
            f.message,
            list(map(_text, f.steps)),
            _text(f.sink),
            _text(f.source) if f.source else None,
            f.category,
        )
        for f in _flows(snapshot)
        if any(at.path in spans and at.line in (spans[at.path] or [at.line]) for at in f.places())
    )
    return answer(found, _confidence(snapshot))
