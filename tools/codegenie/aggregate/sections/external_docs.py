"""The report's section on the indexed documents."""

from codegenie.aggregate.markdown import Code, Page
from codegenie_schemas.slices.external_docs import ExternalDocsSummary


def render(summary: ExternalDocsSummary, page: Page) -> None:
    page.heading("Documents")
    page.table(["File", "Title", "Bytes"], [(Code(doc.path), doc.title, doc.size) for doc in summary.external_docs])
