"""Reads what `strace -f -y --pidns-translation` writes."""

import codecs
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_LINE = re.compile(r"(\d+) +(.*)")
_UNFINISHED = re.compile(r" <(?:unfinished|pid changed to (\d+)) \.\.\.>$")
_RESUMED = re.compile(r"<\.\.\. \w+ resumed>")
_CALL = re.compile(r"(\w+)\((.*)\) += (-?\d+|\?)(.*)")
# A descriptor's path, then a string. Within either, the closing mark is escaped.
_TEXT = re.compile(r'(?:AT_FDCWD|\d)<((?:[^>\\]|\\.)*+)>|"((?:[^"\\]|\\.)*+)"')


def _unescaped(text: str) -> str:
    return codecs.escape_decode(text.encode())[0].decode(errors="replace") if "\\" in text else text


class Call(NamedTuple):
    pid: int
    name: str
    arguments: str
    result: int | None  # None if the process ended within it.
    remark: str  # What follows the result: an error's name, or a descriptor's path.

    @property
    def succeeded(self) -> bool:
        return self.result is not None and self.result >= 0

    def strings(self) -> list[tuple[str | None, str]]:
        """Each string, with the path of the descriptor that came just before it."""
        found: list[tuple[str | None, str]] = []
        folder = None
        for text in _TEXT.finditer(self.arguments):
            if text[2] is not None:
                found.append((folder, _unescaped(text[2])))
            folder = None if text[1] is None else _unescaped(text[1])
        return found

    def descriptor(self) -> str | None:
        """What its first argument refers to."""
        found = _TEXT.search(self.arguments)
        return _unescaped(found[1]) if found and found[1] is not None else None

    def flags(self) -> set[str]:
        return set(re.findall(r"\b(?:O|SOCK|AF)_[A-Z0-9]+", _TEXT.sub("", self.arguments)))

    def child(self) -> int | None:
        """The process that it made, as the lines' prefixes number it."""
        found = (
            re.match(r" /\* (\d+) in strace", self.remark)
            if self.name in ("clone", "clone3", "fork", "vfork")
            else None
        )
        return int(found[1]) if found else None


def calls(lines: Iterable[str]) -> Iterator[Call]:
    """In the order in which they returned."""
    started: dict[int, str] = {}
    for line in lines:
        if not (found := _LINE.match(line)):
            continue
        pid, text = int(found[1]), found[2]
        if unfinished := _UNFINISHED.search(text):
            started[int(unfinished[1] or pid)] = text[: unfinished.start()]
            continue
        if resumed := _RESUMED.match(text):
            text = started.pop(pid, "") + text[resumed.end() :]
        if call := _CALL.fullmatch(text):
            yield Call(pid, call[1], call[2], None if call[3] == "?" else int(call[3]), call[4])
