"""The report's section on what the SCIP indexes cover."""

from codegenie.aggregate.markdown import Code, Page
from codegenie_schemas.slices.semantic_index_meta import SemanticIndex


def render(summary: SemanticIndex, page: Page) -> None:
    page.heading("Index coverage")
    page.table(
        ["Language", "Files indexed", "Of", "By"],
        [
            (language.language, language.files_indexed, language.files_in_repo, language.indexers)
            for language in summary.languages
        ],
    )
    if summary.largest_gaps:
        page.paragraph(
            "Files in no index: ", [(Code(gap.folder), " (", gap.files, ")") for gap in summary.largest_gaps]
        )
