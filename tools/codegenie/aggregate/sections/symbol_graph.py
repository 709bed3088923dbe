"""The report's section on definitions."""

from codegenie.aggregate.markdown import Code, Page, count
from codegenie_schemas.slices.symbol_graph import SymbolCounts


def render(summary: SymbolCounts, page: Page) -> None:
    page.heading("Symbols")
    page.paragraph(
        f"{count(summary.definitions, 'definition')} in {count(summary.files, 'file')}, {summary.exported:,} exported."
    )
    if summary.most_subtyped:
        bases = [(Code(base.name), " (", base.subtypes, ")") for base in summary.most_subtyped[:8]]
        page.paragraph("Most extended or implemented: ", bases, ".")
