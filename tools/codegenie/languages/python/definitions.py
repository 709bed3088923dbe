"""The definitions of Python. `__all__` says what is exported, or else the lack of a leading underscore."""

from collections.abc import Iterator

from tree_sitter import Node

from codegenie.languages.outline import Outline, may_enter, members_of

# What these hold is defined in the scope around them.
_TRANSPARENT = {
    *("block", "decorated_definition", "expression_statement", "if_statement", "try_statement", "with_statement"),
    *("elif_clause", "else_clause", "except_clause", "finally_clause"),
}


def _statements(block: Node | None) -> Iterator[Node]:
    pending = members_of(block)[::-1]
    while pending:
        node = pending.pop()
        if node.type in _TRANSPARENT:
            pending += reversed(node.named_children)
        else:
            yield node


def _declared_exports(statements: list[Node], outline: Outline) -> set[str] | None:
    """None if there is no `__all__`, or if it is computed."""
    values = [
        statement.child_by_field_name("right")
        for statement in statements
        if statement.type.endswith("assignment") and outline.text(statement.child_by_field_name("left")) == "__all__"
    ]
    items = [item for value in values for item in members_of(value) if not item.is_extra]
    if not values or not all(value and value.type in ("list", "tuple", "expression_list") for value in values):
        return None
    return {outline.text(item).strip("\"'") for item in items} if all(i.type == "string" for i in items) else None


def _targets(assignment: Node | None) -> Iterator[Node]:
    while assignment and assignment.type == "assignment" and (left := assignment.child_by_field_name("left")):
        names = left.named_children if left.type.endswith(("pattern_list", "_pattern")) else [left]
        yield from (name for name in names if name.type == "identifier")
        assignment = assignment.child_by_field_name("right")


def _read(statements: list[Node], outline: Outline, container: str | None, exports: set[str] | None) -> None:
    def is_exported(node: Node) -> bool:
        name = outline.text(node)
        if exports is not None:
            return name in exports
        return not name.startswith("_") or (name.startswith("__") and name.endswith("__"))

    assigned = {"__all__"}
    for node in statements:
        name = node.child_by_field_name("name")
        if node.type == "function_definition" and name:
            signature = outline.signature(node, "type_parameters", "parameters", "return_type")
            outline.define(name, node, "method" if container else "function", container, is_exported(name), signature)
        elif node.type == "class_definition" and name:
            qualified = outline.define(name, node, "class", container, is_exported(name))
            for base in members_of(node.child_by_field_name("superclasses")):
                if base.type != "keyword_argument":
                    outline.inherit(qualified, "extends", base)
            if may_enter(qualified):
                body = list(_statements(node.child_by_field_name("body")))
                _read(body, outline, qualified, None if is_exported(name) else set())
        elif node.type == "type_alias_statement":
            name = node.child_by_field_name("left")
            while name and name.named_child_count:
                name = name.named_child(0)
            if name:
                outline.define(name, node, "type", container, is_exported(name))
        elif not container:
            for name in _targets(node):
                if outline.text(name) not in assigned:
                    assigned.add(outline.text(name))
                    outline.define(name, node, "variable", None, is_exported(name))


def read(root: Node, outline: Outline) -> None:
    statements = list(_statements(root))
    _read(statements, outline, None, _declared_exports(statements, outline))
