"""`codegenie tools`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import NamedTuple

from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.terminal import printable, say
from codegenie.toolbox import discovery
from codegenie.toolbox.advisories import EXPORTS, install_export
from codegenie.toolbox.catalog import GRYPE_DATABASE, PINNED, PROGRAMS
from codegenie.toolbox.errors import InstallError
from codegenie.toolbox.install import install, install_grype_database

_SYSTEM_PACKAGES = {"bwrap": "bubblewrap", "unshare": "util-linux"}


class Status(NamedTuple):
    name: str
    used_by: str
    version: str | None
    location: str | None
    how_to_get: str


def add_arguments(parser: ArgumentParser) -> None:
    verbs = parser.add_subparsers(dest="verb", required=True, metavar="VERB")
    installing = verbs.add_parser("install", help="install pinned versions into the cache", allow_abbrev=False)
    installing.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help=f"any of {', '.join([*PINNED, GRYPE_DATABASE])} (default: all); or advisories, or advisories-ECOSYSTEM",
    )
    installing.add_argument(
        "--from", dest="source", type=Path, metavar="FILE", help="import grype's database from this file or archive"
    )
    listing = verbs.add_parser("list", help="show what is there, and how to get the rest", allow_abbrev=False)
    listing.add_argument("--json", action="store_true", help="print JSON")


def _how_to_get(name: str) -> str:
    if name in PINNED or name == GRYPE_DATABASE:
        return f"codegenie tools install {name}"
    if name == "rust-analyzer":
        return "rustup component add rust-analyzer"
    return f"install the package {_SYSTEM_PACKAGES.get(name, name)}, so that `{name}` is on PATH"


def statuses() -> list[Status]:
    users = {name: program.used_by for name, program in PROGRAMS.items()} | {GRYPE_DATABASE: "cve"}
    found = discovery.find_all()
    return [
        Status(name, used_by, tool.version if tool else None, tool.location if tool else None, _how_to_get(name))
        for name, used_by in users.items()
        for tool in [found.get(name)]
    ]


def _list(as_json: bool) -> Exit:
    if as_json:
        print(json.dumps([status._asdict() for status in statuses()], indent=2))
        return Exit.OK
    rows = [("TOOL", "VERSION", "USED BY", "WHERE, OR HOW TO GET IT")]
    rows += [(s.name, s.version or "missing", s.used_by, s.location or s.how_to_get) for s in statuses()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(printable("  ".join(map(str.ljust, row, widths)).rstrip()))
    return Exit.OK


def _check(names: list[str], source: Path | None) -> None:
    for name in names:
        if name in PROGRAMS and name not in PINNED:
            raise CommandError(Exit.BAD_ARGUMENTS, f"codegenie does not install {name}", _how_to_get(name))
        if name not in (*PINNED, GRYPE_DATABASE, *EXPORTS):
            raise CommandError(Exit.BAD_ARGUMENTS, f"no tool is named {name}", "`codegenie tools list` names them")
    if source and GRYPE_DATABASE not in names:
        raise CommandError(Exit.BAD_ARGUMENTS, f"--from is for {GRYPE_DATABASE} alone", "add it to the names")
    if source and not source.is_file():
        raise CommandError(Exit.BAD_ARGUMENTS, f"{source} is not a file")


def _install_one(name: str, source: Path | None) -> None:
    if name == GRYPE_DATABASE:
        say(f"Importing grype's database from {source}" if source else "Downloading grype's database")
        say(f"It was built on {install_grype_database(source).built}.")
    elif name in EXPORTS:
        say(f"Downloading OSV's records for {EXPORTS[name]}")
        say(f"They are in {install_export(EXPORTS[name])}.")
    elif discovery.installed(name):
        say(f"{name} {PINNED[name].version} is installed already")
    else:
        say(f"Installing {name} {PINNED[name].version} with {PINNED[name].installer}")
        install(name)


def _install(asked: list[str], source: Path | None) -> Exit:
    spelled_out = (name for given in asked for name in (EXPORTS if given == "advisories" else [given]))
    names = list(dict.fromkeys(spelled_out)) or [*PINNED, GRYPE_DATABASE]
    _check(names, source)
    failed = []
    for name in names:
        try:
            _install_one(name, source)
        except InstallError as error:
            # Many machines reach a mirror of the packages, but not the database's host.
            optional = name == GRYPE_DATABASE and not asked and not source
            say(f"{'warning' if optional else 'error'}: {name}: {error.message}\nhint: {error.hint}")
            failed += [] if optional else [name]
    if failed:
        raise CommandError(Exit.NO_CONTEXT, f"not installed: {', '.join(failed)}")
    return Exit.OK


def run(options: Namespace) -> Exit:
    return _list(options.json) if options.verb == "list" else _install(options.names, options.source)
