"""The report's section on what the image did when it was run."""

from typing import assert_never

from codegenie.aggregate.markdown import Code, Page, code, codes
from codegenie_schemas.slices.runtime_trace import Completed, Failed, Outcome, RuntimeTrace, Skipped


def _told(outcome: Outcome) -> str:
    match outcome:
        case Completed():
            return "completed"
        case Failed(message=message):
            return f"failed: {message}"
        case Skipped(reason=reason):
            return f"skipped: {reason.replace('_', ' ')}"
        case _:
            assert_never(outcome)


def render(summary: RuntimeTrace, page: Page) -> None:
    page.heading("Runtime trace")
    page.table(["Scenario", "Outcome"], [(Code(name), _told(outcome)) for name, outcome in summary.scenarios.items()])
    seen = {
        "Programs run": summary.binaries_executed,
        "Programs not found": summary.binaries_missing,
        "Shared libraries": summary.shared_libraries,
        "Certificates read": summary.certificate_paths,
        "Files written": summary.files_written,
        "Listens on": summary.ports,
        "Tries to reach": summary.endpoints,
    }
    page.bullets((f"{label}: ", codes(names)) for label, names in seen.items() if names)
    page.table(
        ["Shell", "Runs", "Started by"],
        [
            (Code(invocation.shell), code(invocation.command), code(invocation.started_by))
            for invocation in summary.shell_invocations
        ],
    )
