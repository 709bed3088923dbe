"""The report's section on what a static graph cannot follow."""

from codegenie.aggregate.markdown import Code, Page, count, place
from codegenie_schemas.slices.node_reflection import Reflection


def render(summary: Reflection, page: Page) -> None:
    if not summary.counts and not summary.decorators:
        return
    page.heading("Dynamic JavaScript")
    first: dict[str, Code | None] = {site.kind: place(site.path, site.line) for site in reversed(summary.sites)}
    page.table(
        ["Construct", "Places", "Such as"],
        [(Code(kind), number, first.get(kind)) for kind, number in summary.counts.items()],
    )
    if summary.decorators:
        names = [Code(f"@{decorator.name}") for decorator in summary.decorators[:5]]
        page.paragraph(f"Decorators in {count(summary.files_with_decorators, 'file')}, most often ", names, ".")
