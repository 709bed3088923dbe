"""`codegenie mcp`."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing
from pathlib import Path

from codegenie.gather.errors import Exit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--context",
        type=Path,
        action="append",
        metavar="DIR",
        help="a repository or its context; repeat it to serve several (default: found from here upward)",
    )
    parser.add_argument("--target", metavar="NAME", help="serve one target of a monorepo")
    parser.add_argument("--tools", choices=["all", "core"], default="all", help="`core` is what a coding task needs")
    parser.add_argument("--no-refresh", action="store_true", help="never gather")
    parser.add_argument("--refresh-scans", action="store_true", help="let a refresh of the full profile run its tools")
    parser.add_argument("--output-schemas", action="store_true", help="publish the schema of each tool's answer")


def run(options: Namespace) -> Exit:
    from codegenie.mcp.answering import Repository
    from codegenie.mcp.server import serve

    with ExitStack() as stack:
        repositories = [
            stack.enter_context(
                closing(
                    Repository(chosen, options.target, refresh=not options.no_refresh, with_tools=options.refresh_scans)
                )
            )
            for chosen in options.context or [None]
        ]
        serve(repositories, only_core=options.tools == "core", output_schemas=options.output_schemas)
    return Exit.OK
