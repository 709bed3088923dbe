"""The report's section on exceptions."""

from codegenie.aggregate.markdown import Code, Page
from codegenie_schemas.slices.exceptions import ExceptionsSummary


def render(summary: ExceptionsSummary, page: Page) -> None:
    found = summary.exceptions
    states = {"active": found.active, "expired": found.expired, "unknown: there is no commit": found.unjudged}
    if rows := [(Code(entry.id), str(entry.expires), state) for state, entries in states.items() for entry in entries]:
        page.heading("Exceptions")
        page.table(["Exception", "Last day", "At this commit"], rows)
