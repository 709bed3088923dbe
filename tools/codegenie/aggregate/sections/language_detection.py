"""The report's section on languages."""

from codegenie.aggregate.markdown import Page, Text, count
from codegenie_schemas.slices.language_detection import LanguageStack


def render(summary: LanguageStack, page: Page) -> None:
    lines: list[Text] = []
    if summary.primary:
        lines.append(("Primary: ", summary.primary, f" ({count(summary.detected_files[summary.primary], 'file')})"))
    if summary.secondary:
        lines.append(("Also: ", [(name, " (", summary.detected_files[name], ")") for name in summary.secondary]))
    if summary.frameworks:
        lines.append(("Frameworks: ", summary.frameworks))
    if monorepo := summary.monorepo:
        members = f" ({count(monorepo.member_count, 'member')})" if monorepo.member_count else ""
        lines.append(("Monorepo tools: ", monorepo.tools, members))
    if summary.not_counted:  # The section on generated code, which also reads the files, says how many are minified.
        lines.append(
            f"Not counted: {count(sum(summary.not_counted.values()), 'file')} that others wrote or a tool made"
        )
    if lines:
        page.heading("Languages")
        page.bullets(lines)
