"""The report's section on exceptions."""

from codegenie.aggregate.markdown import Code, Page
from codegenie_schemas.slices.exceptions import ExceptionsSummary


def render(summary: ExceptionsSummary, page: Page) -> None:
    found = summary.exceptions
    states = {"active": found.active, "expired": found.expired, "unknown: there is no commit": found.unjudged}
    if rows := [(Code(each.id), str(each.expires), state) for state, entries in states.items() for each in entries]:
        page.heading("Exceptions")
        page.table(["Exception", "Last day", "At this commit"], rows)
