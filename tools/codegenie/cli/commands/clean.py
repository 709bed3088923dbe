"""`codegenie clean`."""

from argparse import Namespace

from codegenie.bazel.locations import cache_folder
from codegenie.bazel.ownership import own_entries, remove
from codegenie.cli.commands.shutdown import add_arguments, chosen_workspaces
from codegenie.gather.errors import Exit
from codegenie.gather.terminal import say

__all__ = ["add_arguments", "run"]

# The names of what we put in each folder. Bazel itself and the installed tools stay.
_SHARED = {
    "disk": "ac|cas|gc|tmp",
    "repositories": "content_addressable|contents",
    "queries": r"[\w.-]*[0-9a-f]{16}[\w.-]*",
}


def run(options: Namespace) -> Exit:
    for workspace in chosen_workspaces(options):
        with workspace.locked():
            workspace.delete()
    if not options.path:
        for name, pattern in _SHARED.items():
            for entry in own_entries(name, pattern):
                remove(entry)
    say(f"Cleared what {cache_folder()} held" + (f" for {options.path}." if options.path else "."))
    return Exit.OK
