"""A blast radius as a Mermaid diagram, and as Markdown for a CI job's summary."""

from codegenie.aggregate.markdown import Code, Page, count
from codegenie.query.impact.nodes import Kind
from codegenie.query.impact.radius import Affected, BlastRadius
from codegenie_schemas.confidence import Trusted

NOUNS: dict[Kind, str] = {
    "workload": "workload",
    "service": "calling service",
    "image": "image",
    "route": "route",
    "ci_job": "CI job",
    "owner": "owner",
    "package": "package",
    "target": "target",
    "test": "test",
    "file": "file",
}
_MOST_NODES_OF_A_KIND = 6
_MOST_ROWS = 20
_LONGEST_LABEL = 80


def _label(text: str) -> str:
    """All but plain characters become entity codes, so a name can be neither syntax nor HTML."""
    short = text if len(text) <= _LONGEST_LABEL else "…" + text[-_LONGEST_LABEL:]
    return "".join(c if c.isalnum() or c in " ./_-@,…" else f"#{ord(c)};" for c in short)


def _of_kind(radius: BlastRadius, kind: Kind) -> list[Affected]:
    return [result for result in radius.results if result.kind == kind]


def _first_names(results: list[Affected]) -> list[Affected]:
    """A workload that is defined in several places is drawn once."""
    first: dict[str, Affected] = {}
    for result in results:
        first.setdefault(result.name, result)
    return list(first.values())[:_MOST_NODES_OF_A_KIND]


def to_mermaid(radius: BlastRadius) -> str:
    """A few of each kind are drawn. An arrow is dotted where it passes over what is not."""
    lines: list[str] = []

    def node(text: str, opening: str = "[", closing: str = "]") -> str:
        lines.append(f'  n{len(lines)}{opening}"{_label(text)}"{closing}')
        return f"n{len(lines) - 1}"

    drawn = [name for kind in reversed(NOUNS) for name in _first_names(_of_kind(radius, kind))]
    changes = dict.fromkeys(affected.via[0] for affected in drawn)
    by_reasons: dict[tuple[str, ...], str] = {(change,): node(change, "([", "])") for change in changes}
    by_name = {
        (affected.kind, affected.name): node(f"{NOUNS[affected.kind]} {affected.name}")
        for affected in drawn
        if affected.via[1:]
    }
    shown = [result for result in radius.results if (result.kind, result.name) in by_name or result in drawn]
    by_reasons |= {tuple(affected.via): by_name[affected.kind, affected.name] for affected in shown if affected.via[1:]}
    for kind in reversed(NOUNS):
        if left := radius.counts.get(kind, 0) - sum(affected.kind == kind for affected in shown):
            node(f"and {count(left, f'more {NOUNS[kind]}')}", "(", ")")
    for reached in (affected for affected in drawn if affected.via[1:]):
        known = next(n for n in range(len(reached.via) - 1, 0, -1) if tuple(reached.via[:n]) in by_reasons)
        arrow = "-->" if known == len(reached.via) - 1 else "-.->"
        lines.append(f"  {by_reasons[tuple(reached.via[:known])]} {arrow} {by_name[reached.kind, reached.name]}")
    return "\n".join(["flowchart LR", *lines]) + "\n"


def to_markdown(radius: BlastRadius) -> str:
    top, details = Page(), Page()
    top.heading("Blast radius")
    counts = [count(radius.counts[kind], noun) for kind, noun in NOUNS.items() if kind in radius.counts]
    top.paragraph("This change affects ", counts or "nothing that the context knows of", ".")
    if not isinstance(radius.confidence, Trusted):
        top.paragraph(f"The answer is {radius.confidence.kind}:")
        top.bullets(radius.confidence.reason.split("; "))
    if not radius.results:
        return top.render()
    for kind, noun in NOUNS.items():
        if shown := _of_kind(radius, kind)[:_MOST_ROWS]:
            details.heading(count(radius.counts[kind], noun), level=3)
            rows = [
                (
                    Code(affected.name),
                    Code(affected.path) if affected.path not in affected.name else None,
                    affected.via[-1],
                )
                for affected in shown
            ]
            details.table(["Name", "Where", "Why"], rows)
            if left := radius.counts[kind] - len(shown):
                details.paragraph(f"And {left:,} more.")
    return f"{top.render()}\n```mermaid\n{to_mermaid(radius)}```\n\n{details.render()}"
