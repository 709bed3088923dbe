"""Path patterns, each as its own tool reads them."""

import re
from functools import cache

from codegenie.query.snapshot import with_folders
from codegenie.sdk.paths import matches
from codegenie_schemas.conditions import Dialect, Paths

_MOST_WILDCARDS = 8  # More could make a match take very long.
_GITHUB_PIECE = re.compile(r"(?<![^/])\*\*/|\*\*|\[[^\]]+\]|\\?.")
_DOCKER_PIECE = re.compile(r"\*\*/?|\[[^\]]+\]|\\?.")


def _compiled(pattern: str, pieces: list[str]) -> re.Pattern[str]:
    """A pattern that is malformed or too wild matches only itself."""
    try:
        if len(re.findall(r"\*+|\+", pattern)) <= _MOST_WILDCARDS:
            return re.compile("".join(pieces))
    except re.error:
        pass
    return re.compile(re.escape(pattern))


def _plain(piece: str) -> str:
    return "[^/]*" if piece == "*" else piece if piece[0] == "[" and len(piece) > 2 else re.escape(piece[-1])


@cache
def _github_regex(pattern: str) -> re.Pattern[str]:
    """`?` and `+` repeat the character before them, and `**` crosses folders wherever it stands."""
    special = {"**/": "(?:.*/)?", "**": ".*", "?": "?", "+": "+"}
    return _compiled(pattern, [special.get(piece) or _plain(piece) for piece in _GITHUB_PIECE.findall(pattern)])


@cache
def _docker_regex(pattern: str) -> re.Pattern[str]:
    """It has no braces. `**` and then plain text is any path with that ending."""
    if re.fullmatch(r"\*\*[^/*?\[\\][^*?\[\\]*", pattern):
        return re.compile(".*" + re.escape(pattern[2:]))
    special = {"**/": "(?:.*/)?", "**": "(?:.*/)?", "?": "[^/]"}
    pieces = [special.get(piece) or _plain(piece) for piece in _DOCKER_PIECE.findall(pattern)]
    return _compiled(pattern, [*pieces[:-1], ".*"] if pattern.endswith("**") else pieces)


def docker_matches(pattern: str, path: str) -> bool:
    """Whether it matches the file, or a folder above it."""
    return any(map(_docker_regex(pattern).fullmatch, list(with_folders(path))[:-1]))


def _matches(dialect: Dialect, pattern: str, path: str) -> bool:
    if dialect == "github":
        return _github_regex(pattern).fullmatch(path) is not None
    if dialect == "gitlab":  # Only `**/` crosses folders.
        return matches(re.sub(r"(?<=[^/{,])\*\*|\*\*(?!/)", "*", pattern), path)
    pattern = re.sub(r"\*\*(?=[^/])", "**/*", pattern).removeprefix("./").strip("/")
    # A plain folder stands for what it holds.
    return matches(pattern, path) or path.startswith(f"{pattern}/")


def admits(paths: Paths, path: str) -> bool:
    def selects(patterns: list[str]) -> bool:
        matching = (text for text in reversed(patterns) if _matches(paths.dialect, text.removeprefix("!"), path))
        return not next(matching, "!").startswith("!")

    return (not paths.include or selects(paths.include)) and not selects(paths.exclude)
