"""The report's section on deployment."""

from codegenie.aggregate.markdown import Code, Page, code, codes
from codegenie_schemas.slices.deployment import Deployment


def render(summary: Deployment, page: Page) -> None:
    if not (summary.workloads or summary.charts or summary.stacks):
        return
    page.heading("Deployment")
    page.table(
        ["Workload", "Compose project", "Defined with", "Images", "Built from", "Ports", "Health check"],
        [
            (
                Code(each.name),
                code(each.scope),
                each.sources,
                codes(each.images[:2]),
                codes(each.dockerfiles[:2]),
                [str(port) for port in each.ports],
                each.has_health_check,
            )
            for each in summary.workloads
        ],
    )
    if summary.environments:
        page.paragraph("Environments: ", codes(summary.environments), ".")
    if summary.charts:
        page.paragraph("Helm charts: ", codes(summary.charts), ".")
    page.table(
        ["Infrastructure", "Tool", "Providers", "Resources"],
        [(Code(each.path), each.source, each.providers, each.resource_count) for each in summary.stacks],
    )
