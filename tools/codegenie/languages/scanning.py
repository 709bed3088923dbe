"""What the readers share for going through a file's bytes."""

import re
from collections.abc import Iterator


def overlapping(pattern: re.Pattern[bytes], code: bytes) -> Iterator[re.Match[bytes]]:
    """Unlike `finditer`, does not let a match that starts in a comment swallow the statement after it."""
    found = pattern.search(code)
    while found:
        yield found
        found = pattern.search(code, found.start() + 1)


class Lines:
    """Counts on from the offset that it was last asked for, so that going through a file reads it once."""

    def __init__(self, code: bytes) -> None:
        self._code, self._offset, self._line = code, 0, 1

    def at(self, offset: int) -> int:
        self._line += self._code.count(b"\n", self._offset, offset) - self._code.count(b"\n", offset, self._offset)
        self._offset = offset
        return self._line
