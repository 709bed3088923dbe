"""The report's section on production's settings."""

from codegenie.aggregate.markdown import Code, Page, code, codes
from codegenie_schemas.slices.production_config import ProductionConfig


def render(summary: ProductionConfig, page: Page) -> None:
    page.heading("Production configuration")
    if summary.required_variables:
        page.paragraph("To be supplied: ", codes(summary.required_variables), ".")
    page.table(
        ["File", "Holds", "Name", "Settings"],
        [
            (Code(source.path), source.kind.replace("_", " "), code(source.name), source.setting_count)
            for source in summary.sources
        ],
    )
