"""Indexes the notes in `.codegenie/notes/`."""

from codegenie import sdk
from codegenie.syntax.indexed_documents import index_documents
from codegenie_schemas.slices.repo_notes import NotesFacts


def gather(probe: sdk.Probe) -> NotesFacts | sdk.Skip:
    documents = index_documents(probe, probe.files)
    return NotesFacts(documents=documents) if documents else sdk.Skip()


if __name__ == "__main__":
    sdk.run(gather)
