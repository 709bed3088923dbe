"""The report's section on how the repository's packages depend on each other."""

from codegenie.aggregate.markdown import Code, Page, count
from codegenie_schemas.slices.dep_graph import DepGraph


def render(summary: DepGraph, page: Page) -> None:
    if not summary.edge_count:
        return
    page.heading("Package graph")
    edges = count(summary.edge_count, "internal dependency", "internal dependencies")
    page.paragraph(f"The repository has {count(summary.package_count, 'package')} and {edges}.")
    page.table(
        ["Package", "Folder", "Direct dependents"],
        [(Code(package.name), Code(package.path), package.dependents) for package in summary.most_depended_on],
    )
    page.bullets(
        (
            f"A cycle of {count(cycle.package_count, 'package')}",
            ": " if cycle.at_runtime else ", through dev or test dependencies: ",
            Code(" → ".join([*cycle.example, cycle.example[0]])),
        )
        for cycle in summary.cycles
    )
