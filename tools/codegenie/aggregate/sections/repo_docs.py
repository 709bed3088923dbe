"""The report's section on the repository's own documents."""

from codegenie.aggregate.markdown import Code, Page
from codegenie_schemas.slices.repo_docs import RepoDocsSummary


def render(summary: RepoDocsSummary, page: Page) -> None:
    page.heading("Documents")
    page.table(["File", "Title"], [(Code(document.path), document.title) for document in summary.repo_docs])
