"""Picks the command, and turns its failures into messages and exit codes."""

import argparse
import importlib
import os
import signal
import sys

from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.terminal import say

# Each is a module in `commands/` with `add_arguments(parser)` and `run(options)`. Only the chosen one is imported.
COMMANDS = {
    "gather": "Describe a folder, and write its context",
    "query": "Ask a context one question",
    "diff": "Say what has changed since a git revision, or since an earlier context",
    "mcp": "Serve a context to a coding agent, over the Model Context Protocol",
    "setup": "Register that server with the coding agents on this machine",
    "tools": "Install or list the programs of the full profile",
    "doctor": "Check what a gather needs on this machine",
    "shutdown": "Stop the Bazel server of one gathered folder, or of all",
    "clean": "Delete what is cached for one gathered folder, or for all",
}


class _PrintVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"codegenie {version('codegenie')}")
        parser.exit()


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="codegenie", description="Facts about a repository, for coding agents and CI."
    )
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="print the version")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary}.", allow_abbrev=False)
        if arguments[:1] == [name]:
            module = importlib.import_module(f"codegenie.cli.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(arguments)


def main(arguments: list[str] | None = None) -> int:
    if arguments is None and sys.getfilesystemencoding() != "utf-8":
        # File names must read the same under every locale.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    os.umask(0o077)  # What is gathered is for this user alone to read.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        options = parse_arguments(sys.argv[1:] if arguments is None else arguments)
        return int(options.run(options))
    except CommandError as error:
        say(f"error: {error.message}" + (f"\nhint: {error.hint}" if error.hint else ""))
        return error.exit_code
    except KeyboardInterrupt:
        say("error: interrupted")
        return Exit.INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # The reader has had enough, as `head` does.
        return Exit.OK
    except OSError as error:
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        return Exit.NO_CONTEXT
