"""The strings of a file that read as a path or a dotted name. No other string is kept."""

import re
from collections.abc import Container, Iterator

from codegenie.languages.records import PathLiteral
from codegenie.languages.scanning import Lines
from codegenie.sdk.redaction import redact
from codegenie.syntax.languages import language_of

_SEGMENT = rb"""["'][\w.@*/-]{1,100}+["']"""
_STRING = re.compile(rb"""(["'`])(?:\$?\{[\w.]{1,40}\})?+([\w@*~-]{0,100}+[./][\w@.*/~:-]{0,160}+)(?:\1|\$?\{)""")
_JOIN = re.compile(
    rb"(?:[jJ]oin(?:path)?|resolve|Path|Paths\.get|Path\.of|Combine)\((?:(?:[\w.]|\([\w.()]{0,60}\)){1,80}+,\s*+)?+"
    rb"(%b(?:,\s*+%b)*+)" % (_SEGMENT, _SEGMENT)
)
_DIVISION = re.compile(rb"/ ?(%b(?: ?/ ?%b)*+)" % (_SEGMENT, _SEGMENT))
_JOINS = ((_JOIN, (b"oin(", b"resolve(", b"Path", b"joinpath(", b"Combine(")), (_DIVISION, (b"/",)))
_PIECE = re.compile(rb"""["']([^"']+)["']""")
_PATH = re.compile(r"(?!//)(?=.*[A-Za-z])[\w@.*~-]*(?:/[\w@.*~-]*)+")
_NAME = re.compile(r"[\w*-]*(?:\.[\w*-]+)*\.[A-Za-z_]\w*(?::[A-Za-z_][\w.]*)?")
_NEAR_A_SECRET = re.compile(rb"(?i)pass|pwd|secret|token|key|auth|credential|salt|login")
_KEY_FILES = (".pem", ".key", ".crt", ".pub", ".p12", ".txt", ".env")
_GENERATED = re.compile(r"(?:[A-Za-z]+\d+){2}[A-Za-z]|[A-Za-z0-9]{48}")
_CONTEXT_BYTES = 80
_MOST = 2000


def _candidates(code: bytes) -> Iterator[tuple[int, str]]:
    for found in _STRING.finditer(code):
        text = found[2].decode()
        if _PATH.fullmatch(text) or _NAME.fullmatch(text):
            yield found.start(), text
    for pattern, hints in _JOINS:
        for found in pattern.finditer(code) if any(hint in code for hint in hints) else ():
            text = b"/".join(piece.strip(b"/") for piece in _PIECE.findall(found[1])).decode()
            if any(map(str.isalpha, text)):
                yield found.start(1), text


def _may_be_secret(text: str, before: bytes) -> bool:
    is_a_file = language_of(text) is not None or text.endswith(_KEY_FILES)
    return redact(text) != text or (not is_a_file and bool(_NEAR_A_SECRET.search(before) or _GENERATED.search(text)))


def path_literals(code: bytes, imported: Container[str]) -> list[PathLiteral]:
    """Each text once, at its first line."""
    literals: dict[str, PathLiteral] = {}
    lines = Lines(code)
    for offset, text in sorted(_candidates(code)):
        if text not in literals and text not in imported and len(literals) < _MOST:
            before = code[max(0, offset - _CONTEXT_BYTES) : offset].rstrip().rpartition(b"\n")[2]
            if not _may_be_secret(text, before):
                literals[text] = PathLiteral("path", text, lines.at(offset))
    return list(literals.values())
