"""Finds the paths that belong to a folder: git's tracked and unignored ones, or those of a walk."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from codegenie.sources.errors import ListingError
from codegenie.sources.git import Git

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Installed or derived, and left out unless git tracks them, whatever the ignore files say.
_NOT_SOURCES = ("node_modules", "__pycache__", ".venv", ".tox", ".mypy_cache", ".pytest_cache", ".ruff_cache")
_OTHER_VERSION_CONTROL = (".git", ".hg", ".svn", ".jj")


@dataclass
class Discovery:
    paths: set[str] = field(default_factory=set)
    warnings: list[dict[str, str]] = field(default_factory=list)
    repositories: list[Git] = field(default_factory=list)
    walked: list[Path] = field(default_factory=list)

    def warn(self, code: str, path: str, message: str) -> None:
        self.warnings.append(
            {"code": code, "path": os.fsencode(path).decode(errors="backslashreplace"), "message": message}
        )


def ignore_rules(lines: Iterable[str]) -> "GitIgnoreSpec":
    """Raises `ValueError` for a malformed pattern."""
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(lines)


def _files_of(git: Git) -> list[str]:
    """The tracked and the unignored files, as `git ls-files -t --stage` writes them."""
    listing = ("ls-files", "-z", "-t")
    others = ("--others", "--exclude-standard", *(f"--exclude={name}/" for name in _NOT_SOURCES))
    with suppress(ListingError):
        return git.records(*listing, "--stage", *others)
    # git reads a .gitignore that a sparse checkout skips from its objects, which a partial clone lacks.
    tracked = git.records(*listing, "--stage")
    paths = {record.partition("\t")[2] for record in tracked}
    on_disk = git.records(*listing, *others, with_index=False)
    return tracked + [record for record in on_disk if record[2:].removesuffix("/") not in paths]


def ask_git(git: Git, found: Discovery, prefix: str = "") -> None:
    found.repositories.append(git)
    sparse = 0
    for record in _files_of(git):
        tag, description = record[0], record[2:]
        path = description if tag == "?" else description.partition("\t")[2]
        if tag == "?" and path.endswith("/"):
            found.warn("nested_repository", prefix + path[:-1], "A repository that is not a submodule was not listed")
        elif tag == "S" and not os.path.lexists(git.folder / path):
            sparse += 1
        elif tag != "?" and description.startswith("160000"):
            module = git.folder / path
            if module.resolve() == module and os.path.exists(module / ".git"):
                ask_git(Git(module, module), found, f"{prefix}{path}/")
            else:
                found.warn("submodule_missing", prefix + path, "The submodule is not checked out")
        else:
            found.paths.add(prefix + path)
    if sparse:
        found.warn("sparse_checkout", prefix[:-1] or ".", f"{sparse} files are outside the sparse checkout")


def _own_ignore_rules(folder: Path) -> "GitIgnoreSpec | None":
    file = folder / ".gitignore"
    if not file.is_file() or file.is_symlink():
        return None
    valid = []
    for line in file.read_bytes().decode("utf-8-sig", errors="replace").splitlines():
        try:
            ignore_rules([line])
        except ValueError:
            continue  # git passes over a malformed pattern too.
        valid.append(line)
    return ignore_rules(valid)


def _is_ignored(path: str, rules: list[tuple[str, "GitIgnoreSpec"]]) -> bool:
    verdicts = (spec.check_file(path[len(prefix) :]).include for prefix, spec in reversed(rules))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def walk(root: Path, found: Discovery, start: str = "", *, obey_ignore_files: bool = True, without: str = "") -> None:
    """Adds the files under `root/start`, following no link."""
    pending: list[tuple[str, list[tuple[str, GitIgnoreSpec]]]] = [(start, [])]
    while pending:
        prefix, rules = pending.pop()
        try:
            entries = list(os.scandir(root / prefix))
            own = _own_ignore_rules(root / prefix) if obey_ignore_files else None
        except OSError as error:
            found.warn("unreadable_folder", prefix[:-1] or ".", f"The folder could not be listed: {error.strerror}")
            continue
        found.walked.append(root / prefix)
        rules = [*rules, (prefix, own)] if own else rules
        for entry in entries:
            path = prefix + entry.name
            if entry.name in _OTHER_VERSION_CONTROL or path == without:
                continue
            if not entry.is_dir(follow_symlinks=False):
                if not _is_ignored(path, rules):
                    found.paths.add(path)
            elif not (
                entry.name in _NOT_SOURCES
                or os.path.exists(f"{entry.path}/pyvenv.cfg")
                or _is_ignored(f"{path}/", rules)
            ):
                pending.append((f"{path}/", rules))


def unignored_folders(git: Git) -> list[str]:
    """Every folder in which git would notice a new file, the empty ones too."""
    root, folders, level = str(git.folder), [], [""]  # Each is empty, or starts with a slash.
    while level:
        level = [folder for folder in level if os.access(root + folder, os.R_OK | os.X_OK)]
        folders += level
        children = [
            f"{folder}/{entry.name}"
            for folder in level
            for entry in os.scandir(root + folder)
            if entry.is_dir(follow_symlinks=False)
            and entry.name not in (*_NOT_SOURCES, ".git")
            and not os.access(f"{entry.path}/.git", os.F_OK)
        ]
        asked = b"".join(os.fsencode(f".{child}\0") for child in children)
        ignored = set(git.records("check-ignore", "-z", "--stdin", "--no-index", stdin=asked)) if children else set()
        level = [child for child in children if f".{child}" not in ignored]
    return [root + folder for folder in folders]
