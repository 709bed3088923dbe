"""The definitions of Kotlin. All that is neither private nor internal is exported."""

from tree_sitter import Node

from codegenie.languages.outline import Outline, child_of_type, may_enter, members_of

_TYPES = ("class_declaration", "object_declaration")


def _signature(function: Node, outline: Outline) -> str | None:
    parts = function.named_children
    start = next((number for number, part in enumerate(parts) if part.type == "function_value_parameters"), len(parts))
    return outline.signature_of([part for part in parts[start:] if part.type != "function_body" and not part.is_extra])


def _type(node: Node, name: Node, outline: Outline, container: str | None, exported: bool) -> None:
    is_enum = "enum" in map(outline.text, members_of(child_of_type(node, "modifiers")))
    kind = "interface" if child_of_type(node, "interface") else "enum" if is_enum else "class"
    qualified = outline.define(name, node, kind, container, exported)
    for base in members_of(child_of_type(node, "delegation_specifiers")):
        # Only a class has a constructor to call.
        extends = kind == "interface" or child_of_type(base, "constructor_invocation")
        outline.inherit(qualified, "extends" if extends else "implements", base)
    if may_enter(qualified):
        _read(child_of_type(node, "class_body", "enum_class_body"), outline, qualified, exported)


def _read(body: Node | None, outline: Outline, container: str | None, visible: bool) -> None:
    for node in members_of(body):
        access = outline.text(child_of_type(child_of_type(node, "modifiers"), "visibility_modifier"))
        exported = visible and access not in ("private", "internal")
        name = node.child_by_field_name("name")
        if node.type in _TYPES and name:
            _type(node, name, outline, container, exported)
        elif node.type == "companion_object" and container and not container.endswith(".Companion"):
            _read(child_of_type(node, "class_body"), outline, f"{container}.Companion", exported)
        elif node.type == "function_declaration" and name:
            kind = "method" if container else "function"
            outline.define(name, node, kind, container, exported, _signature(node, outline))
        elif node.type == "type_alias" and (alias := child_of_type(node, "identifier")):
            outline.define(alias, node, "type", container, exported)
        elif node.type == "property_declaration" and not container:
            variable = child_of_type(child_of_type(node, "variable_declaration"), "identifier")
            if variable:
                outline.define(variable, node, "variable", None, exported)


def read(root: Node, outline: Outline) -> None:
    _read(root, outline, None, visible=True)
