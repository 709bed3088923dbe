"""The report's section on a pattern scanner."""

from codegenie.aggregate.markdown import Code, Page, count, place
from codegenie_schemas.scan import ScanSummary


def render(summary: ScanSummary, page: Page) -> None:
    page.heading("Matches of ", summary.tool)
    missed = f" {count(summary.files_not_scanned, 'file')} could not be scanned." if summary.files_not_scanned else ""
    found = count(summary.findings, "match", "matches")
    page.paragraph(f"{found} of {count(summary.rules, 'rule')} in {count(summary.files_scanned, 'file')}.{missed}")
    page.table(
        ["Rule", "Severity", "Matches", "First", "Meaning"],
        [
            (
                Code(tally.rule),
                tally.severity,
                tally.count,
                place(tally.first[0].path, tally.first[0].line),
                tally.message,
            )
            for tally in summary.by_rule
        ],
    )
