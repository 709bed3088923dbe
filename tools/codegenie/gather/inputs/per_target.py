"""`--per-target`."""

from argparse import ArgumentParser, Namespace

from codegenie.gather.request import Request


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--per-target", action="store_true", help="also write monorepo-context.yaml, and each package's context"
    )


def extend(request: Request, options: Namespace) -> None:
    request.per_target = options.per_target
