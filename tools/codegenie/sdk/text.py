"""The one place where bytes become text."""

import re
from typing import NamedTuple

from codegenie.sdk.errors import InputError

# docs/security.md lists these. Latin-1 reads the five bytes that Windows-1252 leaves out.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
_SAMPLE = 8000  # As much as git looks at to call a file binary.


class Decoded(NamedTuple):
    text: str
    encoding: str
    stray_line: int | None = None  # In UTF-8, the first line with a byte that is none.


def read_text(data: bytes) -> Decoded:
    """Line ends become LF."""
    # UTF-8 is not left to the library: at its best settings it took 19 of 1,500 real lines for another encoding.
    text, encoding, stray = data.decode(errors="surrogateescape"), "utf-8", None
    if not text.isascii() and (stray := re.search("[\udc80-\udcff]", text)):
        text = data.decode(errors="replace")
    if "\0" in text[:_SAMPLE] or (stray and text.replace("\ufffd", "").isascii()):
        from charset_normalizer import from_bytes

        best = from_bytes(data, 1, 64, threshold=0.9, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
        text, encoding, stray = (str(best), best.encoding.replace("_", "-"), None) if best else ("\0", "", None)
        # A stray NUL in a string literal does not make a source file binary.
        sample = text[:_SAMPLE]
        has_controls = "\0" in sample and len(re.findall("[\0-\a\x0e-\x1a]", sample)) > len(sample) / 100
        # Nearly any bytes are valid UTF-16, but in real text the NULs are halves of ASCII characters.
        is_noise = best and not best.bom and encoding.startswith("utf-16") and not re.search("[ -~]{2}", sample)
        if has_controls or is_noise:
            raise InputError("The file is binary, not text", code="binary_file")
    return Decoded(with_line_feeds(text), encoding, stray and line_at(stray.string, stray.start()))


def with_line_feeds(text: str) -> str:
    text = text.lstrip("\ufeff")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    return text


def decode(data: bytes) -> str:
    return read_text(data).text


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
