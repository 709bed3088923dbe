"""The report's section on data flows."""

from codegenie.aggregate.markdown import Code, Page, code, count, place
from codegenie_schemas.slices.security_index import SecuritySummary


def render(summary: SecuritySummary, page: Page) -> None:
    page.heading("Data flows")
    page.table(
        ["Analysis", "Log", "Files", "Incomplete"],
        [(analysis.tool, code(analysis.log), analysis.files_scanned, analysis.error) for analysis in summary.analyses],
    )
    page.paragraph(f"{count(summary.flow_count, 'flow')} found.")
    page.table(
        ["Kind", "Source", "Sink", "Rule"],
        [
            (
                flow.category,
                place(flow.source.path, flow.source.line) if flow.source else "not reported",
                place(flow.sink.path, flow.sink.line),
                Code(flow.rule),
            )
            for flow in summary.flows
        ],
        summary.flow_count,
    )
