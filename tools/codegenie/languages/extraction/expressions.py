"""Says what a node stands for, as far as its own file can tell."""

from tree_sitter import Node

from codegenie.languages import records
from codegenie.languages.extraction.captures import Captured, Captures
from codegenie.languages.extraction.declarations import Declarations
from codegenie.languages.extraction.dialect import Dialect, parts_of
from codegenie.languages.extraction.scopes import Binding, Scope
from codegenie.languages.records import NO_DEFINITION, UNKNOWN, Expression
from codegenie.sdk.redaction import redact

_DEEPEST = 120
_MOST_ALTERNATIVES = 12
_WRAPPING = {
    "await": records.AWAITED,
    "call": records.RESULT,
    "element": records.ELEMENT,
    "item": records.ITEM,
    "new": records.INSTANCE,
    "typed": records.INSTANCE,
}
_NOTHING = {"null", "undefined", "None", "nil", "void", "never"}
_LEVELS_TO_CALL = 4


class Expressions:
    def __init__(self, captures: Captures, declarations: Declarations, dialect: Dialect) -> None:
        self._names, self._forms, self._dialect = captures.names, captures.forms, dialect
        self._declarations, self._scopes, self._text = declarations, declarations.scopes, declarations.text
        self._rebinding = {node.id for node in captures.nodes("rebinds")}
        self.numbers: dict[Expression, int] = {(): UNKNOWN}
        self.list: list[Expression] = [()]
        self._of_node: dict[int, int] = {}
        self._held: dict[int, int] = {}
        self._depth = 0

    def make(self, *expression: str | int) -> int:
        number = self.numbers.get(expression)
        if number is None:
            number = self.numbers[expression] = len(self.list)
            self.list.append(expression)
        return number

    def member(self, receiver: int, *names: str) -> int:
        for name in names:
            receiver = self.make(records.MEMBER, receiver, name)
        return receiver

    def module(self, specifier: str) -> int:
        return self.make(records.MODULE, redact(specifier) if "://" in specifier else specifier)

    def own_module(self, offset: int) -> int:
        number = self._scopes.at(offset).namespace
        return self.module("") if number == NO_DEFINITION else self.make(records.DEFINED, number)

    def chain(self, number: int) -> tuple[str | None, list[str]]:
        """For `a.b.c`, the tag of what it starts with, and its names."""
        names: list[str] = []
        while (expression := self.list[number]) and expression[0] == records.MEMBER:
            number = expression[1]
            names.append(expression[2])
        tag = expression[0] if expression else None
        return tag, [*(expression[1:2] if tag == records.FREE else ()), *reversed(names)]

    def context_of(self, number: int) -> int:
        """The definition in which the first name of a chain is looked up."""
        while (expression := self.list[number]) and expression[0] == records.MEMBER:
            number = expression[1]
        return int(expression[2]) if expression and expression[0] == records.FREE else NO_DEFINITION

    def without_arguments(self, type_: int) -> int:
        expression = self.list[type_]
        return int(expression[1]) if expression and expression[0] == records.GENERIC else type_

    def instance(self, type_: int) -> int:
        return self.make(records.INSTANCE, type_) if type_ != UNKNOWN else UNKNOWN

    def union(self, alternatives: list[int]) -> int:
        distinct = list(dict.fromkeys(alternatives))
        if len(distinct) > _MOST_ALTERNATIVES:
            distinct = [*distinct[:_MOST_ALTERNATIVES], UNKNOWN]
        return self.make(records.UNION, *distinct) if len(distinct) > 1 else distinct[0] if distinct else UNKNOWN

    def free(self, name: str, offset: int) -> int:
        """A name that is looked up when the file is linked."""
        if name in self._dialect.top_types or name[:1] == self._dialect.variable_sign:
            return UNKNOWN
        if name == self._dialect.own_module_name:
            return self.module("")
        sees_members = self._dialect.members_in_scope == "always"
        scope: Scope | None = self._scopes.at(offset)
        while scope:
            draft = scope.draft
            is_type = scope.role == "type" or (draft and draft.owner and offset >= draft.name_node.end_byte)
            if draft and offset >= scope.header_end and (scope.role == "namespace" or (sees_members and is_type)):
                return self.make(records.FREE, name, draft.number)
            scope = scope.parent
        return self.make(records.FREE, name, NO_DEFINITION)

    def of_binding(self, binding: Binding, name: str, offset: int) -> int:
        if binding.draft:
            return self.make(records.DEFINED, binding.draft.number)
        if binding.kind == "free":
            return self.free(name, offset)
        return self.held_by(binding.node) if binding.expression is None else binding.expression

    def of_name(self, name: str, offset: int, role: str = "use") -> int:
        bindings = self._scopes.bindings(name, offset, role)
        if not bindings:
            return self.free(name, offset)
        if len(bindings) == 1:
            return self.of_binding(bindings[0], name, offset)
        if bindings[-1].kind in ("alias", "definition", "free"):
            return self.union([self.of_binding(binding, name, offset) for binding in bindings])
        typed = next((binding for binding in bindings if self.is_typed(binding.node)), None)
        if typed and self._dialect.hoists:
            return self.held_by(typed.node)
        latest = self.held_by(bindings[-1].node)
        # Where a second declaration is an assignment, a branch or a loop may bring any of the others here.
        return self.union([latest, UNKNOWN]) if self._dialect.hoists else latest

    def is_typed(self, name: Node) -> bool:
        return name.id in self._forms and self._forms[name.id][1] == "typed"

    def held_by(self, name: Node) -> int:
        """What a declaration says that its name holds."""
        number = self._held.get(name.id)
        if number is None:
            self._held[name.id] = UNKNOWN
            number = self._held[name.id] = self.of(name) if name.id in self._forms else self._by_context(name)
        return number

    def _by_context(self, parameter: Node) -> int:
        """The type of a callback's parameter follows from the function that the callback is given to."""
        scope = self._scopes.at(parameter.start_byte).nearest("function")
        if not scope or scope.draft or parameter not in scope.parameters:
            return UNKNOWN
        call: Node | None = scope.node
        for _ in range(_LEVELS_TO_CALL):
            call = call and call.parent
            if call and (form := self._forms.get(call.id)):
                if form[1] != "call":
                    break
                arguments = parts_of(form[2]["arguments"][0]) if "arguments" in form[2] else []
                position = sum(argument.end_byte <= parameter.start_byte for argument in arguments)
                if arguments[position:] and arguments[position].byte_range != scope.node.byte_range:
                    break
                return self.make(
                    records.ARGUMENT, self.of(form[2]["of"][0]), position, scope.parameters.index(parameter)
                )
        return UNKNOWN

    def of(self, node: Node) -> int:
        identity = node.id
        number = self._of_node.get(identity)
        if number is not None:
            return number
        if self._depth > _DEEPEST:
            return UNKNOWN
        self._of_node[identity] = number = UNKNOWN
        self._depth += 1
        if form := self._forms.get(identity):
            number = self._of_form(node, form[1], form[2])
        elif named := self._names.get(identity):
            number = self.of_name(self._text(node).strip("`"), node.start_byte, named[1])
        elif node.type in self._dialect.built_in_nodes and self._text(node) not in self._dialect.top_types:
            number = self.make(records.BUILT_IN)
        elif node.type.endswith("pattern"):
            number = self._by_context(node)
        self._depth -= 1
        self._of_node[identity] = number
        return number

    def _own_type(self, node: Node, tag: str) -> int:
        for scope in self._scopes.at(node.start_byte).outward():
            draft = scope.draft
            if draft and (scope.role == "type" or draft.owner):
                return self.make(tag, draft.number)
            is_method = draft is not None and draft.kind in ("method", "constructor")
            if draft and draft.parent and is_method and draft.parent.kind != "extension":
                return self.make(tag, draft.parent.number)
            if scope.node.id in self._rebinding:
                break
        return UNKNOWN

    def _alternatives(self, nodes: list[Node]) -> list[int]:
        return [
            self.of(node) for node in nodes if node.end_byte - node.start_byte > 9 or self._text(node) not in _NOTHING
        ]

    def returned_by(self, scope: Scope) -> int:
        return self.union(self._alternatives(scope.returns))

    def _of_form(self, node: Node, role: str, captured: Captured) -> int:
        if role == "member":
            receiver = self.of(captured["of"][0]) if "of" in captured else UNKNOWN
            name = captured["name"][0] if "name" in captured else node
            return self.make(
                records.MEMBER, receiver, self._text(name).strip("`$:" if name.named_child_count else "`:")
            )
        if role in ("self", "super"):
            return self._own_type(node, records.SELF if role == "self" else records.SUPER)
        if role in ("own_module", "outer_module"):
            own = self.own_module(node.start_byte)
            return own if role == "own_module" else self.member(own, "super")
        if role == "rooted":
            return self.member(self.make(records.ROOT), self._text(node))
        if role == "module":
            return self.module(self._text(captured["of"][0]))
        if role == "function":
            scope = self._declarations.scope_of.get(node.id)
            result = self.instance(self.of(captured["of"][0])) if "of" in captured else UNKNOWN
            return self.make(records.FUNCTION, result, *map(self.held_by, scope.parameters if scope else ()))
        operands = captured.get("of") or parts_of(node)
        if role == "union":
            return self.union(self._alternatives(operands))
        if role == "unknown" or not operands:
            return UNKNOWN
        operand = self.of(operands[-1])
        if role == "list":
            return self.make(records.GENERIC, self.make(records.BUILT_IN), operand)
        if role == "same" or operand == UNKNOWN:
            return operand
        if role == "generic":
            arguments = parts_of(captured["arguments"][0]) if "arguments" in captured else parts_of(node)[1:]
            return self.make(records.GENERIC, operand, *map(self.of, arguments))
        return self.make(_WRAPPING[role], operand)
