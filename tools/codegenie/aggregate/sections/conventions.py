"""The report's section on conventions."""

from codegenie.aggregate.markdown import Code, Page, codes, place
from codegenie_schemas.slices.conventions import ConventionsSummary


def render(summary: ConventionsSummary, page: Page) -> None:
    found = summary.conventions
    groups = {
        "Followed": found.followed,
        "Not applicable": found.not_applicable,
        "Could not be checked": found.undecided,
    }
    if found.violated or any(groups.values()):
        page.heading("Conventions")
        page.table(
            ["Violated", "Files", "First"],
            [(Code(v.id), v.files, place(v.path, v.line)) for v in found.first_violations],
        )
        page.bullets((f"{title}: ", codes(ids)) for title, ids in groups.items() if ids)
