"""The one place where bytes become text."""

import re
from typing import NamedTuple

from codegenie.sdk.errors import InputError

# docs/security.md lists these. Latin-1 takes any bytes, so the library always finds one that fits.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_SAMPLE = 8000  # As much as git looks at to call a file binary.


class Decoded(NamedTuple):
    text: str
    encoding: str


def read_text(data: bytes) -> Decoded:
    """Line ends become LF."""
    from charset_normalizer import from_bytes  # On demand: it takes 20 ms, and most queries read no file.

    # With no chunk to weigh, it goes by the byte order mark and by what is valid, and never guesses against UTF-8.
    match = from_bytes(data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False)[0]
    text = str(match)
    if _is_binary(text[:_SAMPLE]):
        raise InputError("The file is binary, or UTF-16 that lacks its byte order mark", code="binary_file")
    return Decoded(with_line_feeds(text), match.encoding.replace("_", "-"))


def _is_binary(sample: str) -> bool:
    """A stray NUL in a string literal does not make a source file binary."""
    return "\0" in sample and len(re.findall("[\0-\a\x0e-\x1a]", sample)) > len(sample) / 100


def with_line_feeds(text: str) -> str:
    text = text.lstrip("\ufeff")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    return text


def decode(data: bytes) -> str:
    return read_text(data).text


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
