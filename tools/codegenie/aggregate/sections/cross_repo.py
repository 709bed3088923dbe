"""The report's section on other repositories' uses of this one."""

from codegenie.aggregate.markdown import Code, Page, codes
from codegenie_schemas.slices.cross_repo import CrossRepo


def render(summary: CrossRepo, page: Page) -> None:
    page.heading("Uses in other repositories")
    page.table(
        ["Repository", "Packages", "Symbols", "References"],
        [
            (Code(consumer.repository), codes(consumer.packages), consumer.symbols, consumer.references)
            for consumer in summary.consumers
        ],
    )
    if summary.most_used:
        page.paragraph(
            "Most used: ", [(Code(use.name), " (", use.references, ")") for use in summary.most_used[:8]], "."
        )
