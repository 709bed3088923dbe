"""Finds the uses of a name without an index. It cannot tell two things of one name apart."""

import importlib
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from codegenie import sdk
from codegenie.query.impact.trace import Impact
from codegenie.query.snapshot import Snapshot
from codegenie.query.subjects import Name
from codegenie.query.worktree import read_inside

if TYPE_CHECKING:
    from tree_sitter import Language, Node

_GRAMMARS = {
    extension: grammar
    for grammar, extensions in {
        ("python", "language"): "py pyi",
        ("javascript", "language"): "js jsx mjs cjs",
        ("typescript", "language_typescript"): "ts mts cts",
        ("typescript", "language_tsx"): "tsx",
        ("go", "language"): "go",
        ("java", "language"): "java",
        ("kotlin", "language"): "kt kts",
        ("rust", "language"): "rs",
        ("ruby", "language"): "rb",
    }.items()
    for extension in extensions.split()
}
_CALL_FOLLOWS = re.compile(r"!?\s*(?:\?\.|(?:::)?<[^;(){}]{0,200}>)?\s*\(")


class Use(NamedTuple):
    file: str
    line: int
    col: int
    is_call: bool


@cache
def _language(module: str, function: str) -> "Language":
    from tree_sitter import Language

    return Language(getattr(importlib.import_module(f"tree_sitter_{module}"), function)())


def _is_name(node: "Node | None", size: int) -> bool:
    if node is None or node.end_byte - node.start_byte != size:
        return False
    return "identifier" in node.type or node.type == "constant"


def _uses_in(file: str, text: str, name: str) -> Iterator[Use]:
    """In a language with no grammar here, every whole word counts, even in a comment."""
    root, size = None, len(name.encode(errors="replace"))
    if grammar := _GRAMMARS.get(file.rpartition(".")[2].lower()):
        from tree_sitter import Parser

        root = Parser(_language(*grammar)).parse(text.encode()).root_node
    line, position, byte = 1, 0, 0
    for found in re.finditer(rf"(?<![\w$]){re.escape(name)}(?![\w$])", text):
        passed, position = text[position : found.start()], found.start()
        line, byte = line + passed.count("\n"), byte + len(passed.encode())
        if root is None or _is_name(root.descendant_for_byte_range(byte, byte + size), size):
            col = position - text.rfind("\n", 0, position)
            yield Use(file, line, col, bool(_CALL_FOLLOWS.match(text, found.end())))


def _files_to_search(snapshot: Snapshot, name: Name) -> list[str]:
    index = snapshot.index
    if name.file and index.rows("SELECT 1 FROM files WHERE path = ? AND imports_read", name.file):
        return sorted(node.path for node in Impact(snapshot, [name.file], to_production=False).of("file", "test"))
    rows = index.rows("SELECT path, language FROM files WHERE NOT outside")
    return [path for path, language in rows if language or path.rpartition(".")[2].lower() in _GRAMMARS]


def find_uses(snapshot: Snapshot, name: Name) -> Iterator[Use]:
    """Reads the files as they are now. Definitions are left out."""
    defined = set(snapshot.index.rows("SELECT file, line, col FROM definitions WHERE name = ?", name.last))
    needle = name.last.encode(errors="replace")
    for file in _files_to_search(snapshot, name) if needle else ():
        data = snapshot.root and read_inside(snapshot.root, file)
        if not data or (needle not in data and b"\0" not in data):
            continue
        try:
            text = sdk.decode(data)
        except sdk.InputError:
            continue
        yield from (use for use in _uses_in(file, text, name.last) if use[:3] not in defined)
