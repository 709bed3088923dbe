"""The one place where bytes become text."""

import codecs

from codegenie.sdk.errors import InputError

_BYTE_ORDER_MARKS = (  # UTF-32 comes first, since its little-endian mark starts with UTF-16's.
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE_BYTES = 8000  # As much as git looks at to call a file binary.


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:_SAMPLE_BYTES]
    if b"\0" not in sample:
        return None
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 4 and min(even, odd) <= len(sample) / 50:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _looks_binary(text: str) -> bool:
    # A stray NUL in a string literal does not make a source file binary.
    sample = text[:_SAMPLE_BYTES]
    return "\0" in sample and sum(c < "\b" or "\x0e" <= c < "\x1b" or c == "\ufffd" for c in sample) > len(sample) / 100


def decode(data: bytes) -> str:
    """Reads UTF-8, UTF-16, UTF-32 or, failing those, Windows-1252. Line ends become LF."""
    encoding = _wide_encoding(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        if encoding:
            raise InputError(f"The file is binary, or damaged {encoding.upper()}", code="binary_file") from None
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    if _looks_binary(text):
        raise InputError("The file is binary, not text", code="binary_file")
    text = text.lstrip("\ufeff")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    return text


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
