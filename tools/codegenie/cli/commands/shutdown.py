"""`codegenie shutdown`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from codegenie.gather.errors import Exit
from codegenie.gather.terminal import say
from codegenie.gather.workspace import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", type=Path, metavar="PATH", help="a gathered folder (default: all of them)")


def chosen_workspaces(options: Namespace) -> list[Workspace]:
    workspaces = [Workspace.of(options.path.resolve())] if options.path else Workspace.all()
    return [workspace for workspace in workspaces if workspace.folder.is_dir()]


def run(options: Namespace) -> Exit:
    stopped = 0
    for workspace in chosen_workspaces(options):
        with workspace.locked():
            stopped += workspace.stop_server()
    say(f"Bazel servers stopped: {stopped}.")
    return Exit.OK
