"""The definitions of Rust. A plain `pub` exports, and a trait's methods are as visible as it is."""

from tree_sitter import Node

from codegenie.languages.outline import Outline, child_of_type, inside, may_enter, members_of

_KINDS = {
    "const_item": "variable",
    "enum_item": "enum",
    "function_item": "function",
    "function_signature_item": "function",
    "macro_definition": "macro",
    "mod_item": "namespace",
    "static_item": "variable",
    "struct_item": "struct",
    "trait_item": "interface",
    "type_item": "type",
    "union_item": "struct",
}


def _members(item: Node, outline: Outline, container: str, *, all_public: bool) -> None:
    for member in members_of(item.child_by_field_name("body")):
        if _KINDS.get(member.type) == "function" and (name := member.child_by_field_name("name")):
            exported = all_public or _is_public(member, outline)
            outline.define(name, member, "method", container, exported, _signature(member, outline))


def _is_public(item: Node, outline: Outline) -> bool:
    return outline.text(child_of_type(item, "visibility_modifier")) == "pub"


def _signature(item: Node, outline: Outline) -> str | None:
    return outline.signature(item, "type_parameters", "parameters", "return_type")


def _read(body: Node | None, outline: Outline, container: str | None) -> None:
    attributes = ""
    for item in members_of(body):
        if item.type == "attribute_item" or item.is_extra:
            attributes += "" if item.is_extra else outline.text(item)
            continue
        kind, name = _KINDS.get(item.type), item.child_by_field_name("name")
        if item.type == "impl_item" and (subject := outline.type_name(item.child_by_field_name("type"))):
            trait = item.child_by_field_name("trait")
            if not child_of_type(item, "!"):
                outline.inherit(inside(container, subject), "implements", trait)
            _members(item, outline, inside(container, subject), all_public=trait is not None)
        elif kind and name:
            exported = "#[macro_export" in attributes if kind == "macro" else _is_public(item, outline)
            signature = _signature(item, outline) if kind == "function" else None
            qualified = outline.define(name, item, kind, container, exported, signature)
            if kind == "interface":
                for bound in members_of(item.child_by_field_name("bounds")):
                    outline.inherit(qualified, "extends", bound)
                _members(item, outline, qualified, all_public=exported)
            elif kind == "namespace" and may_enter(qualified):
                _read(item.child_by_field_name("body"), outline, qualified)
        attributes = ""


def read(root: Node, outline: Outline) -> None:
    _read(root, outline, None)
