"""`codegenie diff`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from codegenie.cli.answers import remarks
from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.revision import gathered_revision
from codegenie.gather.terminal import printable, say
from codegenie.query import Answer, Context, NoContext, QueryError
from codegenie.query.difference.comment import Comment
from codegenie.query.difference.compare import Difference, compare
from codegenie.query.snapshot import Snapshot
from codegenie.query.staleness import Changes
from codegenie.sources.errors import ListingError
from codegenie.sources.git import Git


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("earlier", metavar="REF|CONTEXT", help="a git revision, or the folder of an earlier context")
    parser.add_argument("--context", type=Path, metavar="DIR", help="the later one (default: found from here upward)")
    parser.add_argument("--refresh", action="store_true", help="first gather what has changed")
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print JSON")
    formats.add_argument("--markdown", action="store_true", help="print a comment for a pull request")


def _as_it_was(folder: Path) -> Snapshot:
    """It is meant to differ from the files as they are now."""
    return replace(Context(folder).snapshot(), changes=Changes())


def _compared(now: Snapshot, earlier: str) -> tuple[Answer[Difference], str | None]:
    """With the earlier commit, if git has it."""
    git = Git.find(now.root) if now.root else None

    def commit_of(revision: str | None) -> str | None:
        return (
            git.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
            if git and revision
            else None
        )

    if git and (commit := commit_of(earlier)):
        with gathered_revision(git, commit, now.context, now.index.envelope["repo_id"]) as revision:
            return compare(_as_it_was(revision.context), now, revision.submodules), commit
    if not earlier or not Path(earlier).is_dir():
        raise QueryError(
            f"{earlier} is neither a commit that git knows nor a context folder", "in a shallow clone, fetch it first"
        )
    before = _as_it_was(Path(earlier))
    return compare(before, now), commit_of(before.index.envelope["commit"])


def _lines(differences: list[Difference]) -> Iterator[str]:
    for found in differences:
        values = " -> ".join(value for value in (found.before, found.after) if value)
        place = f"  ({found.path})" if found.path and found.path != "." and found.path not in found.name else ""
        yield f"{found.topic} {found.change}: {found.name}  {values}{place}"


def run(options: Namespace) -> Exit:
    context = Context(options.context)
    try:
        if options.refresh:
            from codegenie.cli.refreshing import refresh

            refresh(context, options.context)
        now = context.snapshot()
        answer, commit = _compared(now, options.earlier)
        if options.markdown:
            comment = Comment(answer)
            if commit:
                comment.add_review(now, commit)
            print(comment.render(), end="")
    except (QueryError, ListingError) as error:
        exit_code = Exit.NO_CONTEXT if isinstance(error, NoContext) else Exit.BAD_ARGUMENTS
        raise CommandError(exit_code, error.message, error.hint) from None
    if options.json:
        print(json.dumps(answer.to_data()))
    elif not options.markdown:
        for line in _lines(answer.results):
            print(printable(line), flush=True)
        for remark in remarks(answer):
            say(remark)
    return Exit.OK
