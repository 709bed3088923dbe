"""The stream `symbols`: what a file defines at its top level and in its types. Function bodies are not entered."""

import re

from codegenie.languages.ecmascript import definitions as ecmascript
from codegenie.languages.generated import is_minified
from codegenie.languages.go import definitions as go
from codegenie.languages.jvm import java_definitions as java
from codegenie.languages.jvm import kotlin_definitions as kotlin
from codegenie.languages.outline import Outline
from codegenie.languages.python import definitions as python
from codegenie.languages.rust import definitions as rust
from codegenie.languages.unit import SourceUnit

_READERS = {
    **dict.fromkeys(("typescript", "tsx", "javascript"), ecmascript.read),
    "go": go.read,
    "java": java.read,
    "kotlin": kotlin.read,
    "python": python.read,
    "rust": rust.read,
}
_DECLARATION = re.compile(
    rb"[\n;}/] ?(?:abstract|async function|class|const|declare|enum|function|interface|let|module|namespace|type|var)\b"
)


def _defines_nothing(unit: SourceUnit) -> bool:
    """Spares the parse of most test files, in which all is indented under a call."""
    code = unit.code
    if not unit.is_ecmascript or b"export" in code or code.lstrip(b"\n")[:1].isspace():
        return False
    return not _DECLARATION.search(b"\n" + code)


def extract(unit: SourceUnit) -> object:
    if unit.grammar not in _READERS or is_minified(unit) or _defines_nothing(unit):
        return None
    outline = Outline(unit.code)
    _READERS[unit.grammar](unit.root, outline)
    rows = [outline.definitions, outline.supertypes, outline.reexports]
    error_line = _first_error(unit)
    return [*rows, error_line] if any(rows) or error_line else None


def _first_error(unit: SourceUnit) -> int | None:
    """The line of the first top-level syntax error. One further down leaves the outline around it whole."""
    if not unit.root.has_error:
        return None
    return next((node.start_point[0] + 1 for node in (unit.root, *unit.root.children) if node.is_error), None)
