"""The report's section on the indexed notes."""

from codegenie.aggregate.markdown import Code, Page
from codegenie_schemas.slices.repo_notes import NotesSummary


def render(summary: NotesSummary, page: Page) -> None:
    page.heading("Notes")
    page.table(["File", "Title", "Bytes"], [(Code(note.path), note.title, note.size) for note in summary.repo_notes])
