"""The report's section on shells and on programs that the code starts."""

from codegenie.aggregate.markdown import Code, Page, code, codes, count, place
from codegenie_schemas.slices.shell_usage import ShellUsage


def render(summary: ShellUsage, page: Page) -> None:
    uses = [use for image in summary.images for use in image.at_run_time]
    if not uses and not summary.shell_outs:
        return
    page.heading("Shell use")
    page.table(
        ["Needs a shell at run time", "Instruction", "How", "Runs"],
        [(place(use.path, use.line), use.instruction, use.how.replace("_", " "), codes(use.programs)) for use in uses],
    )
    if summary.shell_outs:
        calls = summary.shell_out_count - summary.shell_outs_in_tests
        page.paragraph(f"Outside tests, the source starts other programs in {count(calls, 'place')}.")
        page.table(
            ["Place", "Call", "Program", "Through a shell"],
            [
                (
                    place(call.path, call.line),
                    Code(call.call),
                    code(call.program) or "unknown",
                    "unknown" if call.shell is None else call.shell,
                )
                for call in summary.shell_outs
            ],
            total=calls,
        )
    if summary.languages_not_read:
        page.paragraph("Source in these languages was not searched: ", summary.languages_not_read, ".")
