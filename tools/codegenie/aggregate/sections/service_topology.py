"""The report's section on calls between services."""

from codegenie.aggregate.markdown import Code, Page, code, codes, count
from codegenie_schemas.slices.service_topology import ServiceTopology


def render(summary: ServiceTopology, page: Page) -> None:
    if not summary.services:
        return
    page.heading("Services")
    page.paragraph(
        count(summary.service_count, "service"), ", with ", count(summary.edge_count, "call"), " between them."
    )
    page.table(
        ["Service", "Compose project", "Calls", "Called by"],
        [
            (
                (Code(service.name), " (defined elsewhere)" if service.kind == "external" else ""),
                code(service.scope),
                codes(service.calls),
                codes(service.called_by),
            )
            for service in summary.services
        ],
    )
