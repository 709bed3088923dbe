"""Matches paths against CODEOWNERS patterns, for the probe and for queries alike."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

Dialect = Literal["github", "gitlab"]

_TOKEN = {"github": re.compile(r"\*+|\\.|."), "gitlab": re.compile(r"\*+|\\.|\[[!^]?[^\]]+\]|.")}
_WILDCARD = re.compile(r"[*?\[\\]")


def _token_regex(token: str) -> str:
    if token.startswith("[") and len(token) > 1:
        negated = token[1] in "!^"
        spans = re.findall(r"(.)(?:-(.))?", token[1 + negated : -1])
        members = "".join(f"{re.escape(low)}-{re.escape(max(low, high))}" for low, high in spans)
        return f"[{'^/' if negated else ''}{members}]" if members else "(?!)"
    return "[^/]" if token == "?" else re.escape(token[-1])


def _joined(pieces: list[str], wildcard: str) -> str:
    """Takes each inner piece at its first occurrence and never goes back, so no pattern can hang."""
    first, *rest = pieces
    return first + "".join(f"(?>{wildcard}?{piece})" for piece in rest[:-1]) + (wildcard + rest[-1] if rest else "")


def _segment_regex(segment: str, dialect: Dialect) -> str:
    pieces = [""]
    for token in _TOKEN[dialect].findall(segment):
        if token.startswith("*"):
            pieces.append("")
        else:
            pieces[-1] += _token_regex(token)
    return _joined(pieces, "[^/]*") + "/"


def _segments(pattern: str, dialect: Dialect) -> list[str]:
    """The pattern as a plain glob from the root, in which `**` stands for any number of names."""
    segments = [segment for segment in pattern.split("/") if segment]
    if not pattern.startswith("/") and (dialect == "gitlab" or len(segments) == 1):
        segments.insert(0, "**")
    if pattern.endswith("/") or not segments:
        return [*segments, "**", "*"]
    if segments[-1] == "**":  # GitLab follows Ruby's fnmatch, where a last `**` is just `*`.
        return [*segments, "*"] if dialect == "github" else [*segments[:-1], "*"]
    # On GitHub a pattern that names a folder covers all that is in it, but `docs/*` stops at the files.
    return [*segments, "**"] if dialect == "github" and segments[-1] != "*" else segments


def _regex(segments: list[str], dialect: Dialect) -> re.Pattern[str]:
    runs = [""]
    for segment in segments:
        if segment == "**":
            runs.append("")
        else:
            runs[-1] += _segment_regex(segment, dialect)
    return re.compile(_joined(runs, "(?:[^/]+/)*"))


class PatternList:
    """Finds the patterns that match a path. One with a plain name in it is tried only on paths that have that name."""

    def __init__(self, patterns: Sequence[str], dialect: Dialect) -> None:
        self._dialect = dialect
        self._segments = [_segments(pattern, dialect) for pattern in patterns]
        self._regexes: dict[int, re.Pattern[str]] = {}
        self._by_name: dict[str, list[int]] = defaultdict(list)
        for index, segments in enumerate(self._segments):
            plain = next((segment for segment in reversed(segments) if not _WILDCARD.search(segment)), "")
            self._by_name[plain].append(index)

    def matching(self, path: str) -> Iterator[int]:
        """Their indexes, last first."""
        candidates = [index for name in {"", *path.split("/")} for index in self._by_name.get(name, ())]
        for index in sorted(candidates, reverse=True):
            if index not in self._regexes:
                self._regexes[index] = _regex(self._segments[index], self._dialect)
            if self._regexes[index].fullmatch(path + "/"):
                yield index
