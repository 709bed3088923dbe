"""The package clause and the imports of a Go file, as {package, ignored, imports: [[path, line]]}."""

import re

from codegenie import sdk
from codegenie.languages.scanning import Lines
from codegenie.languages.unit import SourceUnit

_TOKEN = re.compile(
    rb"""//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|`[^`]*+`?|'(?:[^'\\\n]|\\.)*+'?|[\w\x80-\xff]++|[(){]"""
)
_IGNORED = re.compile(rb"//(?:go:build| \+build) ignore\s*")
_DECLARATIONS = (b"func", b"type", b"var", b"const")


def extract(unit: SourceUnit) -> dict[str, object]:
    """Imports precede all other declarations, so there is no need to parse, and seldom to read the rest."""
    lines, last_import = Lines(unit.code), unit.code.rfind(b"import")
    package, ignored, imports = "", False, []
    previous, importing, grouped = b"", False, False
    for found in _TOKEN.finditer(unit.code):
        token = found[0]
        if token.startswith(b"/"):
            ignored = ignored or (not package and _IGNORED.fullmatch(token) is not None)
            continue
        if previous == b"package" and not package:
            package = token.decode(errors="replace")
        elif token == b"import":
            importing, grouped = True, False
        elif token == b"(" and previous == b"import":
            grouped = True
        elif importing and token.startswith((b'"', b"`")):
            if path := token.strip(b'"`').decode(errors="replace"):
                imports.append((sdk.Identifier(path), lines.at(found.start())))
            importing = grouped
        elif token in (b")", b"{", *_DECLARATIONS):
            importing = False
            if found.start() > last_import:
                break
        previous = token
    return {"package": sdk.Identifier(package), "ignored": ignored, "imports": imports}
