"""`companions`."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.history import changing_together, commits_before
from codegenie.query.impact.changes import changed_files
from codegenie.query.impact.layout import load_route
from codegenie.query.snapshot import Snapshot, with_folders
from codegenie.query.verb import Since, Tool, Verb
from codegenie.sdk.paths import folder_of, join, name_of

_RELOCKS = {
    "Cargo.lock": "cargo update --workspace",
    "Gemfile.lock": "bundle lock",
    "Pipfile.lock": "pipenv lock",
    "bun.lock": "bun install",
    "composer.lock": "composer update --lock",
    "go.sum": "go mod tidy",
    "package-lock.json": "npm install",
    "packages.lock.json": "dotnet restore",
    "pdm.lock": "pdm lock",
    "pnpm-lock.yaml": "pnpm install",
    "poetry.lock": "poetry lock",
    "uv.lock": "uv lock",
    "yarn.lock": "yarn install",
}


@dataclass(frozen=True)
class CompanionFile:
    file: str
    evidence: Literal["generated", "history"]
    detail: str
    command: str | None = None
    """What makes a generated file again, where that is known."""
    is_in_change: bool | None = None
    """Only with `since`."""


def _generating_command(snapshot: Snapshot, source: str) -> str | None:
    def fit(runs: str) -> int:
        is_for_protos = re.search(r"\b(?:protoc|buf)\b", runs) is not None
        return 2 if name_of(source) in runs else int(is_for_protos == source.endswith(".proto"))

    declared = snapshot.index.view(load_route).declared
    near = [
        found
        for found in declared
        if found.purpose == "generate" and found.folder in with_folders(source) and fit(found.runs)
    ]
    if best := max(near, key=lambda found: fit(found.runs), default=None):
        return best.command if best.folder == "." else f"(cd {shlex.quote(best.folder)} && {best.command})"
    has_buf = any(snapshot.has_file(join(folder, "buf.gen.yaml") or "") for folder in list(with_folders(source))[1:])
    return "buf generate" if has_buf and source.endswith(".proto") else None


def _generated(snapshot: Snapshot, changed: list[str]) -> Iterator[CompanionFile]:
    made_from: dict[str, str | None] = snapshot.index.note("generated_from")
    for source in changed:
        importers = (
            snapshot.index.column("SELECT importer FROM imports WHERE target = ?", source)
            if source.endswith(".proto")
            else []
        )
        for file, named in made_from.items():
            is_named = named and (source in (named, join(folder_of(file), named)) or source.endswith(f"/{named}"))
            if file != source and (is_named or file in importers):
                command = _generating_command(snapshot, source)
                yield CompanionFile(
                    file, "generated", f"made from {source}" + (f" by `{command}`" if command else ""), command
                )


def _lockfiles(snapshot: Snapshot, changed: list[str]) -> Iterator[CompanionFile]:
    """Only one that no longer agrees, since most edits to a manifest leave its lockfile as it is."""
    for path, project in snapshot.index.note("supply")["projects"].items():
        if path in changed and project["disagrees"] and (lockfile := project.get("lockfile")):
            yield CompanionFile(lockfile, "generated", f"no longer agrees with {path}", _RELOCKS.get(name_of(lockfile)))


def companions(snapshot: Snapshot, files: Sequence[str] = (), *, since: Since = None) -> Answer[CompanionFile]:
    """Files that usually must change with these: generated from them, or so in history."""
    changed = changed_files(snapshot, files, since)
    basis = Basis(snapshot).uses("generated_code", where=lambda path: path not in changed)
    by_history = (
        CompanionFile(
            other.file, "history", f"changed in {other.together} of the last {other.out_of} changes to {other.of}"
        )
        for other in changing_together(commits_before(snapshot, since, basis), changed)
        if snapshot.has_file(other.file)
    )
    found: dict[str, CompanionFile] = {}
    for other in (*_generated(snapshot, changed), *_lockfiles(snapshot, changed), *by_history):
        found.setdefault(other.file, other)
    if since is None:
        return basis.answer(other for other in found.values() if other.file not in changed)
    marked = (replace(other, is_in_change=other.file in changed) for other in found.values())
    return basis.answer(sorted(marked, key=lambda other: bool(other.is_in_change)))


VERB = Verb(companions, "[FILE...]", [Tool("get_companions")])
