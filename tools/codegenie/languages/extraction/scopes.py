"""A file's scopes, and the names that each binds."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Literal

from tree_sitter import Node

from codegenie.languages.records import NO_DEFINITION, UNKNOWN, Base, Kind

Role = Literal["namespace", "type", "function", "block", "value"]


@dataclass(slots=True, eq=False)
class Draft:
    """A definition while its file is being read."""

    number: int
    name: str
    kind: Kind
    container: str | None
    name_node: Node
    node: Node
    parent: "Draft | None"
    owner: Node | None
    flags: int
    sources: list[Node] = field(default_factory=list)  # The nodes whose forms say what it holds.
    bases: list[Base] = field(default_factory=list)
    stands_for: int = UNKNOWN  # For a module whose body is another file.

    @property
    def qualified(self) -> str:
        return f"{self.container}.{self.name}" if self.container else self.name


@dataclass(slots=True, eq=False)
class Binding:
    """What a name means in a scope.

    A `free` one is a definition that other files may add to, so it is looked up when the file is linked. A `type` one is
    a type parameter. An `outer` one, as Python's `global` makes, hands the name on to the scopes around.
    """

    kind: Literal["variable", "parameter", "type", "alias", "definition", "free", "outer"]
    node: Node
    start: int = 0  # Where it comes into scope.
    expression: int | None = None
    draft: Draft | None = None


class Scope:
    """A `value` scope is the extent of a variable's definition, and binds nothing."""

    __slots__ = ("draft", "header_end", "is_local", "names", "node", "parameters", "parent", "returns", "role")

    def __init__(self, node: Node, role: Role, parent: "Scope | None", draft: Draft | None = None) -> None:
        self.node, self.role, self.parent, self.draft = node, role, parent, draft
        self.is_local: bool = role in ("function", "block") or (parent is not None and parent.is_local)
        self.names: dict[str, list[Binding]] = {}
        self.parameters: list[Node] = []
        self.returns: list[Node] = []
        self.header_end = 0  # A type's own members are not in scope where its bases are named.

    def outward(self) -> list["Scope"]:
        scopes = [self]
        while parent := scopes[-1].parent:
            scopes.append(parent)
        return scopes

    def binder(self) -> "Scope":
        scope = self
        while scope.role == "value" and scope.parent:
            scope = scope.parent
        return scope

    def nearest(self, role: Role) -> "Scope | None":
        scope: Scope | None = self
        while scope and scope.role != role:
            scope = scope.parent
        return scope

    def innermost_draft(self) -> Draft | None:
        scope = self
        while not scope.draft and scope.parent:
            scope = scope.parent
        return scope.draft

    @property
    def namespace(self) -> int:
        found = self.nearest("namespace")
        return found.draft.number if found and found.draft else NO_DEFINITION


class Scopes:
    """Scopes are opened in the order of their starts."""

    def __init__(self, root: Node, *, hoists: bool, hides_members: bool) -> None:
        self.file = self._current = Scope(root, "namespace", None)
        self._hoists, self._hides_members = hoists, hides_members
        self._starts, self._scopes = [0], [self.file]
        self._ends: list[int] = []

    def advance(self, offset: int) -> Scope:
        """Closes the scopes that end by `offset`, and returns the one that it lies in."""
        while self._ends and self._ends[-1] <= offset:
            self._current = self._current.parent or self.file
            self._starts.append(self._ends.pop())
            self._scopes.append(self._current)
        return self._current

    def open(self, node: Node, role: Role, draft: Draft | None = None) -> Scope:
        self._current = Scope(node, role, self._current, draft)
        self._ends.append(min(node.end_byte, self._ends[-1]) if self._ends else node.end_byte)
        self._starts.append(node.start_byte)
        self._scopes.append(self._current)
        return self._current

    def at(self, offset: int) -> Scope:
        return self._scopes[bisect_right(self._starts, offset) - 1]

    def bindings(self, name: str, offset: int, role: str = "use") -> list[Binding]:
        """Those of the nearest scope that has the name in force. The one that was made last before `offset` is last."""
        scope: Scope | None = self._scopes[bisect_right(self._starts, offset) - 1]
        left_a_function = False
        while scope:
            if name in scope.names and not (left_a_function and scope.role == "type"):
                found = scope.names[name]
                if role in ("use.type", "use.call"):
                    found = [binding for binding in found if binding.kind not in ("variable", "parameter")]
                if role == "use.type" and not self._hoists:  # As in C#'s `Color Color { get; }`.
                    found = [binding for binding in found if not (binding.draft and binding.draft.kind == "field")]
                if found and found[0].kind != "outer" and (visible := self._visible(found, offset, scope)):
                    return visible
            if self._hides_members and scope.role == "function":
                left_a_function = True
            scope = scope.parent
        return []

    def _visible(self, found: list[Binding], offset: int, scope: Scope) -> list[Binding]:
        if found[-1].start <= offset:
            return found
        made = [binding for binding in found if binding.start <= offset]
        if not self._hoists or scope.role == "type":
            return made
        return [*(binding for binding in found if binding.start > offset and binding.kind == "variable"), *made]
