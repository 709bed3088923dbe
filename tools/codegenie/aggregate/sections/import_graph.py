"""The report's section on imports."""

from codegenie.aggregate.markdown import Code, Page, count
from codegenie_schemas.slices.import_graph import ImportSummary

_MOST_FILES = 10


def render(summary: ImportSummary, page: Page) -> None:
    page.heading("Imports")
    if summary.languages:
        languages = [language.name for language in summary.languages]
        page.paragraph(count(summary.edges, "edge"), " among ", count(summary.files, "file"), " in ", languages, ".")
    if summary.unresolved:
        reasons = [(number, " ", reason.replace("_", " ")) for reason, number in summary.unresolved_by_reason.items()]
        page.paragraph("Unresolved: ", reasons, ".")
    if summary.languages_not_covered:
        missing = [
            (language.name, " (", count(language.files, "file"), ")") for language in summary.languages_not_covered
        ]
        page.paragraph("Not in the graph: ", missing, ".")
    page.table(
        ["Most imported file", "Importers"],
        [(Code(file.path), file.importers) for file in summary.most_imported[:_MOST_FILES]],
    )
    if summary.most_used_packages:
        used = [
            (Code(package.package), " (", package.importers, ")")
            for package in summary.most_used_packages[:_MOST_FILES]
        ]
        page.paragraph("The third-party packages that most files import: ", used, ".")
