"""The report's section on tests."""

from codegenie.aggregate.markdown import Code, Page, code, codes, count
from codegenie_schemas.slices.test_inventory import InventorySummary


def render(summary: InventorySummary, page: Page) -> None:
    page.heading("Tests")
    if not summary.test_file_count:
        page.paragraph("No test file of a known framework was found.")
        return
    frameworks, kinds = (
        [f"{number:,} {name}" for name, number in tally.items()] for tally in (summary.frameworks, summary.kinds)
    )
    page.paragraph(count(summary.test_file_count, "test file"), ": ", frameworks, ". By kind: ", kinds, ".")
    page.table(
        ["Project", "Framework", "Files", "Command"],
        [(Code(suite.path), suite.framework, suite.files, code(suite.command)) for suite in summary.largest_suites],
        summary.suite_count,
    )
    if summary.smoke_tests:
        page.paragraph("Smoke tests: ", codes(summary.smoke_tests), ".")
