"""What each source file defines and exports, read from its syntax."""

from collections import Counter
from typing import Literal

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim

_MOST_LISTED = 15

Kind = Literal["class", "interface", "struct", "enum", "type", "namespace", "function", "method", "variable", "macro"]


class Definition(Model):
    name: Verbatim
    kind: Kind
    line: int = Field(description="Of its name.")
    col: int = Field(description="Of its name, in characters.")
    end_line: int
    container: Verbatim | None = Field(description="The types and namespaces around it, joined with dots.")
    exported: bool = Field(
        description="Visible outside its module or package: an ES or CommonJS export; in Python, in a literal `__all__`, "
        "or without one, as in Starlark, no leading underscore; in Go, a capital; in Java, C# and PHP, public or protected; "
        "in Kotlin, neither private nor internal; in Rust, plain `pub` or `#[macro_export]`; in C and C++, neither `static` "
        "nor in an anonymous namespace; in Ruby and Protocol Buffers, everything."
    )
    signature: Verbatim | None = Field(description="A function's parameters and result. Strings are emptied.")


class Supertype(Model):
    type: Verbatim
    relation: Literal["extends", "implements"]
    name: Verbatim = Field(description="As written, without type arguments.")
    line: int


class Reexport(Model):
    """An ECMAScript export of another module's name, or of this one's under another name."""

    name: Verbatim = Field(description="`*` for all.")
    original: Verbatim
    specifier: Verbatim | None
    line: int


class FileSymbols(Model):
    path: RepoPath
    definitions: list[Definition]
    supertypes: list[Supertype]
    reexports: list[Reexport]


class BaseType(Model):
    name: Verbatim
    subtypes: int


class SymbolCounts(Summary):
    files: int
    definitions: int
    exported: int
    by_kind: dict[str, int]
    most_subtyped: list[BaseType]


class SymbolGraphFacts(Facts):
    files: list[FileSymbols]

    def summary(self) -> SymbolCounts:
        definitions = [definition for file in self.files for definition in file.definitions]
        bases = Counter(sorted(supertype.name for file in self.files for supertype in file.supertypes))
        return SymbolCounts(
            files=len(self.files),
            definitions=len(definitions),
            exported=sum(definition.exported for definition in definitions),
            by_kind=dict(Counter(definition.kind for definition in definitions).most_common()),
            most_subtyped=[BaseType(name=name, subtypes=count) for name, count in bases.most_common(_MOST_LISTED)],
        )


FACTS = SymbolGraphFacts
