"""`codegenie clean`."""

import os
import shutil
from argparse import Namespace
from pathlib import Path

from codegenie.bazel.locations import cache_folder
from codegenie.cli.commands.shutdown import add_arguments, chosen_workspaces
from codegenie.gather.errors import Exit
from codegenie.gather.terminal import say

__all__ = ["add_arguments", "run"]

_SHARED = ("disk", "repositories", "queries")  # Bazel itself and the installed tools stay.


def remove_tree(folder: Path) -> None:
    """Bazel makes its output folders read-only."""
    for parent, _, _ in os.walk(folder):
        os.chmod(parent, 0o700)
    shutil.rmtree(folder, ignore_errors=True)


def run(options: Namespace) -> Exit:
    for workspace in chosen_workspaces(options):
        with workspace.locked():
            workspace.stop_server()
            remove_tree(workspace.folder)
    if not options.path:
        for name in _SHARED:
            remove_tree(cache_folder() / name)
    say(f"Cleared what {cache_folder()} held" + (f" for {options.path}." if options.path else "."))
    return Exit.OK
