"""Hands this machine's tools to a gather in the full profile."""

import json
from argparse import ArgumentParser, Namespace

from codegenie.gather.request import Request


def add_arguments(_: ArgumentParser) -> None:
    """`--profile` is the only one that it reads."""


def extend(request: Request, options: Namespace) -> None:
    if options.profile == "full":
        from codegenie.toolbox.discovery import describe_all

        request.bazel_flags.append(
            f"--repo_env=CODEGENIE_FOUND_TOOLS={json.dumps({} if options.without_tools else describe_all())}"
        )
