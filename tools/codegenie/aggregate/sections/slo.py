"""The report's section on service level objectives."""

from codegenie.aggregate.markdown import Code, Page, code, codes
from codegenie_schemas.slices.slo import Slo


def render(summary: Slo, page: Page) -> None:
    page.heading("Objectives and runbooks")
    page.table(
        ["Objective", "Service", "Target", "Window", "Defined in"],
        [
            (
                each.name,
                code(each.service),
                "unknown" if each.target_percent is None else f"{each.target_percent:.10g}%",
                each.window,
                Code(each.path),
            )
            for each in summary.objectives
        ],
    )
    if summary.runbooks:
        page.paragraph("Runbooks: ", codes(summary.runbooks), ".")
