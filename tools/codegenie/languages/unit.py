"""A source file, parsed at most once for all the streams."""

import importlib
import re
from functools import cache, cached_property

from tree_sitter import Language, Node, Parser, Query

from codegenie import sdk

_GRAMMAR_OF_EXTENSION = {
    **dict.fromkeys(("ts", "mts", "cts"), "typescript"),
    **dict.fromkeys(("js", "mjs", "cjs", "jsx"), "javascript"),
    **dict.fromkeys(("py", "pyi"), "python"),
    **dict.fromkeys(("kt", "kts"), "kotlin"),
    "tsx": "tsx",
    "go": "go",
    "java": "java",
    "rs": "rust",
}
_SCRIPT_BLOCK = re.compile(
    r"""<!--.*?(?:-->|\Z)|^<docs\b.*?(?:</docs>|\Z)|(?:^|(?<=>))[ \t]*<script\b(?P<attributes>(?:"[^"]*"|'[^']*'|[^<>"'])*+)(?<!/)>(?P<code>.*?)(?:</script\s*>|\Z)""",
    re.DOTALL | re.MULTILINE,
)


@cache
def language(grammar: str) -> Language:
    if grammar in ("typescript", "tsx"):
        return Language(getattr(importlib.import_module("tree_sitter_typescript"), f"language_{grammar}")())
    return Language(importlib.import_module(f"tree_sitter_{grammar}").language())


@cache
def _parser(grammar: str) -> Parser:
    return Parser(language(grammar))


@cache
def query(grammar: str, source: str) -> Query:
    return Query(language(grammar), source)


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def _scripts_of_component(text: str) -> tuple[str, str]:
    """The grammar and code of a Vue or Svelte file: its script blocks, with all else blanked so that places hold."""
    pieces, position, grammar = [], 0, "javascript"
    for block in _SCRIPT_BLOCK.finditer(text):
        if block["code"] is None:
            continue
        if found := re.search(r"""\blang\s*=\s*["']?(tsx|ts|typescript)\b""", block["attributes"]):
            grammar = "tsx" if found[1] == "tsx" else "typescript"
        pieces += [re.sub(r"[^\n]", " ", text[position : block.start("code")]), block["code"]]
        position = block.end("code")
    return grammar, "".join(pieces)


class SourceUnit:
    def __init__(self, file: sdk.SourceFile) -> None:
        self.path = file.path
        self.text = file.text()
        extension = file.name.rpartition(".")[2].lower()
        self.grammar, code = (
            _scripts_of_component(self.text)
            if extension in ("vue", "svelte")
            else (_GRAMMAR_OF_EXTENSION.get(extension, ""), self.text)
        )
        self.code = code.encode(errors="replace")  # What the tree's offsets refer to.

    @property
    def is_ecmascript(self) -> bool:
        return self.grammar in ("typescript", "tsx", "javascript")

    @cached_property
    def root(self) -> Node:
        return _parser(self.grammar).parse(self.code).root_node
