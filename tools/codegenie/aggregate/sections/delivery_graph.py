"""The report's section on what builds and runs each image."""

from codegenie.aggregate.markdown import Code, Page
from codegenie_schemas.slices.delivery_graph import Delivery


def render(summary: Delivery, page: Page) -> None:
    if used := [image for image in summary.images if image.workloads or image.jobs]:
        page.heading("From image to workload")
        rows = [(Code(image.image), list(map(Code, image.jobs)), list(map(Code, image.workloads))) for image in used]
        page.table(["Image", "Built by", "Run by"], rows)
