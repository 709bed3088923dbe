"""Stages a shard for a scanner, and keeps account of what the scanner did not read."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from codegenie import sdk
from codegenie.sdk.limits import SOURCE_BYTES
from codegenie.sdk.text import decode
from probes.facts.scans.packs import Packs

_SAMPLE_BYTES = 8192
_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")


class Match(NamedTuple):
    path: sdk.Identifier
    line: int
    column: int
    end_line: int
    rule: sdk.Identifier


class Coverage:
    def __init__(self, shard: sdk.Shard, tool: sdk.Tool, limit: int = SOURCE_BYTES) -> None:
        self._shard, self._tool, self._limit = shard, tool, limit
        self._unread: set[str] = set()
        self.binary: list[sdk.Identifier] = []

    def _text(self, file: sdk.SourceFile) -> bytes | None:
        """Always UTF-8 with LF, since the scanners take UTF-16 for binary and differ over a BOM."""
        with open(file.location(), "rb") as content:
            sample = content.read(_SAMPLE_BYTES)
        try:
            if b"\0" in sample and not sample.startswith(_WIDE_MARKS):
                decode(sample)  # So that a large binary file is not taken for text that is too large.
            return file.text(self._limit).encode(errors="replace")
        except sdk.InputError as error:
            if error.code != "binary_file":
                self._unread.add(file.path)
                raise
        self.binary.append(sdk.Identifier(file.path))
        return None

    @contextmanager
    def staged(
        self, wanted: Callable[[sdk.SourceFile], bool], edit: Callable[[bytes], bytes] = bytes
    ) -> Iterator[sdk.Tree]:
        def read(file: sdk.SourceFile) -> bytes | None:
            text = self._text(file)
            return None if text is None else edit(text)

        with sdk.staged(self._shard, filter(wanted, self._shard.files), read) as tree:
            yield tree

    def lost(self, path: str, code: str, message: str, line: int | None = None) -> None:
        self._unread.add(path)
        self._shard.warn(code, message, path, line)

    def account(self, scanned: Iterable[str], expected: Iterable[str]) -> dict[str, Any]:
        """The fields of `codegenie_schemas.scan.Scan`."""
        read = set(scanned) - self._unread
        for path in set(expected) - read - self._unread:
            self.lost(path, "not_scanned", f"{self._tool.name} did not scan the file")
        return {
            "tool": self._tool.name,
            "tool_version": self._tool.version,
            "scanned": list(map(sdk.Identifier, sorted(read))),
            "not_scanned": list(map(sdk.Identifier, sorted(self._unread))),
            "rejected_packs": [],
        }


def pattern_result(account: dict[str, Any], packs: Packs, matches: Iterable[Match]) -> dict[str, Any]:
    """The fields of `codegenie_schemas.scan.PatternScan`."""
    return account | {
        "rejected_packs": packs.rejected,
        "rules": list({rule.id: rule.described() for rule in reversed(packs.rules)}.values()),
        "findings": [match._asdict() for match in sorted(set(matches))],
    }


def staged_path(reported: str, staged: Collection[str]) -> sdk.Identifier:
    """Raises a `LookupError`, for `sdk.understanding`, if a tool names a file that it was not given."""
    path = reported.removeprefix("./")
    if path not in staged:
        raise LookupError
    return sdk.Identifier(path)


def number(value: object, least: int = 1) -> int:
    if type(value) is not int or value < least:
        raise ValueError
    return value
