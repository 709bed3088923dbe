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
    return [each for each in radius.results if each.kind == kind]


def _first_names(results: list[Affected]) -> list[Affected]:
    """A workload that is defined in several places is drawn once."""
    first: dict[str, Affected] = {}
    for each in results:
        first.setdefault(each.name, each)
    return list(first.values())[:_MOST_NODES_OF_A_KIND]


def to_mermaid(radius: BlastRadius) -> str:
    """A few of each kind are drawn. An arrow is dotted where it passes over what is not."""
    lines: list[str] = []

    def node(text: str, opening: str = "[", closing: str = "]") -> str:
        lines.append(f'  n{len(lines)}{opening}"{_label(text)}"{closing}')
        return f"n{len(lines) - 1}"

    drawn = [each for kind in reversed(NOUNS) for each in _first_names(_of_kind(radius, kind))]
    changes = dict.fromkeys(each.via[0] for each in drawn)
    by_reasons: dict[tuple[str, ...], str] = {(change,): node(change, "([", "])") for change in changes}
    by_name = {(each.kind, each.name): node(f"{NOUNS[each.kind]} {each.name}") for each in drawn if each.via[1:]}
    shown = [each for each in radius.results if (each.kind, each.name) in by_name or each in drawn]
    by_reasons |= {tuple(each.via): by_name[each.kind, each.name] for each in shown if each.via[1:]}
    for kind in reversed(NOUNS):
        if left := radius.counts.get(kind, 0) - sum(each.kind == kind for each in shown):
            node(f"and {count(left, f'more {NOUNS[kind]}')}", "(", ")")
    for each in (each for each in drawn if each.via[1:]):
        known = next(n for n in range(len(each.via) - 1, 0, -1) if tuple(each.via[:n]) in by_reasons)
        arrow = "-->" if known == len(each.via) - 1 else "-.->"
        lines.append(f"  {by_reasons[tuple(each.via[:known])]} {arrow} {by_name[each.kind, each.name]}")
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
                (Code(each.name), Code(each.path) if each.path not in each.name else None, each.via[-1])
                for each in shown
            ]
            details.table(["Name", "Where", "Why"], rows)
            if left := radius.counts[kind] - len(shown):
                details.paragraph(f"And {left:,} more.")
    return f"{top.render()}\n```mermaid\n{to_mermaid(radius)}```\n\n{details.render()}"
