"""Paths within the described repository: relative, with "/", and "." for its root."""

import posixpath
import re
from collections.abc import Container, Iterator
from contextlib import suppress
from functools import cache

ROOT = "."

_GLOB_TOKEN = re.compile(
    r"""(?P<folders> (?<![^/{,]) (?:\*\*/)+ ) | (?P<all> (?<![^/{,]) \*\* (?![^,}]) )
    | \*+ (?P<between> [^*/\\\[{},]+ ) (?=\*) | (?P<star> \*+ )
    | \[ (?P<negated>[!^]?) (?P<members>[^\]/]+) \] | \\. | .""",
    re.DOTALL | re.VERBOSE,
)
_WILDCARDS = {"folders": "(?:[^/]+/)*", "all": ".*", "star": "[^/]*"}
_BRACES = {"{": "(?:", ",": "|", "}": ")"}
_MOST_WILDCARDS = 16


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


def _token_regex(token: re.Match[str]) -> str:
    if token.lastgroup in _WILDCARDS:
        return _WILDCARDS[token.lastgroup]
    if token["between"]:  # Its first occurrence is as good as any, so `*a*a*a*b` need not backtrack.
        return "(?>[^/]*?" + re.escape(token["between"]).replace(r"\?", "[^/]") + ")"
    if token["members"]:
        members = re.sub(r"[\\\[&~|^]|(?<=-)-|-(?=-)", r"\\\g<0>", token["members"])
        return f"[{'^/' * bool(token['negated'])}{members}]"
    return "[^/]" if token[0] == "?" else re.escape(token[0][-1])


@cache
def glob_regex(pattern: str) -> re.Pattern[str]:
    """Compiles `*`, `**`, `?`, `[a-z]` and `{a,b}` to a regex for `fullmatch`. Wildcards match dotfiles too.

    A pattern that is malformed, or has more than 16 wildcards, matches only itself.
    """
    pieces, open_braces = [], 0
    for token in _GLOB_TOKEN.finditer(pattern):
        if token[0] == "{" or (open_braces and token[0] in _BRACES):
            open_braces += (token[0] == "{") - (token[0] == "}")
            pieces.append(_BRACES[token[0]])
        else:
            pieces.append(_token_regex(token))
    if sum(piece in _WILDCARDS.values() for piece in pieces) <= _MOST_WILDCARDS:
        with suppress(re.error, RecursionError):
            return re.compile("".join(pieces), re.DOTALL)
    return re.compile(re.escape(pattern))


def matches(pattern: str, path: str) -> bool:
    return glob_regex(pattern).fullmatch(path) is not None
