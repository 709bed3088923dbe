"""The definitions of TypeScript and JavaScript, with ES and CommonJS exports."""

from collections.abc import Iterator

from tree_sitter import Node

from codegenie.languages.outline import Outline, child_of_type, may_enter, members_of

_FUNCTION_VALUES = {"arrow_function", "function_expression", "generator_function"}
_KINDS = {
    **dict.fromkeys(("class", "class_declaration", "abstract_class_declaration"), "class"),
    **dict.fromkeys(("function_declaration", "generator_function_declaration", "function_signature"), "function"),
    **dict.fromkeys(_FUNCTION_VALUES, "function"),
    **dict.fromkeys(("internal_module", "module"), "namespace"),
    "enum_declaration": "enum",
    "interface_declaration": "interface",
    "type_alias_declaration": "type",
}
_METHODS = {"method_definition", "method_signature", "abstract_method_signature"}
_FIELDS = {"public_field_definition", "field_definition"}
_PLAIN_NAMES = {
    "identifier",
    "type_identifier",
    "property_identifier",
    "private_property_identifier",
    "nested_identifier",
}
_SIGNATURE = ("type_parameters", "parameters", "parameter", "return_type")


def _bound_names(pattern: Node) -> Iterator[Node]:
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield node
        elif node.type in ("object_pattern", "array_pattern", "rest_pattern"):
            pending += reversed(node.named_children)
        elif inner := node.child_by_field_name("value" if node.type == "pair_pattern" else "left"):
            pending.append(inner)


