"""The definitions of Go. Embedding counts as extending; which interfaces a type satisfies is not in its syntax."""

from tree_sitter import Node

from codegenie.languages.outline import Outline, child_of_type, members_of

_KINDS = {"struct_type": "struct", "interface_type": "interface"}


def _define(outline: Outline, name: Node, node: Node, kind: str, container: str | None = None) -> None:
    is_function = kind in ("function", "method")
    signature = outline.signature(node, "type_parameters", "parameters", "result") if is_function else None
    if (text := outline.text(name)) != "_":
        outline.define(name, node, kind, container, text[:1].isupper(), signature)


def _type(spec: Node, outline: Outline) -> None:
    name, body = spec.child_by_field_name("name"), spec.child_by_field_name("type")
    if not name or not body:
        return
    _define(outline, name, spec, _KINDS.get(body.type, "type"))
    for field in members_of(child_of_type(body, "field_declaration_list")):
        if not field.child_by_field_name("name"):
            outline.inherit(outline.text(name), "extends", field.child_by_field_name("type"))
    for element in body.named_children if body.type == "interface_type" else ():
        if method := element.child_by_field_name("name"):
            _define(outline, method, element, "method", outline.text(name))
        elif element.named_child_count == 1:
            outline.inherit(outline.text(name), "extends", element)


def read(root: Node, outline: Outline) -> None:
    for node in root.named_children:
        if node.type == "type_declaration":
            for spec in node.named_children:
                _type(spec, outline)
        elif node.type in ("const_declaration", "var_declaration"):
            for spec in members_of(child_of_type(node, "var_spec_list") or node):
                for name in spec.children_by_field_name("name"):
                    if name.is_named:
                        _define(outline, name, spec, "variable")
        elif node.type.endswith("_declaration") and (function := node.child_by_field_name("name")):
            receiver = child_of_type(node.child_by_field_name("receiver"), "parameter_declaration")
            container = outline.type_name(receiver.child_by_field_name("type")) if receiver else None
            _define(outline, function, node, "method" if receiver else "function", container)
