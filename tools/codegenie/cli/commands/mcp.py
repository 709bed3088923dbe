"""`codegenie mcp`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from codegenie.gather.errors import Exit
from codegenie.query import Context


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--context", type=Path, metavar="DIR", help="default: found from here upward")
    parser.add_argument("--target", metavar="NAME", help="serve one target of a monorepo")


def run(options: Namespace) -> Exit:
    from codegenie.mcp.server import serve

    # It starts without a context too: each tool then says how to gather one, and uses it once it is there.
    with Context(options.context, target=options.target, watch=True) as context:
        serve(context)
    return Exit.OK
