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
                Code(workload.name),
                code(workload.scope),
                workload.sources,
                codes(workload.images[:2]),
                codes(workload.dockerfiles[:2]),
                [str(port) for port in workload.ports],
                workload.has_health_check,
            )
            for workload in summary.workloads
        ],
    )
    if summary.environments:
        page.paragraph("Environments: ", codes(summary.environments), ".")
    if summary.charts:
        page.paragraph("Helm charts: ", codes(summary.charts), ".")
    page.table(
        ["Infrastructure", "Tool", "Providers", "Resources"],
        [(Code(stack.path), stack.source, stack.providers, stack.resource_count) for stack in summary.stacks],
    )
