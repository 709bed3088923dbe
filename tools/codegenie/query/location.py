"""Finds a context folder, a target's folder within it, and the repository that they describe."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from codegenie.query.errors import AmbiguousSubject, NoContext, QueryError, UnknownSubject

_USUAL_PLACES = (".codegenie/context", "bazel-bin/repo_context")
_SAMPLED_FILES = 20


def _is_context(folder: Path) -> bool:
    return os.path.isfile(folder / "raw/envelope.json") or os.path.isfile(folder / "monorepo-context.yaml")


def find_context(chosen: Path | None, start: Path) -> Path:
    """`chosen` is a context folder or a repository that has one. Without it, the search goes upward from `start`."""
    if chosen:
        places = [start / chosen, *(start / chosen / place for place in _USUAL_PLACES)]
    else:
        places = [folder / place for place in _USUAL_PLACES for folder in (start, *start.parents)]
    if found := next(filter(_is_context, places), None):
        return Path(os.path.abspath(found))
    message = f"{chosen} holds no context" if chosen else f"no context was found in {start} or above it"
    raise NoContext(message, "run `codegenie gather`, or say where the context is with --context")


def find_target(context: Path, name: str | None) -> Path:
    """A target goes by its name, its path or its label. None means the whole repository."""
    if name is None:
        if not os.path.isfile(context / "raw/envelope.json") and os.path.isfile(context / "monorepo-context.yaml"):
            raise QueryError(f"{context} holds only the contexts of targets", "name one with --target")
        return context

    from codegenie import sdk
    from codegenie.sdk.paths import ROOT, join

    listing = context / "monorepo-context.yaml"
    if not listing.is_file():
        raise UnknownSubject("target", name, (), "it has no targets: run `codegenie gather --per-target`")
    try:
        targets = sdk.SourceFile(listing.name, "given", str(listing)).yaml()["targets"].elements()
    except (sdk.InputError, sdk.TransientFailure) as error:
        raise NoContext(f"{listing} cannot be read: {error.message}", "gather again") from None
    named = [target for target in targets if target["path"].text == name.rstrip("/")] or [
        target for target in targets if name in (target["name"].text, target["label"].text)
    ]
    if not named:
        raise UnknownSubject("target", name, (target["name"].text or "" for target in targets))
    if len(named) > 1:
        raise AmbiguousSubject("target", name, [target["label"].text or target["path"].text or "" for target in named])
    folder = join(ROOT, named[0]["context"].text or "..")
    if folder is None:
        raise NoContext(f"{listing} places the target {name} outside the context", "gather again")
    return context / folder


def _newest_record(context: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(max((context / "runs").glob("*.json")).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def outside_folders(context: Path, group: str) -> list[Path]:
    """The folders that the user gave the gather as `group`, such as that of `--docs`."""
    try:
        return [Path(folder) for folder in _newest_record(context)["outside_folders"][group]]
    except (KeyError, TypeError):
        return []


def _recorded_repository(context: Path) -> Path | None:
    record = _newest_record(context)
    try:
        root, written_to = Path(record["repository"]), Path(record.get("context", context))
    except (KeyError, TypeError):
        return None
    if written_to.is_relative_to(root):  # It moves with the repository, so a copy describes the copy.
        inside = written_to.relative_to(root).parts
        if inside and context.parts[-len(inside) :] == inside:
            return context.parents[len(inside) - 1]
    return root if os.path.isdir(root) else None


def find_repository(context: Path, start: Path, list_files: Callable[[], list[str]]) -> Path | None:
    """The one in the newest run record; else the one that holds the context; else one at or above `start`."""
    if recorded := _recorded_repository(context):
        return recorded.resolve()
    if "/".join(context.parts[-2:]) in _USUAL_PLACES:
        return context.parents[1].resolve()
    files = list_files()
    sample = files[:: len(files) // _SAMPLED_FILES + 1]
    for folder in (start, *start.parents):
        if 2 * sum(os.path.lexists(folder / path) for path in sample) >= max(len(sample), 1):
            return folder.resolve()
    return None
