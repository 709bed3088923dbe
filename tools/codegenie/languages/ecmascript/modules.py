"""What a module imports and exports by name, in the ES and the CommonJS way."""

from collections.abc import Iterator

from tree_sitter import Node

from codegenie.languages import records
from codegenie.languages.extraction.dialect import child_of_type, parts_of
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.extraction.scopes import Draft
from codegenie.languages.records import DEFAULT_EXPORT, EXPORTED, IMPORT, WHOLE_MODULE, Export

_COMMONJS = ("exports", "module.exports")
_WITHIN_A_STATEMENT = ("declarator", "declaration", "pattern")


def _specifier(node: Node, reading: Reading) -> str | None:
    source = node.child_by_field_name("source")
    return reading.text(source)[1:-1] if source else None


def _name(node: Node, reading: Reading) -> str:
    return reading.text(node).strip("\"'")


def _bind(name: Node, expression: int, reading: Reading, used_at: Node | None = None) -> None:
    reading.alias(reading.text(name), name, expression, is_exported=False)
    reading.use(used_at or name, expression, IMPORT)


def read_import(statement: Node, reading: Reading) -> None:
    expressions = reading.expressions
    if statement.type == "import_alias":
        name, *_, target = parts_of(statement)
        reading.captures.silence(name)
        reading.alias(reading.text(name), name, expressions.of(target), is_exported=False)
        return
    required = child_of_type(statement, "import_require_clause")
    if (specifier := _specifier(required or statement, reading)) is None:
        return
    reading.captures.silence(statement)
    module = expressions.module(specifier)
    for part in [required] if required else parts_of(child_of_type(statement, "import_clause")):
        if part.type == "identifier":
            _bind(part, expressions.member(module, DEFAULT_EXPORT), reading)
        elif part.type != "named_imports":
            _bind(parts_of(part)[0], module, reading)
        for item in parts_of(part) if part.type == "named_imports" else ():
            if original := item.child_by_field_name("name"):
                member = expressions.member(module, _name(original, reading))
                _bind(item.child_by_field_name("alias") or original, member, reading, original)


class Exports:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._expressions = reading, reading.expressions
        self._passing: list[Node] = []
        self._listed: set[str] = set()  # Top-level names that a statement of their own exports.
        self.renamed: list[tuple[int, str, str, str | None]] = []
        for statement in reading.captures.nodes("import"):
            # Those in `declare module "name"` are another module's.
            outer = statement.parent and statement.parent.parent
            if statement.type == "export_statement" and not (outer and outer.type == "module"):
                self._read_statement(statement)
        for statement in reading.root.named_children if b"exports" in reading.code else ():
            for name, value in self._commonjs(statement):
                self._export_value(name, value)
        for draft in reading.drafts:
            draft.flags |= EXPORTED if self._is_exported(draft) else 0
        reading.flag_uses(self._passing, records.EXPORT)

    def _add(self, node: Node, name: str, expression: int) -> None:
        self._reading.exports.append(Export(self._reading.scopes.at(node.start_byte).namespace, name, expression))

    def _note(self, node: Node, name: str, original: str, specifier: str | None = None) -> None:
        if specifier is None:
            self._listed.add(original)
        if specifier is not None or name != original:
            written = DEFAULT_EXPORT if name == WHOLE_MODULE else name
            self.renamed.append((node.start_point[0] + 1, written, original, specifier))

    def _export_value(self, name: str, value: Node) -> None:
        scope = self._reading.declarations.scope_of.get(value.id)
        if scope and scope.draft:
            if scope.draft.name != name:
                self._add(value, name, self._expressions.make(records.DEFINED, scope.draft.number))
            return
        self._add(value, name, self._expressions.of(value))
        self._passing.append(value.child_by_field_name("property") or value)
        if value.type in ("identifier", "shorthand_property_identifier"):
            self._note(value, name, self._reading.text(value))

    def _read_statement(self, statement: Node) -> None:
        reading, specifier = self._reading, _specifier(statement, self._reading)
        module = None if specifier is None else self._expressions.module(specifier)
        children = statement.children
        for child in children:
            if child.type in ("default", "="):
                value = statement.child_by_field_name("declaration") or parts_of(statement)[-1]
                self._export_value(DEFAULT_EXPORT if child.type == "default" else WHOLE_MODULE, value)
            elif child.type in ("*", "namespace_export") and module is not None:
                name = _name(child.children[-1], reading) if child.children else "*"
                self._add(child, name, module)
                self._note(child, name, "*", specifier)
            for item in parts_of(child) if child.type == "export_clause" else ():
                self._read_item(item, module, specifier)

    def _read_item(self, item: Node, module: int | None, specifier: str | None) -> None:
        if not (node := item.child_by_field_name("name")):
            return
        reading = self._reading
        original, name = _name(node, reading), _name(item.child_by_field_name("alias") or node, reading)
        if module is None:
            expression = self._expressions.of_name(original, node.start_byte)
            self._passing.append(node)
        else:
            expression = self._expressions.member(module, original)
            reading.use(node, expression, IMPORT)
        self._add(item, name, expression)
        self._note(item, name, original, specifier)

    def _commonjs(self, statement: Node) -> Iterator[tuple[str, Node]]:
        text = self._reading.text
        node = statement.named_child(0) if statement.type == "expression_statement" and statement.child_count else None
        while node and node.type == "assignment_expression":
            left, node = node.child_by_field_name("left"), node.child_by_field_name("right")
            if not (left and node):
                return
            if text(left).startswith(tuple(_COMMONJS)):
                self._passing += filter(None, [left.child_by_field_name("property")])
            if text(left) == "module.exports" and node.type == "object":
                for member in parts_of(node):
                    key, value = member.child_by_field_name("key"), member.child_by_field_name("value")
                    if key and value:
                        yield _name(key, self._reading), value
                    elif member.type == "shorthand_property_identifier":
                        yield text(member), member
                    elif member.type == "spread_element":
                        yield "*", parts_of(member)[0]
            elif text(left) == "module.exports":
                while node.type == "assignment_expression":
                    node = parts_of(node)[-1]
                yield WHOLE_MODULE, node
            elif text(left).rpartition(".")[0] in _COMMONJS:
                yield text(left).rpartition(".")[2], node

    def _is_exported(self, draft: Draft) -> bool:
        parent = draft.parent
        if draft.flags & records.LOCAL or (parent and not parent.flags & EXPORTED):
            return False
        if parent and parent.kind != "namespace":
            access = child_of_type(draft.name_node.parent, "accessibility_modifier")
            return not draft.name.startswith("#") and not (access and self._reading.text(access) == "private")
        if not parent and (draft.name in self._listed or (draft.owner and draft.container in self._listed)):
            return True
        node = draft.node.parent
        while node and node.type.endswith(_WITHIN_A_STATEMENT):
            node = node.parent
        if node and node.type == "statement_block" and node.parent:  # In `declare module` or `declare global`.
            return not parent and node.parent.type in ("module", "ambient_declaration")
        is_commonjs = draft.node.type in ("assignment_expression", "pair") and not draft.owner
        return is_commonjs or (
            node is not None and node.type in ("export_statement", "assignment_expression", "pair", "object")
        )
