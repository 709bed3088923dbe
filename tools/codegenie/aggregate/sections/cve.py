"""The report's section on known vulnerabilities."""

from codegenie.aggregate.markdown import Code, Page, code, codes, count
from codegenie_schemas.slices.cve import CveScan


def render(summary: CveScan, page: Page) -> None:
    page.heading("Known vulnerabilities")
    page.paragraph(
        f"{count(summary.finding_count, 'finding')} in {count(summary.packages_scanned, 'package')},",
        f" by a database of {summary.database_built[:10]}. ",
        (
            [f"{number:,} {severity}" for severity, number in summary.by_severity.items() if number],
            f"; {summary.fixable_count:,} with a fix.",
        )
        if summary.finding_count
        else "",
    )
    page.table(
        ["Severity", "Vulnerability", "Package", "Version", "Fixed in"],
        [
            (
                finding.severity,
                [finding.id, *finding.aliases],
                Code(finding.package),
                code(finding.version),
                codes(finding.fix_versions),
            )
            for finding in summary.worst
        ],
        total=summary.finding_count,
    )
