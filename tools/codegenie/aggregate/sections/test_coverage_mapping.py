"""The report's section on test coverage."""

from codegenie.aggregate.markdown import Code, Page, codes, count
from codegenie_schemas.slices.test_coverage_mapping import CoverageSummary


def render(summary: CoverageSummary, page: Page) -> None:
    page.heading("Test coverage")
    lines = f" {summary.lines_hit:,} of their {count(summary.lines_found, 'line')} ran." if summary.lines_found else ""
    known = summary.files_with_known_tests
    tests = f" The tests that ran it are known for {count(known, 'file')}." if known else ""
    page.paragraph("From ", codes(summary.reports), f": {count(summary.file_count, 'file')}.", lines, tests)
    page.table(
        ["File", "Lines missed", "Of"],
        [(Code(f.path), f.lines_found - f.lines_hit, f.lines_found) for f in summary.most_missed],
    )
