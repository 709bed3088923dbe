"""The uses that do not spell a definition's name: in a neighbouring language, or through a language's own syntax."""

import re
from collections.abc import Iterator

from codegenie.languages import records
from codegenie.languages.records import Definition

_ACCESSOR = re.compile(r"(?:get|set)([A-Z]\w*)")
_BY_SYNTAX = {
    ".py": r"__(?!init__)\w+__",
    ".php": r"__(?!construct)\w+",
    ".kt": r"(?:plus|minus|times|div|rem)(?:Assign)?|unary\w+|inc|dec|not|get|set|invoke|contains|compareTo|rangeTo"
    r"|iterator|component\d+|[gs]etValue",
    ".rb": r"\W+|method_missing|to_s",
    ".rs": r"(?:add|sub|mul|div|rem)(?:_assign)?|neg|not|eq|partial_cmp|deref(?:_mut)?|index(?:_mut)?|drop|fmt",
}


def is_called_unnamed(path: str, definition: Definition) -> bool:
    """Whether an operator or a statement calls it, as `with` calls `__enter__`."""
    if definition.kind != "method":
        return False
    pattern = _BY_SYNTAX.get(path[path.rfind(".") :], r"operator\b.*")
    return bool(re.fullmatch(pattern, definition.name))


def spellings_elsewhere(path: str, definition: Definition) -> Iterator[tuple[str, str]]:
    """Each name, with the ending of the files in which it may mean this definition."""
    name, is_outermost = definition.name, definition.parent < 0
    if definition.flags & (records.LOCAL | records.FILE_PRIVATE):
        return
    if path.endswith((".c", ".h")) and is_outermost:
        yield name, ".go"  # cgo
    if path.endswith(".kt") and is_outermost and definition.kind == "function":
        yield name, ".java"  # As a member of the file's own class.
    if path.endswith(".java") and definition.kind == "method" and (accessor := _ACCESSOR.fullmatch(name)):
        yield accessor[1][0].lower() + accessor[1][1:], ".kt"
    if path.endswith((".kt", ".java")) and definition.kind in records.VALUE_KINDS:  # Kotlin writes these, and Lombok.
        yield from ((prefix + name[:1].upper() + name[1:], ".java") for prefix in ("get", "set", "is"))
