"""`--index` and `--consumer-index`: indexes that were built elsewhere."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.request import Request

_INDEX = re.compile(r"(?P<kind>scip|sarif|bazel):(?P<path>.+)@(?P<commit>[0-9a-fA-F]{7,64})")
_CONSUMER = re.compile(r"(?P<name>\w[\w.-]*(?:/\w[\w.-]*)*)=(?P<path>.+)")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--index",
        action="append",
        default=[],
        metavar="KIND:PATH@COMMIT",
        help="a `scip`, `sarif` or `bazel` index that was built at that commit",
    )
    parser.add_argument(
        "--consumer-index",
        action="append",
        default=[],
        metavar="REPOSITORY=PATH",
        help="another repository's SCIP index, in which to find uses of this one",
    )


def _parsed(option: str, value: str, form: re.Pattern[str], hint: str) -> tuple[re.Match[str], Path]:
    if not (found := form.fullmatch(value)):
        raise CommandError(Exit.BAD_ARGUMENTS, f"{option} {value} is not understood", hint)
    file = Path(found["path"]).expanduser().resolve()
    if not file.is_file():
        raise CommandError(Exit.BAD_ARGUMENTS, f"{option} names {found['path']}, which is not a file")
    return found, file


def _add_indexes(request: Request, values: list[str]) -> None:
    commits: dict[str, str] = {}
    for number, value in enumerate(dict.fromkeys(values), start=1):
        hint = 'write it as in --index "scip:index.scip@$(git rev-parse HEAD)"; the kind is scip, sarif or bazel'
        found, file = _parsed("--index", value, _INDEX, hint)
        # Its folder tells which project it describes, and tells it from another index of the same name.
        inner = file.parent.relative_to(request.root).parts if file.is_relative_to(request.root) else ()
        folder = "/".join([found["kind"], *inner])
        folder += f"/{number}" if f"@{folder}/{file.name}" in commits else ""
        request.folders.append((folder, file))
        request.index_commits.append(found["commit"])
        commits[f"@{folder}/{file.name}"] = f"{found['kind']}@{found['commit']}"
    if commits:
        request.attributes["index_commits"] = commits


def extend(request: Request, options: Namespace) -> None:
    _add_indexes(request, options.index)
    for value in options.consumer_index:
        found, file = _parsed("--consumer-index", value, _CONSUMER, "write it as in --consumer-index acme/web=web.scip")
        request.folders.append((f"consumers/{found['name']}", file))
