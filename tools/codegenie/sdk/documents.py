"""Refers to a document's text by place and hash, and loads it again."""

import re
from itertools import accumulate

from blake3 import blake3

from codegenie.sdk.files import SourceFile
from codegenie.sdk.text import read_text, with_line_feeds
from codegenie_schemas.documents import Body

_BIG_ENDIAN_MARKS = (b"\xfe\xff", b"\0\0\xfe\xff")


class DocumentText:
    """A file's lines, numbered as every reader numbers them, and where each lies among its bytes."""

    def __init__(self, file: SourceFile) -> None:
        self.path = file.path
        self._data = file.read()
        text, self._encoding = read_text(self._data)
        self.lines = text.split("\n")
        if self._encoding in ("utf-16", "utf-32"):  # A section has no mark of its own.
            self._encoding += "-be" if self._data.startswith(_BIG_ENDIAN_MARKS) else "-le"
        written = self._data.decode(self._encoding)
        pieces = re.split("(?<=\n)" if "\n" in written else "(?<=\r)", written)
        self._offsets = [0, *accumulate(len(piece.encode(self._encoding)) for piece in pieces)]

    def body(self, start: int, end: int | None = None) -> Body:
        """Refers to `lines[start:end]`."""
        first, last = self._offsets[start], self._offsets[-1 if end is None else end]
        digest = blake3(self._data[first:last]).hexdigest()
        return Body(path=self.path, offset=first, size=last - first, blake3=digest, encoding=self._encoding)


def load_body(body: Body, data: bytes) -> str | None:
    """The text that `body` refers to, given its whole file. None if it has changed. The caller redacts it."""
    piece = data[body.offset : body.offset + body.size]
    if blake3(piece).hexdigest() != body.blake3:
        return None
    return with_line_feeds(piece.decode(body.encoding, "replace"))
