"""The report's section on service level objectives."""

from codegenie.aggregate.markdown import Code, Page, code, codes
from codegenie_schemas.slices.slo import Slo


def render(summary: Slo, page: Page) -> None:
    page.heading("Objectives and runbooks")
    page.table(
        ["Objective", "Service", "Target", "Window", "Defined in"],
        [
            (
                objective.name,
                code(objective.service),
                "unknown" if objective.target_percent is None else f"{objective.target_percent:.10g}%",
                objective.window,
                Code(objective.path),
            )
            for objective in summary.objectives
        ],
    )
    if summary.runbooks:
        page.paragraph("Runbooks: ", codes(summary.runbooks), ".")
