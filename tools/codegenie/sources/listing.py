"""Turns discovered paths into typed entries."""

import os
import stat
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from codegenie.sources.config import load_config
from codegenie.sources.discovery import Discovery, ask_git, ignore_rules, walk
from codegenie.sources.git import Git

if TYPE_CHECKING:
    from codegenie_schemas.config import Config

DEFAULT_CONTEXT_FOLDER = ".codegenie/context"
ADVISORIES_FOLDER = "advisories"  # In the user's home. It may hold a great many files, which only queries read.
_CONTEXT_MARKS = ("schema-version.txt", "repo-context.yaml")
_READ_BY_ALL = 0o444
_BYTES_PER_WEIGHT, _MOST_WEIGHT = 4096, 16

Kind = Literal["file", "link", "outside", "dangling", "folder_link", "unreadable"]


class Entry(NamedTuple):
    path: str
    kind: Kind
    target: str = ""  # The file to read, where that is not `path` under the root.
    weight: int = 1  # Roughly what parsing it costs. Few edits change this.

    @property
    def is_readable(self) -> bool:
        return self.kind in ("file", "link")


@dataclass(frozen=True)
class Listing:
    root: Path
    git: Git | None
    config: "Config | None"
    entries: list[Entry]
    groups: dict[str, list[Entry]]
    discovery: Discovery


def _link_entry(root: str, path: str) -> Entry:
    target = os.path.realpath(f"{root}/{path}")
    if not f"{target}/".startswith(f"{root}/") or "/.git/" in target[len(root) :]:
        return Entry(path, "outside")
    if os.path.isdir(target):
        return Entry(path, "folder_link")
    return Entry(path, "link", target) if os.path.isfile(target) else Entry(path, "dangling")


def _typed(root: Path, paths: Iterable[str], found: Discovery) -> list[Entry]:
    """Drops what is gone or is no file. git may still track a file whose folder has become a link."""
    base, entries = str(root).rstrip("/"), []

    @cache
    def is_real_folder(folder: str) -> bool:
        return not folder or (is_real_folder(folder.rpartition("/")[0]) and not os.path.islink(f"{base}/{folder}"))

    for path in sorted(paths):
        location = f"{base}/{path}"
        try:
            path.encode()
            status = os.lstat(location)
        except UnicodeEncodeError:
            found.warn("name_not_utf8", path, "The file's name is not UTF-8, so it was not read")
            continue
        except PermissionError:
            entries.append(Entry(path, "unreadable"))
            continue
        except OSError:
            continue
        if not is_real_folder(path.rpartition("/")[0]):
            continue
        if stat.S_ISLNK(status.st_mode):
            entries.append(_link_entry(base, path))
        elif stat.S_ISREG(status.st_mode):
            readable = status.st_mode & _READ_BY_ALL == _READ_BY_ALL or os.access(location, os.R_OK)
            weight = min(1 << (status.st_size // _BYTES_PER_WEIGHT).bit_length(), _MOST_WEIGHT)
            entries.append(Entry(path, "file" if readable else "unreadable", "", weight))
    return entries


def _without_output(root: Path, paths: set[str]) -> list[str]:
    """A gather must not change its own input, so context folders and what Bazel leaves behind are not listed."""
    marked = (path.removesuffix(_CONTEXT_MARKS[0]) for path in paths if path.endswith(f"/{_CONTEXT_MARKS[0]}"))
    contexts = (f"{DEFAULT_CONTEXT_FOLDER}/", *(folder for folder in marked if folder + _CONTEXT_MARKS[1] in paths))
    return [
        path
        for path in paths
        if not path.startswith(contexts)
        and path != "MODULE.bazel.lock"
        and not (path.startswith("bazel-") and "/" not in path and os.path.islink(root / path))
    ]


def _configured(root: Path, paths: list[str], found: Discovery) -> list[Entry]:
    group = Discovery(warnings=found.warnings, walked=found.walked)
    for path in paths:
        if (root / path).is_dir():
            walk(root, group, f"{path}/", obey_ignore_files=False)
        elif os.path.lexists(root / path):
            group.paths.add(path)
        else:
            found.warn("configured_path_missing", path, "The config names this path, but it does not exist")
        found.walked += [folder for folder in (root / path).parents if folder.is_relative_to(root) and folder.is_dir()]
    return _typed(root, group.paths, found)


def _outside(name: str, location: Path, found: Discovery) -> list[Entry]:
    location = Path(os.path.realpath(location))
    group = Discovery(walked=found.walked)
    if location.is_dir():
        walk(location, group, obey_ignore_files=False, without=ADVISORIES_FOLDER if name == "home" else "")
    else:
        group.paths.add(location.name)
        location = location.parent
    return [
        Entry(f"@{name}/{entry.path}", entry.kind, entry.target or str(location / entry.path))
        for entry in _typed(location, group.paths, found)
    ]


def list_files(root: Path, folders: Iterable[tuple[str, Path]] = ()) -> Listing:
    """Lists `root`. `folders` are files or folders elsewhere, by the group that probes declare them as."""
    root = Path(os.path.realpath(root))
    config, git, found = load_config(root), Git.find(root), Discovery()
    if git:
        ask_git(git, found)
    else:
        walk(root, found)
    paths = _without_output(root, found.paths)
    if config and config.advisories:
        advisories = tuple(f"{path}/" for path in config.advisories)
        paths = [path for path in paths if not f"{path}/".startswith(advisories)]
    if config and config.exclude:
        excluded = ignore_rules(config.exclude).match_file
        paths = [path for path in paths if not excluded(path)]
        found.warnings[:] = [w for w in found.warnings if not (excluded(w["path"]) or excluded(w["path"] + "/"))]

    groups = {name: _configured(root, named, found) for name, named in (config.groups() if config else {}).items()}
    for name, location in folders:
        group = name.partition("/")[0]  # What follows keeps two files of one name apart.
        groups[group] = groups.get(group, []) + _outside(name, root / location, found)
    return Listing(root, git, config, _typed(root, paths, found), groups, found)