class _Reader:
    def __init__(self, outline: Outline) -> None:
        self._outline, self._text = outline, outline.text
        self._listed: set[str] = set()  # Top-level names that a statement of their own exports.

    def _commonjs_target(self, statement: Node) -> tuple[Node | None, Node] | None:
        """The name, if any, and value of `exports.NAME = VALUE` or `module.exports = VALUE`."""
        assignment = statement.named_child(0)
        if not assignment or assignment.type != "assignment_expression":
            return None
        left, value = assignment.child_by_field_name("left"), assignment.child_by_field_name("right")
        if not left or not value or left.type != "member_expression":
            return None
        if self._text(left) == "module.exports":
            return None, value
        is_export = self._text(left.child_by_field_name("object")) in ("exports", "module.exports")
        return (left.child_by_field_name("property"), value) if is_export else None

    def _commonjs_exports(self, statement: Node) -> list[tuple[Node | None, Node]]:
        target = self._commonjs_target(statement)
        if not target or target[0] or target[1].type != "object":
            return [target] if target else []
        return [
            (member.child_by_field_name("key"), member.child_by_field_name("value") or member)
            for member in target[1].named_children
        ]

    def _list(self, place: Node, name: str, original: str, specifier: str | None = None) -> None:
        if specifier is None:
            self._listed.add(original)
        if specifier is not None or name != original:
            self._outline.reexport(place, name, original, specifier)

    def _list_es_exports(self, statement: Node) -> None:
        source = statement.child_by_field_name("source")
        specifier = self._text(source)[1:-1] if source else None
        for child in statement.children:
            if child.type == "export_clause":
                for item in child.named_children:
                    if name := self._text(item.child_by_field_name("name")):
                        self._list(item, self._text(item.child_by_field_name("alias")) or name, name, specifier)
            elif child.type in ("*", "namespace_export") and source:
                self._list(child, self._text(child.children[-1]) if child.children else "*", "*", specifier)
            elif child.type == "identifier":
                self._list(child, "default", self._text(child))

    def list_exports(self, statements: list[Node]) -> None:
        for statement in statements:
            if statement.type == "export_statement" and not statement.child_by_field_name("declaration"):
                self._list_es_exports(statement)
            elif statement.type == "expression_statement":
                for name, value in self._commonjs_exports(statement):
                    if value.type == "shorthand_property_identifier":
                        self._listed.add(self._text(value))
                    elif value.type == "identifier" and (not name or name.type in _PLAIN_NAMES):
                        self._list(value, self._text(name) or "default", self._text(value))

    def _heritage(self, node: Node, name: str) -> None:
        heritage = child_of_type(node, "class_heritage")
        clauses = members_of(heritage) or [child for child in node.children if child.type == "extends_type_clause"]
        for clause in clauses:
            relation = "implements" if clause.type == "implements_clause" else "extends"
            # JavaScript's grammar has no clause around the base class.
            for base in clause.named_children if clause.type.endswith("_clause") else [clause]:
                self._outline.inherit(name, relation, base)

    def _members(self, body: Node | None, container: str, exported: bool) -> None:
        for member in members_of(body):
            function: Node | None = member
            if member.type in _FIELDS:
                function = member.child_by_field_name("value")
                if not function or function.type not in _FUNCTION_VALUES:
                    continue
            elif member.type not in _METHODS:
                continue
            name = member.child_by_field_name("name") or member.child_by_field_name("property")
            if function and name and name.type in _PLAIN_NAMES:
                is_public = exported and name.type != "private_property_identifier"
                is_public = is_public and self._text(child_of_type(member, "accessibility_modifier")) != "private"
                signature = self._outline.signature(function, *_SIGNATURE)
                self._outline.define(name, member, "method", container, is_public, signature)

    def _define(self, name: Node, node: Node, container: str | None, exported: bool) -> None:
        """`node` is a declaration, or the value that the name is given."""
        kind = "function" if node.type == "method_definition" else _KINDS.get(node.type, "variable")
        exported = exported or (not container and self._text(name) in self._listed)
        signature = self._outline.signature(node, *_SIGNATURE) if kind == "function" else None
        qualified = self._outline.define(name, node, kind, container, exported, signature)
        if kind in ("class", "interface"):
            self._heritage(node, qualified)
            self._members(node.child_by_field_name("body"), qualified, exported)
        elif kind == "namespace" and may_enter(qualified):
            for statement in members_of(node.child_by_field_name("body")):
                self.statement(statement, qualified, may_export=exported)

    def _variables(self, declaration: Node, container: str | None, exported: bool) -> None:
        for declarator in declaration.named_children:
            name, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
            is_call = value and value.type in ("call_expression", "member_expression")
            if not name or (is_call and not exported and self._text(value).startswith("require(")):
                continue  # That is an import.
            for bound in _bound_names(name):
                self._define(bound, value if value and bound == name else declarator, container, exported)

    def _declaration(self, node: Node, container: str | None, exported: bool) -> None:
        if node.type in ("lexical_declaration", "variable_declaration"):
            self._variables(node, container, exported)
        elif node.type in _KINDS or node.type == "method_definition":
            name = node.child_by_field_name("name")
            if name and name.type in _PLAIN_NAMES:
                self._define(name, node, container, exported)
            elif node.type == "module":  # declare module "name"
                for statement in members_of(node.child_by_field_name("body")):
                    self._ambient(statement, container)
        elif node.type == "ambient_declaration" and (inner := node.named_child(0)):
            if inner.type != "statement_block":
                self._declaration(inner, container, exported)
            for statement in members_of(inner) if inner.type == "statement_block" else ():  # declare global
                self._ambient(statement, container)

    def _ambient(self, statement: Node, container: str | None) -> None:
        node = statement.child_by_field_name("declaration") or statement
        if node.type not in ("ambient_declaration", "module"):
            self._declaration(node, container, exported=True)

    def statement(self, statement: Node, container: str | None = None, *, may_export: bool = True) -> None:
        if statement.type == "export_statement":
            if node := statement.child_by_field_name("declaration") or statement.child_by_field_name("value"):
                self._declaration(node, container, may_export)
        elif statement.type != "expression_statement":
            self._declaration(statement, container, exported=False)
        elif (inner := statement.named_child(0)) and inner.type == "internal_module":
            self._declaration(inner, container, exported=False)
        else:
            for name, value in self._commonjs_exports(statement):
                if name is None:
                    self._declaration(value, container, exported=True)
                elif name.type in _PLAIN_NAMES and value.type != "identifier":
                    self._define(name, value, container, exported=True)


def read(root: Node, outline: Outline) -> None:
    statements = [node for node in root.named_children if node.type not in ("import_statement", "comment")]
    reader = _Reader(outline)
    reader.list_exports(statements)
    for statement in statements:
        reader.statement(statement)
