"""Tells the files that a gather wrote into a context folder from those that it must not remove."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from codegenie.gather.errors import CommandError, Exit

LIST = "runs/.written"
STAGING = ".codegenie-new"
RUN_RECORD = re.compile(r"\d{8}T\d{6}Z-[0-9a-f]+\.json")

_ALWAYS = (
    *("repo-context.yaml", "CONTEXT_REPORT.md", "schema-version.txt"),
    *("raw/envelope.json", "raw/files.json", "raw/inputs.json"),
)


def files_under(folder: str | Path, prefix: str = "") -> dict[str, str]:
    """Where each file is, by its path from `folder`. A link to a folder counts as a file."""
    found: dict[str, str] = {}
    with suppress(FileNotFoundError, NotADirectoryError, PermissionError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                found |= files_under(entry.path, f"{prefix}{entry.name}/")
            else:
                found[prefix + entry.name] = entry.path
    return found


def write_list(folder: Path, names: Iterable[str]) -> None:
    write_whole(folder / LIST, json.dumps(sorted(names)).encode())


def write_whole(file: Path, content: bytes) -> None:
    file.parent.mkdir(exist_ok=True)
    file.with_name(STAGING).write_bytes(content)
    file.with_name(STAGING).replace(file)


def _named_by_envelope(folder: Path) -> set[str]:
    """For a context without a list: one that `bazel build` or an earlier release wrote."""
    from codegenie_schemas.catalog import raw_file_name  # On demand: it imports pydantic.

    try:
        probes = json.loads((folder / "raw/envelope.json").read_bytes())["probes"]
        parts = (f"raw/code/{part.name}" for part in folder.glob("raw/code/[0-9a-f][0-9a-f].json"))
        return {*_ALWAYS, *parts, *(f"raw/{raw_file_name(name)}" for name in probes if probes[name]["status"] == "ran")}
    except (OSError, ValueError, LookupError, TypeError):
        return set()


def _written(out: Path) -> set[str]:
    try:
        return set(json.loads((out / LIST).read_bytes()))
    except (OSError, ValueError, TypeError):
        own = _named_by_envelope(out)
    for target in out.glob("targets/*"):
        own |= {f"targets/{target.name}/{name}" for name in _named_by_envelope(target)}
    return own | {"monorepo-context.yaml", ".gitignore"} if own else set()


def check_output_folder(out: Path) -> set[str]:
    """Returns its files, `runs/` apart, where anything may be kept. They are replaced, so none may be the user's."""
    if not out.exists():
        return set()
    if not out.is_dir():
        raise CommandError(Exit.BAD_ARGUMENTS, f"{out} is not a folder", "choose another --out")
    written = _written(out)
    kept = (f"{STAGING}/", "lost+found/", f"runs/{STAGING}", *(["runs/"] if written else []))
    names = {name for name in files_under(out) if not name.startswith(kept) and os.path.basename(name) != ".DS_Store"}
    if foreign := sorted(names - written):
        message = f"{out} holds files that are not a context, such as {foreign[0]}"
        hint = "move them elsewhere" if written else "choose a new or empty folder for --out"
        raise CommandError(Exit.BAD_ARGUMENTS, message, hint)
    return names
