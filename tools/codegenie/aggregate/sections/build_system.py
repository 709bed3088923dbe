"""The report's section on building and testing."""

from codegenie.aggregate.markdown import Code, Page, Text, code, codes, count
from codegenie_schemas.slices.build_system import BuildSystem


def _runtimes(runtimes: dict[str, str]) -> list[Text]:
    return [(name, " ", Code(version)) for name, version in runtimes.items()]


def render(summary: BuildSystem, page: Page) -> None:
    page.heading("Build")
    if summary.tool:
        version = (" ", Code(summary.version)) if summary.version else None
        runtimes = (", for ", _runtimes(summary.runtimes)) if summary.runtimes else None
        page.paragraph("The root project is built with ", summary.tool, version, runtimes, ".")
        lines: list[Text] = [(purpose.title(), ": ", Code(command)) for purpose, command in summary.commands.items()]
        page.bullets([*lines, ("Produces: ", codes(summary.artifacts))] if summary.artifacts else lines)
    page.table(
        ["Project", "Tool", "Runtime", "Build", "Test"],
        [
            (
                Code(project.path),
                project.tool,
                _runtimes(project.runtimes),
                code(project.commands.get("build")),
                code(project.commands.get("test")),
            )
            for project in summary.projects
        ],
        summary.project_count - bool(summary.tool),
    )
    if summary.bazel and summary.bazel.target_count:
        kinds = [(number, " ", Code(kind)) for kind, number in summary.bazel.target_kinds.items()]
        page.paragraph(f"Bazel's BUILD files declare {count(summary.bazel.target_count, 'target')}: ", kinds, ".")
