"""Indexes the documents that the user asked for, by heading. It fetches nothing."""

from codegenie import sdk
from codegenie.syntax.indexed_documents import index_documents
from codegenie_schemas.slices.external_docs import ExternalDocsFacts


def gather(probe: sdk.Probe) -> ExternalDocsFacts | sdk.Skip:
    documents = index_documents(probe, probe.files)
    return ExternalDocsFacts(documents=documents) if documents else sdk.Skip()


if __name__ == "__main__":
    sdk.run(gather)
