"""What the readers of routes share: calls, literal paths, and which router an expression is."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tree_sitter import Node

from codegenie.languages import records
from codegenie.languages.extraction.dialect import parts_of
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.extraction.scopes import Draft
from codegenie.languages.records import UNKNOWN, Mount, Route, Router
from codegenie.sdk.limits import NESTING_LEVELS
from codegenie.sdk.redaction import redact

HTTP_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT")
ANY = "ANY"

_QUOTED = re.compile(r"""[\w@$#]{0,3}?(["'`])(.*)\1#*""", re.DOTALL)
_NAME = re.compile(r"[\w$]+(?:(?:\.|::)[\w$]+)*")
_LONGEST = 300


class Call(NamedTuple):
    node: Node
    receiver: Node | None
    name: str
    arguments: list[Node]


class Routing:
    """`makers` are the calls that give a new router, and `chained` those that give their receiver back."""

    def __init__(self, reading: Reading, makers: Collection[str] = (), chained: Collection[str] = ()) -> None:
        self.reading, self.text = reading, reading.text
        self._forms, self._makers, self._chained = reading.captures.forms, makers, chained
        self._owners: dict[int, Draft] = {}
        for draft in reading.drafts if makers else ():
            scope = reading.declarations.scope_of.get(draft.node.id)
            values = [*filter(None, map(self._value_of, draft.sources)), *(scope.returns if scope else ())]
            for base in filter(self.is_made, map(self.base, values)):
                if base.id not in self._owners or draft.kind in records.VALUE_KINDS:
                    self._owners[base.id] = draft

    def call(self, node: Node) -> Call | None:
        form = self._forms.get(node.id)
        if not form or form[1] not in ("call", "new"):
            return None
        callee, receiver = self.reading.callee(form[2]["of"][0]), None
        if (member := self._forms.get(callee.id)) and member[1] == "member":
            receiver, callee = member[2].get("of", [None])[0], member[2].get("name", [callee])[0]
        written = parts_of(form[2].get("arguments", [None])[0] or node.child_by_field_name("arguments"))
        arguments = [parts_of(part)[-1] if part.type == "argument" and parts_of(part) else part for part in written]
        return Call(node, receiver, self.text(callee), arguments)

    def calls(self) -> list[Call]:
        nodes = (*self.reading.captures.nodes("call"), *self.reading.captures.nodes("new"))
        return sorted(filter(None, map(self.call, nodes)), key=lambda call: call.node.end_byte)

    def _value_of(self, name: Node) -> Node | None:
        """What a declaration gives its name, even if it states a type as well."""
        form = self._forms.get(name.id)
        if form and form[1] == "same" and "of" in form[2]:
            return form[2]["of"][0]
        declaration = name.parent if form and form[1] == "typed" else None
        return declaration and (declaration.child_by_field_name("value") or declaration.child_by_field_name("right"))

    def _assigned(self, name: Node) -> Node | None:
        """The value of a variable of this file."""
        if name.id not in self.reading.captures.names:
            return None
        for binding in reversed(self.reading.scopes.bindings(self.text(name), name.start_byte)):
            if binding.kind not in ("alias", "parameter") and (value := self._value_of(binding.node)):
                return value
        return None

    def base(self, node: Node) -> Node:
        """Where the router that an expression gives came from."""
        for _ in range(NESTING_LEVELS * 8):
            call, form = self.call(node), self._forms.get(node.id)
            if call and call.receiver and call.name in self._chained:
                node = call.receiver
            elif form and form[1] in ("same", "await") and node.named_child_count:
                node = (form[2].get("of") or node.named_children)[-1]
            elif value := self._assigned(node):
                node = value
            else:
                break
        return node

    def is_made(self, base: Node) -> bool:
        call = self.call(base)
        return call is not None and call.name in self._makers

    def of_draft(self, draft: Draft) -> Router:
        return Router(self.reading.expressions.make(records.DEFINED, draft.number))

    def _of_function(self, function: Node) -> Router:
        scope = self.reading.declarations.scope_of[function.id]
        return self.of_draft(scope.draft) if scope.draft else Router(UNKNOWN, f"{function.start_byte}")

    def parameter_of(self, base: Node) -> Node | None:
        """The declaration of the parameter that it names."""
        bindings = self.reading.scopes.bindings(self.text(base), base.start_byte) if not base.named_child_count else []
        return bindings[0].node if bindings and bindings[0].kind == "parameter" else None

    def router(self, node: Node) -> Router:
        """A function stands for the router that it is given, or that it returns."""
        base = self.base(node)
        if base.id in self._owners:
            return self.of_draft(self._owners[base.id])
        if self.is_made(base):
            return Router(UNKNOWN, f"{base.start_byte}-{base.end_byte}")
        if base.id in self.reading.declarations.scope_of:
            return self._of_function(base)
        if (parameter := self.parameter_of(base)) and (
            scope := self.reading.scopes.at(parameter.start_byte).binder()
        ).parent:
            return self._of_function(scope.node)
        form = self._forms.get(base.id)
        return Router(self.reading.expressions.of(form[2]["of"][0] if form and form[1] == "call" else base))

    def string(self, node: Node | None, depth: int = 0) -> str | None:
        """The text of a literal, of a constant of this file, or of a sum of them. Any other part is `${name}`."""
        if node is None or depth > 8:
            return None
        if "string" in node.type and (quoted := _QUOTED.fullmatch(self.text(node))):
            return quoted[2]
        if value := self._assigned(node):
            return self.string(value, depth + 1)
        operator = node.child_by_field_name("operator")
        parts = parts_of(node) if operator and self.text(operator) == "+" else []
        texts = [self.string(part, depth + 1) for part in parts]
        return (
            "".join(text or self.placeholder(part) for text, part in zip(texts, parts, strict=True))
            if any(texts)
            else None
        )

    def placeholder(self, node: Node) -> str:
        return f"${{{self.name_of(node) or '…'}}}"

    def path(self, node: Node) -> str:
        text = self.string(node)
        return self.placeholder(node) if text is None else text

    def name_of(self, node: Node | None) -> str | None:
        """Of a handler. One that a call wraps or makes goes by the first name in that call."""
        for _ in range(NESTING_LEVELS):
            if node is None or _NAME.fullmatch(self.text(node)):
                break
            if call := self.call(node):
                node = call.arguments[-1] if call.arguments else self._forms[node.id][2]["of"][0]
            else:
                node = node.child_by_field_name("name")
        return self.text(node)[:_LONGEST] if node else None

    def add(self, router: Router, method: str, path: str, handler: str | None, node: Node) -> None:
        line, end_line = node.start_point[0] + 1, node.end_point[0] + 1
        self.reading.routes.append(Route(router, method, redact(path[:_LONGEST]), handler, line, end_line))

    def mount(self, parent: Router | None, child: Router, prefix: str, *, replaces: bool = False) -> None:
        self.reading.mounts.append(Mount(parent, child, redact(prefix[:_LONGEST]), replaces))

    def mount_passed(self, calls: list[Call], known: Collection[str]) -> None:
        """A function that is handed a router, as in `addRoutes(v1)`, adds its routes to that router."""
        for call in calls:
            for argument in call.arguments if call.name not in known else ():
                base = self.base(argument)
                if self.is_made(base) or (self.parameter_of(base) and self.is_router(base)):
                    callee = self.reading.expressions.of(self._forms[call.node.id][2]["of"][0])
                    self.mount(self.router(argument), Router(callee), "")

    def is_router(self, base: Node) -> bool:
        """Whether what is not made in this file is known to be one."""
        return False

    def decorators(self) -> Iterator[tuple[Node, Draft]]:
        for node in self.reading.captures.nodes("decorator"):
            if draft := self.reading.decorated(node):
                yield node, draft
