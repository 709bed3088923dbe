"""The report's section on generated files."""

from codegenie.aggregate.markdown import Code, Page, code, codes, count
from codegenie_schemas.slices.generated_code import GeneratedCode


def render(summary: GeneratedCode, page: Page) -> None:
    if not summary.files and not summary.configs:
        return
    page.heading("Generated code")
    page.table(
        ["Generator", "Files", "Such as"],
        [
            (code(generator.name) or "not named", generator.files, codes(generator.examples[:1]))
            for generator in summary.generators
        ],
    )
    if summary.minified:
        page.paragraph(f"Minified: {count(summary.minified, 'file')}.")
    if summary.configs:
        page.paragraph("Generators' settings: ", [Code(config.path) for config in summary.configs], ".")
