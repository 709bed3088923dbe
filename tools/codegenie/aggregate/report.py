"""Writes CONTEXT_REPORT.md."""

import importlib
import importlib.util
from collections import defaultdict
from typing import assert_never

from codegenie.aggregate.markdown import Code, Page, Text, codes, count, place
from codegenie.aggregate.results import Gathered
from codegenie_schemas.catalog import raw_file_name
from codegenie_schemas.envelope import Envelope, Failed, ProbeWarning, Ran, Skipped
from codegenie_schemas.health import CommitsBehind, CoverageGap, DigestMismatch, Fresh, Freshness, IndexerError

_SKIP_REASONS = {
    "no_inputs": "Nothing to read",
    "not_configured": "Not configured",
    "not_in_profile": "Not run in this profile, so nothing is known",
    "tool_missing": "Not run for lack of a tool, so nothing is known",
}


def describe_freshness(freshness: Freshness) -> str:
    if isinstance(freshness, Fresh):
        return "fresh"
    match reason := freshness.reason:
        case CommitsBehind():
            detail = f"built at {reason.last_indexed[:12]}, {count(reason.n, 'commit')} from HEAD"
        case DigestMismatch():
            detail = f"{reason.path} has changed since" if reason.path else "built from other content than is here now"
        case CoverageGap():
            detail = f"covers {reason.files_indexed:,} of {count(reason.files_in_repo, 'file')}"
        case IndexerError():
            detail = reason.message
        case _:
            assert_never(reason)
    return f"stale ({reason.kind}): {detail}"


def _confidence(page: Page, envelope: Envelope, redactions: int) -> None:
    page.heading("Confidence")
    by_confidence: dict[str, list[str]] = {"high": [], "medium": [], "low": []}
    skipped: dict[str, list[str]] = defaultdict(list)
    lines: list[Text] = []
    for name, status in envelope.probes.items():
        match status:
            case Ran():
                by_confidence[status.confidence].append(name)
            case Skipped(reason="tool_missing", message=str(message)):
                lines.append(("Not run: ", Code(name), f". {message}"))
            case Skipped():
                skipped[_SKIP_REASONS[status.reason]].append(name)
            case Failed():
                lines.append(("Failed: ", Code(name), f" ({status.reason}). {status.message or ''}"))
            case _:
                assert_never(status)
    groups = {f"{level.title()} confidence": names for level, names in by_confidence.items()} | skipped
    lines += [(f"{title}: ", *_listed(names)) for title, names in groups.items() if names]
    if redactions:
        lines.append(f"Redacted: {count(redactions, 'secret')}, each replaced by its fingerprint")
    page.bullets(lines)
    page.table(
        ["Index", "Freshness", "Confidence"],
        [
            (Code(name), describe_freshness(health.freshness), health.confidence)
            for name, health in envelope.index_health.items()
        ],
    )


def _listed(names: list[str]) -> list[Text]:
    parts: list[Text] = [part for name in codes(names) for part in (", ", name)]
    return parts[1:]


def _warnings(page: Page, warnings: dict[str, list[ProbeWarning]]) -> None:
    if not warnings:
        return
    page.heading("Warnings")
    # Each probe's first warnings come before any probe's later ones, so that one noisy probe hides no other.
    ranked = sorted((rank, name) for name, own in warnings.items() for rank in range(len(own)))
    rows = [(Code(name), place((w := warnings[name][rank]).path, w.line), w.message) for rank, name in ranked]
    page.table(["Probe", "Where", "What"], rows)


def _section(page: Page, probe: Gathered) -> None:
    module = f"codegenie.aggregate.sections.{type(probe.model).__module__.rpartition('.')[2]}"
    if probe.model is not None and importlib.util.find_spec(module):
        importlib.import_module(module).render(probe.model, page)
    elif probe.summary is not None:
        page.heading(probe.name.replace("_", " ").capitalize())
        page.bullets(
            (key, ": ", count(len(value), "item") if isinstance(value, (list, dict)) else str(value))
            for key, value in probe.summary.items()
        )
        page.paragraph("The facts are in ", Code(f"raw/{raw_file_name(probe.name)}"), ".")


def render_report(
    envelope: Envelope, probes: list[Gathered], warnings: dict[str, list[ProbeWarning]], redactions: int
) -> str:
    page = Page()
    page.heading(f"{envelope.target.name} in " if envelope.target else "", envelope.repo_id, level=1)
    commit: Text = (
        ("Commit ", Code(envelope.commit[:12]), f" of {envelope.gathered_at}") if envelope.commit else "No commit"
    )
    page.paragraph(commit, f". The gather was {envelope.gather_status}, with the {envelope.profile} profile.")
    _confidence(page, envelope, redactions)
    for probe in probes:
        _section(page, probe)
    _warnings(page, warnings)
    return page.render()
