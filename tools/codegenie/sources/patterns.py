"""The patterns of `declared_inputs`, matched as `rules/private/patterns.bzl` matches them."""

import re
from collections.abc import Iterable
from functools import cache


@cache
def _regex(pattern: str) -> re.Pattern[str]:
    """Only `*` and `**` are wildcards, and `@GROUP` alone stands for all of that group."""
    segments = pattern.lower().split("/")
    if pattern.startswith("@") and len(segments) == 1:
        segments.append("**")
    if segments[-1] == "**":
        segments.append("*")
    folders = ("(?:[^/]+/)*" if part == "**" else f"{_segment(part)}/" for part in segments[:-1])
    return re.compile("".join(folders) + _segment(segments[-1]))


def _segment(text: str) -> str:
    return "[^/]*".join(map(re.escape, text.split("*")))


def selects(patterns: Iterable[str], path: str) -> bool:
    lowered = path.lower()
    taken_away = [pattern[0] == "!" for pattern in patterns if _regex(pattern.removeprefix("!")).fullmatch(lowered)]
    return bool(taken_away) and not any(taken_away)
