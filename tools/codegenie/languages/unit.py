"""A source file, parsed at most once for all the streams."""

import re
from functools import cached_property

from tree_sitter import Node

from codegenie import sdk
from codegenie.syntax import trees
from codegenie.syntax.languages import Language

_SCRIPT_BLOCK = re.compile(
    r"""<!--.*?(?:-->|\Z)|^<docs\b.*?(?:</docs>|\Z)|(?:^|(?<=>))[ \t]*<script\b(?P<attributes>(?:"[^"]*"|'[^']*'|[^<>"'])*+)(?<!/)>(?P<code>.*?)(?:</script\s*>|\Z)""",
    re.DOTALL | re.MULTILINE,
)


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
    def __init__(self, file: sdk.SourceFile, language: Language) -> None:
        self.path = file.path
        self.text = file.text()
        self.language = language
        self.grammar, code = (
            _scripts_of_component(self.text)
            if language.name in ("vue", "svelte")
            else (language.grammar or "", self.text)
        )
        self.code = code.encode(errors="replace")  # What the tree's offsets refer to.

    @property
    def is_ecmascript(self) -> bool:
        return self.grammar in ("typescript", "tsx", "javascript")

    @cached_property
    def root(self) -> Node:
        return trees.parse(self.grammar, self.code)
