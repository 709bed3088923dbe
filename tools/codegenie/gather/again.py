"""Repeats the gather that wrote a context.

Its arguments are kept in the cache, and not in the context: a repository could bring a context of its own, and with
it a `--bazel-flag` that runs a program.
"""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from codegenie.bazel.locations import path_digest
from codegenie.gather.remote import Remote
from codegenie.gather.workspace import Workspace
from codegenie.sources.git import Git
from codegenie.sources.listing import DEFAULT_CONTEXT_FOLDER

# These build or run the repository's image, which only a person asks for, each time.
_NEVER_REPEATED = ("build_image", "builder", "build_context", "dockerfile", "trace")
_NOT_OF_THE_CONTEXT = ("command", "run", "path", "out", "mode", "strict", "json", "again", "without_tools")
_HOLD_PATHS = ("image", "sbom", "prebuilt_trace")


def _file(root: Path, out: Path) -> Path:
    return Workspace.of(root).folder / f"arguments-{path_digest(out)}.json"


def remember(root: Path, out: Path, options: Namespace, remotes: list[Remote]) -> None:
    """A credential is never stored, so a server that needs one is left out."""
    with_credential = [f"remote_{remote.role}" for remote in remotes if remote.credential is not None]
    left_out = (*_NEVER_REPEATED, *_NOT_OF_THE_CONTEXT, *with_credential)
    kept = {name: value for name, value in vars(options).items() if name not in left_out}
    _file(root, out).write_text(json.dumps({"folder": str(Path.cwd()), "options": kept}, default=str))


def recall(root: Path, out: Path) -> tuple[Path, dict[str, Any]]:
    """The working folder and the options of the last gather, or none if this cache has not seen one."""
    try:
        last = json.loads(_file(root, out).read_bytes())
    except (OSError, ValueError):
        return root, {}
    options = {name: Path(value) if name in _HOLD_PATHS and value else value for name, value in last["options"].items()}
    return Path(last["folder"]) if Path(last["folder"]).is_dir() else root, options


def first_place(chosen: Path | None) -> tuple[Path, Path] | None:
    """The repository and the context folder, where there is no context yet.

    A client may start its servers anywhere, such as in the user's home, so a folder that git does not know counts
    only if it was named.
    """
    folder = (chosen or Path.cwd()).resolve()
    if folder.parts[-2:] == Path(DEFAULT_CONTEXT_FOLDER).parts:
        folder = folder.parents[1]
    elif not chosen:
        git = Git.find(folder)
        top = git.ask("rev-parse", "--show-toplevel") if git else None
        if not top or Path(top) == Path.home():
            return None
        folder = Path(top)
    return (folder, folder / DEFAULT_CONTEXT_FOLDER) if folder.is_dir() else None


def can_gather_again(root: Path, out: Path) -> bool:
    """Not so a context that plain Bazel built, or that was brought from elsewhere."""
    return out.resolve() == root / DEFAULT_CONTEXT_FOLDER or _file(root, out.resolve()).exists()


def command_to_gather_again(root: Path, out: Path, *, with_tools: bool) -> list[str]:
    # -P keeps the working folder, which may be the repository, off the import path.
    command = [sys.executable, "-P", "-m", "codegenie", "gather", str(root), "--again"]
    is_default = out == root / DEFAULT_CONTEXT_FOLDER  # Then the gather checks that no link leads it elsewhere.
    return command + ([] if is_default else ["--out", str(out)]) + ([] if with_tools else ["--without-tools"])
