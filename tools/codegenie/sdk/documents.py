"""Refers to a document's text by place and hash, and loads it again."""

import re
from itertools import accumulate

from blake3 import blake3

from codegenie.sdk.files import SourceFile
from codegenie.sdk.text import decode
from codegenie_schemas.documents import Body

_WIDE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")


def _encoding_of(data: bytes, text: str) -> str:
    """The encoding in which `decode` read `data` as `text`."""
    start = text.partition("\n")[0][:100]
    for encoding in _WIDE_ENCODINGS if b"\0" in data or data[:1] >= b"\xfe" else ():
        unmarked = data.removeprefix("\ufeff".encode(encoding))
        if unmarked.startswith(start.encode(encoding)) and (
            start or unmarked[:8].decode(encoding, "replace")[:1] in "\r\n"
        ):
            return encoding
    try:
        data.decode()
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


class DocumentText:
    """A file's lines, numbered as every reader numbers them, and where each lies among its bytes."""

    def __init__(self, file: SourceFile) -> None:
        self.path = file.path
        self._data = file.read()
        text = decode(self._data)
        self.lines = text.split("\n")
        self._encoding = _encoding_of(self._data, text)
        errors = "surrogateescape" if self._encoding == "cp1252" else "strict"
        written = self._data.decode(self._encoding, errors)
        pieces = re.split("(?<=\n)" if "\n" in written else "(?<=\r)", written)
        self._offsets = [0, *accumulate(len(piece.encode(self._encoding, errors)) for piece in pieces)]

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
    return re.sub(r"\r+\n?", "\n", piece.decode(body.encoding, "replace")).lstrip("\ufeff")
