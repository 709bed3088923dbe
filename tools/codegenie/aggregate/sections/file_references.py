"""The report's section on what files depend on without importing it."""

from codegenie.aggregate.markdown import Code, Page, count
from codegenie_schemas.slices.file_references import ReferenceCounts


def render(summary: ReferenceCounts, page: Page) -> None:
    if total := sum(summary.references.values()) + summary.suite_inputs:
        page.heading("Other references")
        where = Code("raw/file-references.json")
        page.paragraph(where, f" has {count(total, 'reference')} to files by name or by a tool's convention.")
