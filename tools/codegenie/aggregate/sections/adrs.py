"""The report's section on decision records."""

from codegenie.aggregate.markdown import Code, Page
from codegenie_schemas.slices.adrs import AdrsSummary


def render(summary: AdrsSummary, page: Page) -> None:
    if summary.adrs:
        page.heading("Decision records")
        page.table(
            ["Id", "Decision", "Status", "File"], [(a.id, a.title, a.status, Code(a.path)) for a in summary.adrs]
        )
