"""Paths within the described repository: relative, with "/", and "." for its root."""

import posixpath
import re
from collections.abc import Container, Iterator
from functools import cache

ROOT = "."

_GLOB_TOKEN = re.compile(
    r"(?:(?<=[/{,])|^)(?:\*\*/)+|(?:(?<=[/{,])|^)\*\*(?=$|[,}])|\*+|\[[!^]?[^\]/]+\]|\\.|.", re.DOTALL
)
_MOST_WILDCARDS = 8


def folder_of(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def join(folder: str, relative: str) -> str | None:
    """Where `relative` leads from `folder`; None if it is absolute or leaves the repository."""
    path = posixpath.normpath(posixpath.join(folder, relative))
    return None if path == ".." or path.startswith(("../", "/")) else path


def ancestors(path: str) -> Iterator[str]:
    """The folders above `path`, nearest first, ending with the root."""
    while path != ROOT:
        path = folder_of(path)
        yield path


def nearest(path: str, folders: Container[str]) -> str | None:
    """The innermost of `folders` that holds `path`."""
    return next((folder for folder in ancestors(path) if folder in folders), None)


def _glob_token_regex(token: str) -> str:
    if token.endswith("**/"):
        return "(?:[^/]+/)*"
    if token.startswith("*"):
        return "[^/]*"
    if token.startswith("[") and len(token) > 1:
        negated = token[1] in "!^"
        members = re.sub(r"[\\\[&~|^]", r"\\\g<0>", token[1 + negated : -1])
        return f"[{'^/' * negated}{members}]"
    return "[^/]" if token == "?" else re.escape(token[-1])


@cache
def glob_regex(pattern: str) -> re.Pattern[str]:
    """Compiles `*`, `**`, `?`, `[a-z]` and `{a,b}` to a regex for `fullmatch`. Wildcards match dotfiles too.

    A pattern that is malformed, or has so many wildcards that matching could hang, matches only itself.
    """
    tokens = list(_GLOB_TOKEN.finditer(pattern))
    pieces, open_braces = [], 0
    for found in tokens:
        token = found[0]
        if token == "{" or (open_braces and token in ",}"):
            open_braces += {"{": 1, ",": 0, "}": -1}[token]
            pieces.append({"{": "(?:", ",": "|", "}": ")"}[token])
        elif (
            token == "**"
            and pattern[found.start() - 1 : found.start()] in "/{,"
            and pattern[found.end() : found.end() + 1] in ",}"
        ):
            pieces.append(".*")
        else:
            pieces.append(_glob_token_regex(token))
    if sum(found[0].startswith("*") for found in tokens) <= _MOST_WILDCARDS:
        try:
            return re.compile("".join(pieces), re.DOTALL)
        except re.error:
            pass
    return re.compile(re.escape(pattern))


def matches(pattern: str, path: str) -> bool:
    return glob_regex(pattern).fullmatch(path) is not None
