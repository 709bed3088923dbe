"""Indexes the repository's READMEs, guides and runbooks by heading."""

from codegenie import sdk
from codegenie.syntax.indexed_documents import index_documents
from codegenie_schemas.slices.repo_docs import RepoDocsFacts


def gather(probe: sdk.Probe) -> RepoDocsFacts | sdk.Skip:
    documents = index_documents(probe, (file for file in probe.files if not file.is_link))
    return RepoDocsFacts(documents=documents) if documents else sdk.Skip()


if __name__ == "__main__":
    sdk.run(gather)
