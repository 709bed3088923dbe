"""The definitions of Java. What is public or protected, in a type that is too, is exported."""

from tree_sitter import Node

from codegenie.languages.outline import Outline, child_of_type, may_enter, members_of

_KINDS = {
    "annotation_type_declaration": "interface",
    "class_declaration": "class",
    "enum_declaration": "enum",
    "interface_declaration": "interface",
    "record_declaration": "class",
}
_METHODS = ("method_declaration", "constructor_declaration", "annotation_type_element_declaration")
_RELATIONS = {"superclass": "extends", "extends_interfaces": "extends", "super_interfaces": "implements"}


def _signature(method: Node, outline: Outline) -> str:
    result = outline.signature(method, "type")
    parameters = outline.signature(method, "parameters") or "()"
    return f"{parameters}: {result}" if result else parameters


def _read(body: Node | None, outline: Outline, container: str | None, *, visible: bool, in_interface: bool) -> None:
    for node in members_of(child_of_type(body, "enum_body_declarations") or body):
        if (node.type not in _KINDS and node.type not in _METHODS) or not (name := node.child_by_field_name("name")):
            continue
        access = child_of_type(child_of_type(node, "modifiers"), "public", "protected", "private")
        exported = visible and (access.type != "private" if access else in_interface)
        if node.type in _METHODS:
            outline.define(name, node, "method", container, exported, _signature(node, outline))
            continue
        qualified = outline.define(name, node, _KINDS[node.type], container, exported)
        for clause in node.named_children:
            for base in members_of(child_of_type(clause, "type_list") or clause) if clause.type in _RELATIONS else ():
                outline.inherit(qualified, _RELATIONS[clause.type], base)
        if may_enter(qualified):
            is_interface = _KINDS[node.type] == "interface"
            _read(node.child_by_field_name("body"), outline, qualified, visible=exported, in_interface=is_interface)


def read(root: Node, outline: Outline) -> None:
    _read(root, outline, None, visible=True, in_interface=False)
