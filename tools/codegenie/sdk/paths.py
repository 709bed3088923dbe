"""Paths within the described repository: relative, with "/", and "." for its root."""

import posixpath
import re
from collections.abc import Container, Iterator
from contextlib import suppress
from functools import cache

ROOT = "."

_MOST_WILDCARDS = 16


def folder_of(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def join(folder: str, relative: str) -> str | None:
    """Where `relative` leads from `folder`; None if it is absolute or leaves the repository."""
    path = posixpath.normpath(relative if relative.startswith("/") or not folder else f"{folder}/{relative}")
    return None if path == ".." or path.startswith(("../", "/")) else path


def ancestors(path: str) -> Iterator[str]:
    """The folders above `path`, nearest first, ending with the root."""
    while path != ROOT:
        path = folder_of(path)
        yield path


def nearest(path: str, folders: Container[str]) -> str | None:
    """The innermost of `folders` that holds `path`."""
    return next((folder for folder in ancestors(path) if folder in folders), None)


@cache
def glob_regex(pattern: str) -> re.Pattern[str]:
    """Compiles `*`, `**`, `?`, `[a-z]` and `{a,b}` to a regex for `fullmatch`. Wildcards match dotfiles too.

    A pattern with more than 16 wildcards or 1,000 alternatives matches only itself.
    """
    from wcmatch import glob  # On demand: few extractors match a glob.

    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.FORCEUNIX
    with suppress(Exception):  # It has no class for a pattern with too many alternatives.
        if len(re.findall(r"\*+", pattern)) <= _MOST_WILDCARDS and (sources := glob.translate(pattern, flags=flags)[0]):
            return re.compile("|".join(sources))
    return re.compile(re.escape(pattern))


def matches(pattern: str, path: str) -> bool:
    return glob_regex(pattern).fullmatch(path) is not None
