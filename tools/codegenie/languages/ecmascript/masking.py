"""Blanks the comments and strings of Java, Kotlin and Rust, and leaves all else at its offset.

Their imports are read from the tokens that remain. A tree would hide those inside Rust's macros, and those that
follow newer Kotlin syntax than its grammar knows.
"""

import re

_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_CHARACTER = rb"'(?:\\.[^'\n]{0,9}|[^'\\\n][\x80-\xbf]{0,3})'"
_JAVA = re.compile(
    rb'//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|"""(?s:[^"\\]++|\\.|"(?!""))*+(?:""")?|"(?:[^"\\\n]++|\\.)*+"?|' + _CHARACTER
)
_RUST = re.compile(rb'//[^\n]*+|/\*|r(?<![ad-z\dA-Z_]r)(#*+)"(?s:.*?)(?:"\1|\Z)|"(?s:[^"\\]++|\\.)*+"?|' + _CHARACTER)
_COMMENT_MARK = re.compile(rb"/\*|\*/")
_KOTLIN_CODE = re.compile(rb'//[^\n]*+|/\*|"""|"|`[^`\n]*+`|[{}]|' + _CHARACTER)
_KOTLIN_TEXT = {
    b'"': re.compile(rb'(?:[^"\\\n$]++|\\.?|\$(?!\{))*+(?:(\$\{)|"?)'),
    b'"""': re.compile(rb'(?:[^"$]++|\$(?!\{)|"(?!""))*+(?:(\$\{)|"*+)'),
}


def _nested_comment_end(code: bytes, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(code, start):
        depth += 1 if mark[0] == b"/*" else -1
        if depth == 0:
            return mark.end()
    return len(code)


def _blank(masked: bytearray, start: int, end: int) -> None:
    masked[start:end] = masked[start:end].translate(_BLANKS)


def java(code: bytes) -> bytes:
    return _JAVA.sub(lambda found: found[0].translate(_BLANKS), code)


def rust(code: bytes) -> bytes:
    masked, position = bytearray(code), 0
    while found := _RUST.search(code, position):
        position = _nested_comment_end(code, found.start()) if found[0] == b"/*" else found.end()
        _blank(masked, found.start(), position)
    return bytes(masked)


def kotlin(code: bytes) -> bytes:
    """Keeps the code in a string's `${…}`."""
    masked, position = bytearray(code), 0
    braces: list[bytes] = []  # For each open brace, the quote of the string that goes on after it, if any.
    while found := _KOTLIN_CODE.search(code, position):
        token, position = found[0], found.end()
        if token == b"{":
            braces.append(b"")
            continue
        if token == b"}":
            token = braces.pop() if braces else b""
        if token in _KOTLIN_TEXT and (text := _KOTLIN_TEXT[token].match(code, position)):
            position = text.end()
            braces += [token] if text[1] else []
        elif token == b"/*":
            position = _nested_comment_end(code, found.start())
        elif not token or re.fullmatch(rb"`\w+`", token):  # A quoted name that is not a test's sentence.
            continue
        _blank(masked, found.start(), position)
    return bytes(masked)
