"""The report's section on SCIP indexes."""

from codegenie.aggregate.markdown import Code, Page, count
from codegenie_schemas.slices.scip_index import ScipIndexes


def render(summary: ScipIndexes, page: Page) -> None:
    page.heading("SCIP indexes")
    page.paragraph(f"They define {count(summary.symbols, 'symbol')} and hold {count(summary.references, 'reference')}.")
    page.table(
        ["Index", "Indexer", "Files", "Problem"],
        [
            (Code(index.id), " ".join(filter(None, (index.tool, index.tool_version))), index.files, index.error)
            for index in summary.indexes
        ],
    )
