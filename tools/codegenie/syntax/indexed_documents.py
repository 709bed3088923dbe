"""Indexes documents by heading."""

from collections.abc import Iterable

from codegenie import sdk
from codegenie.sdk.documents import DocumentText
from codegenie.syntax import markup
from codegenie_schemas.documents import Document, Section


def metadata(probe: sdk.Probe, file: sdk.SourceFile, text: DocumentText) -> sdk.Node:
    """The frontmatter of a document that is of use without it, so that a fault in it is only a warning."""
    try:
        return markup.frontmatter(text.lines)
    except sdk.InputError as error:
        probe.warn(error.code, f"{error.message}; frontmatter skipped", file.path, error.line)
        return sdk.Node(None)


def _document(probe: sdk.Probe, file: sdk.SourceFile) -> Document:
    text = DocumentText(file)
    start, headings = markup.frontmatter_end(text.lines), markup.headings(file.path, text.lines)
    first, *ends = [*(heading.start for heading in headings), len(text.lines)]
    sections = [
        Section(heading=heading.text, level=heading.level, line=heading.start + 1, body=text.body(heading.start, end))
        for heading, end in zip(headings, ends, strict=True)
    ]
    if any(line.strip() for line in text.lines[start:first]):
        sections.insert(0, Section(heading=None, level=0, line=start + 1, body=text.body(start, first)))
    title = markup.plain(metadata(probe, file, text)["title"].text or "") or (headings[0].text if headings else None)
    return Document(path=file.path, title=title, body=text.body(start), sections=sections)


def index_documents(probe: sdk.Probe, files: Iterable[sdk.SourceFile]) -> list[Document]:
    """Passes over pictures and the like, which lie among documents."""
    documents = []
    for file in files:
        extension = file.name.rpartition(".")[2].lower()
        if extension in markup.EXTENSIONS or "." not in file.name:
            with probe.reading(file):
                documents.append(_document(probe, file))
        elif extension in ("pdf", "doc", "docx", "odt", "rtf"):
            probe.warn("unsupported_format", "Only text documents are indexed", file.path)
    return documents
