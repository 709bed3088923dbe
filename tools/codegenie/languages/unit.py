"""A source file, parsed at most once for all the streams."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from codegenie import sdk
from codegenie.languages.records import Record
from codegenie.syntax import trees
from codegenie.syntax.languages import Language


class SourceUnit:
    def __init__(self, file: sdk.SourceFile, language: Language) -> None:
        self.path, self.name, self.language = file.path, file.name, language
        self.text = file.text()
        self.grammar = language.grammar or ""
        self.code = self.text.encode(errors="replace")
        """What is parsed, and what the tree's offsets refer to. A reader may blank what its grammar cannot take."""

    @property
    def is_ecmascript(self) -> bool:
        return self.language.reader == "ecmascript" and bool(self.grammar)

    @cached_property
    def root(self) -> Node:
        return trees.parse(self.grammar, self.code)


class Parsed(NamedTuple):
    """What the function `read` of a language's `reader` module returns."""

    imports: object  # JSON data for the function `link` of the language's `resolver` module.
    record: Record | None = None
    test_markers: Sequence[str] = ()
    """A few words on whether it holds tests. They have no place and no count, so that few edits change them."""
    reexports: Sequence[tuple[int, str, str, str | None]] = ()
