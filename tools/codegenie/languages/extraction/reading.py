"""One file on its way to a record, and what a dialect may add to it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from tree_sitter import Node

from codegenie.languages import records
from codegenie.languages.extraction import quoted_names
from codegenie.languages.extraction.captures import Captures
from codegenie.languages.extraction.declarations import Declarations
from codegenie.languages.extraction.dialect import Dialect
from codegenie.languages.extraction.expressions import Expressions
from codegenie.languages.extraction.scopes import Binding, Draft, Scope
from codegenie.languages.records import CALL, IMPORT, INDIRECT, KEY, LOCAL, NO_DEFINITION, UNKNOWN, VALUE
from codegenie.languages.scanning import Lines
from codegenie.languages.unit import SourceUnit
from codegenie.sdk.limits import NESTING_LEVELS
from codegenie.sdk.redaction import redact

_TYPE_NAME = re.compile(r"[\w$]+(?:(?:\.|::|\\)[\w$]+)*")
_WORD = re.compile(rb"""(?x) "(?:[^"\\]|\\[^\0])*+" | '(?:[^'\\\n]|\\.)*+' | `[^`$]*+` | //.*+ | /\*[^\0]*?\*/
    | (?P<link>\.|->|::)? (?<![\w$]) (?P<name>[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+) (?P<call>(?=::<[^()]{1,200}>\()|!?\s*+\()?""")
# A field of a literal: `name:`, or the name alone in a list that a brace ends.
_FIELD_IN_WORDS = re.compile(rb"\w++(?:\s*+:(?!:)|\s++\}|,(?:[^(){}\[\];]|\([^()]{0,200}\)){0,400}+\})")
_NOT_A_PLACEHOLDER = re.compile(rb"(\{[A-Za-z_]\w*+(?=[}:]))|.")
_TEXT_NODES = ("string_literal", "char_literal", "comment")
_OPERATIONS = ("await_expression", "unary_expression", "binary_expression", "sequence_expression")
_NAMED = ("alias", "definition", "free")  # The bindings whose uses are kept.
_Relation = Literal["extends", "implements"]


class Reading:
    def __init__(self, unit: SourceUnit, dialect: Dialect) -> None:
        code, root = unit.code, unit.root
        self.path, self.code, self.root, self.dialect = unit.path, code, root, dialect
        self.captures = Captures(root, unit.grammar, dialect)
        self.declarations = Declarations(root, code, self.captures, dialect)
        self.scopes, self.drafts, self.text = self.declarations.scopes, self.declarations.drafts, self.declarations.text
        self.expressions = Expressions(self.captures, self.declarations, dialect)
        self.namespace = ""
        self.build_constraint: str | None = None
        self.uses: dict[str, list[int]] = defaultdict(list)
        self.exports: list[records.Export] = []
        self.routes: list[records.Route] = []
        self.mounts: list[records.Mount] = []
        self.literals: list[records.PathLiteral] = []
        self.imports: list[tuple[str, str, int]] = []
        """What the import graph resolves: a specifier, the name that it binds or `*`, and its line."""
        self.quoted_paths: list[tuple[int, str]] = []
        """The strings that are looked up as code would be, each with its offset."""
        self._is_ascii, self._last_place = code.isascii(), (0, 0, 0)
        self._lines = Lines(code)
        self._enclosing: dict[Scope, int] = {}
        self._decorated: dict[int, int] = {}
        self._read_bindings()
        self._read_bases()
        for draft in self.drafts:
            draft.flags |= dialect.flags(draft)
        self._read_uses()
        quoted_names.read(self)

    def place(self, node: Node) -> tuple[int, int]:
        """Its line, and its column in characters."""
        row, offset = node.start_point
        if self._is_ascii:
            return row + 1, offset + 1
        # It counts on from the last place, since one line may hold a whole program.
        last_row, start, column = self._last_place
        if row != last_row or start > node.start_byte:
            start, column = node.start_byte - offset, 0
        column += len(self.code[start : node.start_byte].decode(errors="replace"))
        self._last_place = row, node.start_byte, column
        return row + 1, column + 1

    def enclosing(self, offset: int) -> int:
        """The definition that a use there is ascribed to. A function in a function counts as part of it."""
        scope = self.scopes.at(offset)
        number = self._enclosing.get(scope)
        if number is None:
            drafts = [outer.draft for outer in scope.outward() if outer.draft and outer.draft.name]
            functions = (draft for draft in drafts if draft.kind in records.CALLABLE_KINDS)
            draft = next((draft for draft in drafts if not draft.flags & LOCAL), None) or next(functions, None)
            number = self._enclosing[scope] = draft.number if draft else NO_DEFINITION
        return number

    def filed_name(self, number: int) -> str | None:
        """The name under which a use of this expression is looked for."""
        expression = self.expressions.list[number]
        tag = expression[0] if expression else None
        name: str | None = None
        if tag is records.MEMBER:
            name = expression[2]
        elif tag is records.FREE:
            name = expression[1]
        elif tag is records.DEFINED:
            name = self.drafts[expression[1]].name
        elif tag is records.MODULE and expression[1] and self.dialect.has_default_exports:
            name = records.DEFAULT_EXPORT
        return name

    def use(self, node: Node, expression: int, flags: int = 0) -> None:
        if name := self.filed_name(expression):
            enclosing = (self._decorated and self._decorated.get(node.id)) or self.enclosing(node.start_byte)
            line, column = self.place(node)
            self.uses[name] += (line, column, flags, expression, enclosing)

    def use_at(self, offset: int, line: int, column: int, expression: int, flags: int) -> None:
        if name := self.filed_name(expression):
            self.uses[name] += (line, column, flags, expression, self.enclosing(offset))

    def flag_uses(self, nodes: list[Node], flag: int) -> None:
        places = {self.place(node) for node in nodes if not node.child_count}
        for numbers in self.uses.values() if places else ():
            for start in range(0, len(numbers), len(records.Use._fields)):
                if (numbers[start], numbers[start + 1]) in places:
                    numbers[start + 2] |= flag

    def line_at(self, offset: int) -> int:
        return self._lines.at(offset)

    def use_name_at(self, name: str, offset: int) -> None:
        """For a name that has no node."""
        column = len(self.code[self.code.rfind(b"\n", 0, offset) + 1 : offset].decode(errors="replace")) + 1
        for expression in self.meanings(name, offset):
            self.use_at(offset, self.line_at(offset), column, expression, 0)

    def all_uses(self) -> Iterator[tuple[str, records.Use]]:
        for name, numbers in self.uses.items():
            yield from ((name, use) for use in records.uses_in(numbers))

    def add_literal(self, kind: records.LiteralKind, text: str, line: int) -> None:
        self.literals.append(records.PathLiteral(kind, redact(text), line))

    def without_text(self, node: Node) -> bytes:
        """The code of a run of tokens, with its strings and comments blanked, but for placeholders such as `{name}`."""
        code, pending = bytearray(self.code[node.start_byte : node.end_byte]), node.named_children[:]
        while pending:
            part = pending.pop()
            if part.type.endswith(_TEXT_NODES):
                span = slice(part.start_byte - node.start_byte, part.end_byte - node.start_byte)
                code[span] = _NOT_A_PLACEHOLDER.sub(lambda found: found[1] or b" ", bytes(code[span]))
            else:
                pending += part.named_children
        return bytes(code.replace(b"'", b" ") if node.child_count else code)

    def meanings(self, name: str, offset: int, role: str = "use") -> list[int]:
        """The expressions that a name there is a use of: none if it is a local variable."""
        bindings = self.scopes.bindings(name, offset, role)
        if not bindings:
            return [self.expressions.free(name, offset)]
        named = (binding for binding in bindings if binding.kind in _NAMED)
        return list(dict.fromkeys(self.expressions.of_binding(binding, name, offset) for binding in named))

    def alias(self, name: str, node: Node, expression: int, *, is_exported: bool = True) -> None:
        """Binds a name that an import at `node` brings in. `*` brings in all the names of the expression."""
        scope = self.scopes.at(node.start_byte).binder()
        if name != "*":
            scope.names.setdefault(name, []).append(Binding("alias", node, 0, expression))
        if name == "*" or (is_exported and scope.role == "namespace"):
            self.exports.append(records.Export(scope.namespace, name, expression))

    def use_path(self, nodes: list[Node], start: int) -> int:
        """Notes each name of an imported path as a use. Returns the expression of the whole."""
        for node in nodes:
            start = self.expressions.member(start, self.text(node).strip("`"))
            self.use(node, start, IMPORT)
        return start

    def use_words(self, code: bytes, offset: int, line: int, column: int) -> None:
        """Reads code that has no tree, such as a macro's body, as names and chains of members. Strings are skipped.

        The names are those in scope at `offset`.
        """
        previous, previous_end, position = UNKNOWN, -1, 0
        for word in _WORD.finditer(code):
            if not word["name"]:
                continue
            name, start = word["name"].decode(errors="replace"), word.start("name")
            passed, position = code[position:start].decode(errors="replace"), start
            line += passed.count("\n")
            column = len(passed) - passed.rfind("\n") if "\n" in passed else column + len(passed)
            name = "crate" if name == "$crate" else name  # As a Rust macro's body writes it.
            if word["link"] and code[word.start() - 1 : word.start()] != b".":
                previous = self.expressions.member(previous if word.start() == previous_end else UNKNOWN, name)
                found = [previous]
            else:
                previous, found = self.expressions.of_name(name, offset), self.meanings(name, offset)
            for expression in found:
                self.use_at(offset, line, column, expression, 0 if word["call"] is None else CALL)
            if not word["link"] and _FIELD_IN_WORDS.match(code, start):
                self.use_at(offset, line, column, self.expressions.member(UNKNOWN, name), KEY)
            previous_end = word.end("name")

    def _read_bindings(self) -> None:
        captures = self.captures
        for node in captures.nodes("import"):
            self.dialect.read_import(node, self)
        for binding in self.declarations.loaded:
            binding.expression = self.expressions.held_by(binding.node)
        for node in captures.nodes("return"):
            if function := self.scopes.at(node.start_byte).nearest("function"):
                function.returns.append(node)
        for pattern, role, captured in captures.matches.get("assigned", ()):
            self._assign(captured[role][0], captured["value"][0], pattern)

    def _assign(self, name: Node, value: Node, pattern: int) -> None:
        """An assignment to a variable is one more source of what it holds."""
        text, offset = self.text(name), name.start_byte
        scope = next((scope for scope in self.scopes.at(offset).outward() if text in scope.names), None)
        if not scope:
            return
        if scope.names[text][0].kind in ("variable", "parameter"):
            self.captures.offer(name, (pattern, "same", {"of": [value]}))
            scope.names[text].append(Binding("variable", name, value.end_byte))
        elif draft := self.declarations.value_named(scope, text):
            draft.sources.append(value)

    def _read_bases(self) -> None:
        relations: tuple[_Relation, ...] = ("extends", "implements")
        bases = [(node, relation) for relation in relations for node in self.captures.nodes(relation)]
        placed = [(self.scopes.at(node.start_byte).binder(), node, relation) for node, relation in bases]
        for scope, node, relation in sorted(placed, key=lambda base: base[1].start_byte):
            written = _TYPE_NAME.search(self.text(node))
            if scope.draft and written and not node.is_extra:
                header_end, scope.header_end = scope.header_end, node.end_byte
                base = records.Base(self.expressions.of(node), relation, written[0], node.start_point[0] + 1)
                scope.draft.bases.append(base)
                scope.header_end = header_end

    def decorated(self, decorator: Node) -> Draft | None:
        """The definition that a decorator lies in the head of, or else stands before."""
        inside = self.scopes.at(decorator.start_byte).draft
        if inside and inside.name_node.start_byte >= decorator.end_byte:
            return inside
        sibling = decorator.next_named_sibling
        while sibling and (sibling.type == decorator.type or sibling.is_extra):
            sibling = sibling.next_named_sibling
        scope = self.declarations.scope_of.get(sibling.id) if sibling else None
        return scope.draft if scope else None

    def callee(self, node: Node) -> Node:
        """Without brackets, type arguments, and the operators that a grammar wrongly puts within it."""
        for _ in range(NESTING_LEVELS):
            form = self.captures.forms.get(node.id)
            if form and form[1] in ("same", "generic") and node.named_child_count:
                node = (form[2].get("of") or node.named_children)[-1]
            elif node.type in _OPERATIONS and node.named_child_count:
                node = node.named_children[-1]
            else:
                break
        return node

    def _called(self) -> set[int]:
        matches = self.captures.matches
        called = {self.callee(match[2]["of"][0]).id for role in ("call", "new") for match in matches.get(role, ())}
        for decorator in self.captures.nodes("decorator"):
            if (draft := self.decorated(decorator)) and not draft.flags & LOCAL:
                pending = [decorator]
                while pending:
                    self._decorated[pending[-1].id] = draft.number
                    pending += pending.pop().named_children
        return called

    def _class_values(self) -> set[int]:
        """The ids of the names and members that hand a class on, if they name one."""
        captures = self.captures
        handed = {self.callee(node).id for node in captures.nodes("handed")}
        if not self.dialect.classes_are_values:
            return handed
        values = {identity for identity, (_, role) in captures.names.items() if role == "use"}
        values.update(node.id for node in (*captures.nodes("member"), *captures.nodes("rooted")))
        receivers = (found["of"][0] for _, _, found in captures.matches.get("member", ()) if "of" in found)
        return handed | values.difference(node.id for node in (*receivers, *captures.nodes("extends")))

    def _read_uses(self) -> None:
        captures, expressions, called = self.captures, self.expressions, self._called()
        claimed, forms, values = captures.claimed, captures.forms, self._class_values()
        for role in ("member", "rooted"):
            # Innermost first, so that a long chain is never followed from its far end.
            for match in reversed(captures.matches.get(role, ())):
                node = match[2][role][0]
                name = match[2]["name"][0] if "name" in match[2] else node
                if name.id not in captures.silent and forms.get(node.id) is match:
                    claimed.add(name.id)
                    self.use(
                        name, expressions.of(node), CALL if node.id in called else VALUE if node.id in values else 0
                    )
        for node in captures.nodes("module"):
            self.use(node, expressions.of(node), CALL if node.id in called else IMPORT)
        keys = [*captures.nodes("key"), *self.declarations.keys]
        for node in {node.id: node for node in (*keys, *captures.nodes("shorthand"))}.values():
            if node.id not in claimed and node.id not in captures.silent:
                self.use(node, expressions.member(UNKNOWN, self.text(node)), KEY)
        claimed.update(captures.silent, (node.id for node in keys))
        for node, draft in self.declarations.redefined:
            self.use(node, expressions.make(records.DEFINED, draft.number))
        for identity, (node, role) in captures.names.items():
            if identity not in claimed and (identity not in forms or forms[identity][1] not in ("self", "super")):
                is_call = identity in called or role in ("use.call", "use.bare")
                self._use_name(node, role, CALL if is_call else VALUE if identity in values else 0)
        for node in captures.nodes("words"):
            self.use_words(self.without_text(node), node.start_byte, *self.place(node))

    def _use_name(self, node: Node, role: str, flags: int) -> None:
        name, offset = self.text(node).strip("`"), node.start_byte
        bindings = self.scopes.bindings(name, offset, role)
        if not bindings:
            if name:
                self.use(node, self.expressions.free(name, offset), flags)
        elif len(bindings) > 1:
            for expression in self.meanings(name, offset, role):
                self.use(node, expression, flags)
        elif bindings[0].kind in _NAMED:
            self.use(node, self.expressions.of_binding(bindings[0], name, offset), flags)
        elif flags == CALL and role != "use.bare" and bindings[0].kind == "variable":
            self.use(node, self.expressions.held_by(bindings[0].node), CALL | INDIRECT)
