"""The uses that do not spell a definition's name: in a neighbouring language, or through a language's own syntax."""

import re
from collections.abc import Iterator

from codegenie.languages import records
from codegenie.languages.records import Definition

_ACCESSOR = re.compile(r"(?:get|set)([A-Z]\w*)")
_OPERATOR_NAMES = {"py": r"__(?!init__)\w+__", "php": r"__(?!construct)\w+", "rb": r"\W+|method_missing"}


def is_called_unnamed(path: str, definition: Definition) -> bool:
    """Whether an operator or a statement calls it, as `with` calls `__enter__`."""
    is_named_so = re.fullmatch(_OPERATOR_NAMES.get(path.rpartition(".")[2], r"operator\b.+|~.+"), definition.name)
    return definition.kind in records.CALLABLE_KINDS and bool(is_named_so or definition.flags & records.OPERATOR)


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
