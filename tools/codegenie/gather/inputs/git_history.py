"""`--git-history`: lets the secret scan read git's objects."""

from argparse import ArgumentParser, Namespace

from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.request import Request
from codegenie.sources.errors import ListingError
from codegenie.sources.git import Git


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--git-history", action="store_true", help="also scan every commit for secrets (full profile)")


def extend(request: Request, options: Namespace) -> None:
    if not options.git_history:
        return
    if options.profile != "full":
        raise CommandError(Exit.BAD_ARGUMENTS, "--git-history is for the secret scan", "add `--profile full`")
    try:
        git = Git.find(request.root)
    except ListingError as error:
        raise CommandError(Exit.NO_CONTEXT, error.message, error.hint) from None
    folder = git.ask("rev-parse", "--git-common-dir") if git and git.top == request.root else None
    if not folder:
        raise CommandError(
            Exit.BAD_ARGUMENTS, f"--git-history needs the top of a git repository, which {options.path} is not"
        )
    request.folders.append(("git", request.root / folder))
