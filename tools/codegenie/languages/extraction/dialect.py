"""What the extractor must know of a language, beyond its query."""

from typing import TYPE_CHECKING, Literal

from tree_sitter import Node

from codegenie.languages.extraction.signatures import signature_of
from codegenie.languages.records import EXPORTED, Kind

if TYPE_CHECKING:
    from codegenie.languages.extraction.reading import Reading
    from codegenie.languages.extraction.scopes import Draft


def child_of_type(node: Node | None, *types: str) -> Node | None:
    return next((child for child in node.children if child.type in types), None) if node else None


def parts_of(node: Node | None) -> list[Node]:
    """Its named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


class Dialect:
    queries: tuple[str, ...] = ()
    """Its `.scm` files, from `codegenie/languages`."""
    first_queries: tuple[str, ...] = ()
    """Those that only some files need. They are compiled apart, and their patterns come first."""
    members_in_scope: Literal["never", "in_class_body", "always"] = "never"
    """Where a type's members can be named without a receiver."""
    hoists = False
    """Whether a variable is in scope before its declaration."""
    has_default_exports = False
    classes_are_values = False
    """Whether a class's bare name can be passed on. Elsewhere `@handed` says where."""
    variable_sign: str | None = None
    """What starts only a variable's name, which may be given by another file."""
    own_module_name: str | None = None
    constructors: tuple[str, ...] = ()
    """Their names. An empty one stands for the name of the class."""
    signature_fields: tuple[str, ...] = ("type_parameters", "parameters", "return_type")
    built_in_nodes: frozenset[str] = frozenset()
    """The nodes of literals and types that are never a class of the repository."""
    top_types: frozenset[str] = frozenset()
    """The names of the types that say nothing of a value."""
    path_nodes: frozenset[str] = frozenset()
    """The nodes that a `@path` is made of."""

    def declared(self, node: Node, name: Node, kind: Kind) -> tuple[Node, Kind] | None:
        """The name and kind of what a `@definition` declares, where a query cannot tell them."""
        return name, kind

    def implicit_name(self, node: Node) -> str:
        """For a `@definition` that has no `@name`."""
        return ""

    def flags(self, draft: "Draft") -> int:
        return EXPORTED

    def signature(self, node: Node, code: bytes) -> str | None:
        return signature_of(
            [part for field in self.signature_fields if (part := node.child_by_field_name(field))], code
        )

    def read_import(self, node: Node, reading: "Reading") -> None:
        """Binds what an `@import` brings into scope."""
