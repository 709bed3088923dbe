"""`query --refresh`."""

import subprocess
from pathlib import Path

from codegenie.gather.again import can_gather_again, command_to_gather_again, first_place
from codegenie.gather.errors import CommandError, Exit
from codegenie.query import Context, NoContext


def refresh(context: Context, chosen: Path | None) -> None:
    try:
        snapshot = context.snapshot()
    except NoContext:
        if (place := first_place(chosen)) is None:
            raise
    else:
        if not snapshot.pending_changes() and not snapshot.has_moved and not snapshot.changes.problem:
            return
        if not (snapshot.root and can_gather_again(snapshot.root, snapshot.context)):
            message = f"{snapshot.context} was not gathered on this machine by `codegenie gather`"
            raise CommandError(Exit.NO_CONTEXT, message, "make it again in the way that it was made")
        place = snapshot.root, snapshot.context
    if exit_code := subprocess.run(command_to_gather_again(*place, with_tools=True), check=False).returncode:
        code = Exit.BAD_ARGUMENTS if exit_code == Exit.BAD_ARGUMENTS else Exit.NO_CONTEXT
        raise CommandError(code, "the gather failed, so there is no fresh answer")
