"""Goes through a file's scopes and declarations in order, and makes its definitions and bindings."""

from typing import cast

from tree_sitter import Node

from codegenie.languages.extraction.captures import Captured, Captures, Match
from codegenie.languages.extraction.dialect import Dialect
from codegenie.languages.extraction.scopes import Binding, Draft, Role, Scope, Scopes
from codegenie.languages.records import CALLABLE_KINDS, KINDS, LOCAL, TYPE_KINDS, VALUE_KINDS, Kind
from codegenie.sdk.limits import NESTING_LEVELS

_SCOPES: dict[str, Role] = {"scope": "block", "scope.function": "function"}
_BINDERS = ("parameter", "parameter.type", "local", "outer")
_DEFINITIONS = tuple(f"definition.{kind}" for kind in KINDS)
_DEEPEST_PATTERN = 4
# What it is sorted by (its start and end, whether it is a plain scope, its pattern and its number), and then what it is.
_Event = tuple[int, int, bool, int, int, Node, Match]


class Declarations:
    def __init__(self, root: Node, code: bytes, captures: Captures, dialect: Dialect) -> None:
        self._code, self._captures, self._dialect = code, captures, dialect
        self._ascii = code.decode() if code.isascii() else ""
        self.scopes = Scopes(root, hoists=dialect.hoists, hides_members=dialect.members_in_scope == "in_class_body")
        self.drafts: list[Draft] = []
        self.scope_of: dict[int, Scope] = {}
        """By the node that opens it."""
        self.keys: list[Node] = []
        """The names of members of what is no definition, such as an object that is passed to a call."""
        self.redefined: list[tuple[Node, Draft]] = []
        self.loaded: list[Binding] = []
        """The variables that hold a module or its member, and so are imports."""
        # Where variables are hoisted, a second declaration of a name is only an assignment.
        self._first: dict[tuple[Scope, str], Draft] = {}
        self._named: set[int] = set()
        self._later: list[tuple[Node, Node, Scope]] = []
        self._read()

    def text(self, node: Node) -> str:
        if self._ascii:
            return self._ascii[node.start_byte : node.end_byte]
        return self._code[node.start_byte : node.end_byte].decode(errors="replace")

    def value_named(self, scope: Scope, name: str) -> Draft | None:
        draft = self._first.get((scope, name))
        return draft if draft and draft.kind in VALUE_KINDS else None

    def _events(self) -> list[_Event]:
        """Outermost first. Of those for one node, a definition comes before a plain scope."""
        captures = self._captures
        events: list[_Event] = []
        transparent = {node.id for node in captures.nodes("transparent")}
        for role in (*_DEFINITIONS, *_BINDERS, *_SCOPES):
            is_scope = role in _SCOPES
            for match in captures.matches.get(role, ()):
                node = match[2][role][0]
                if not (is_scope and node.id in transparent):
                    events.append((node.start_byte, -node.end_byte, is_scope, match[0], len(events), node, match))
        events.sort()
        return events

    def _winners(self) -> dict[int, int]:
        """For each name, the first pattern that declares it. Notes its `@type` or `@value` as well."""
        winners: dict[int, int] = {}
        for role in (*_DEFINITIONS, *_BINDERS):
            for pattern, _, captured in self._captures.matches.get(role, ()):
                name = (captured.get("name") or captured[role])[0]
                winners[name.id] = min(pattern, winners.get(name.id, pattern))
                if "type" in captured:
                    self._captures.offer(name, (pattern, "typed", {"of": captured["type"]}))
                elif "value" in captured:
                    self._captures.offer(name, (pattern, "same", {"of": captured["value"]}))
        return winners

    def _read(self) -> None:
        scopes, winners = self.scopes, self._winners()
        for start, _, is_scope, pattern, _, node, (_, role, captured) in self._events():
            scope = scopes.advance(start)
            if is_scope:
                if node.id not in self.scope_of:
                    self.scope_of[node.id] = scopes.open(node, _SCOPES[role])
                continue
            name = (captured.get("name") or captured[role])[0]
            if winners[name.id] != pattern or name.id in self._named:
                continue
            self._named.add(name.id)
            if scope.role == "value" and scope.node.id == node.id and scope.parent:  # It declares several names.
                scope = scope.parent
            if role in _BINDERS:
                self._bind(role, name, node, scope.binder())
            elif node.id not in self.scope_of or "name" in captured:
                self._declare(cast(Kind, role.partition(".")[2]), name, node, captured, scope)
        scopes.advance(len(self._code) + 1)
        for name in self._captures.nodes("field"):
            if holder := scopes.at(name.start_byte).nearest("type"):
                self._define("field", name, name, holder, None)
        for name, node, holder in self._later:
            self._define("field", name, node, holder, None)

    def _unwrapped(self, node: Node, name: Node, kind: Kind) -> tuple[Node, Kind] | None:
        found = self._dialect.declared(node, name, kind)
        if found and found[0].id != name.id and name.id in self._captures.forms:
            self._captures.forms[found[0].id] = self._captures.forms[name.id]
        return found

    def _is_name(self, node: Node) -> bool:
        return node.id in self._captures.names or (not node.named_child_count and node.end_byte > node.start_byte)

    def _in_scope_from(self, name: Node, node: Node) -> int:
        """A name in a pattern is not in scope in the value that the pattern takes apart."""
        current: Node | None = node
        for _ in range(_DEEPEST_PATTERN if not self._dialect.hoists and "pattern" in (name.parent or name).type else 0):
            current = current and current.parent
            if current and current.type != "match_arm" and (value := current.child_by_field_name("value")):
                return max(value.end_byte, node.end_byte)
        return node.end_byte

    def _is_loaded(self, node: Node) -> bool:
        form = self._captures.forms.get(node.id)
        for _ in range(NESTING_LEVELS):
            operands = (
                form[2].get("of") or node.named_children if form and form[1] in ("same", "member", "await") else []
            )
            if not operands:
                break
            node = operands[-1]
            form = self._captures.forms.get(node.id)
        return form is not None and form[1] == "module"

    def _bind(self, role: str, written: Node, node: Node, scope: Scope) -> None:
        name = (self._unwrapped(node, written, "variable") or (written,))[0]
        if role == "parameter":
            scope.parameters.append(name)
        if not self._is_name(name):
            return
        bindings = scope.names.setdefault(self.text(name), [])
        if role == "outer":
            bindings.insert(0, Binding("outer", name))
        if bindings and bindings[0].kind == "outer":
            return
        self._captures.claimed.add(name.id)
        if role == "parameter.type":
            bindings.append(Binding("type", name))
        elif role == "parameter":
            bindings.append(Binding("parameter", name, node.end_byte))
        elif "module" in self._captures.matches and self._is_loaded(name):
            bindings.append(Binding("alias", name))
            self.loaded.append(bindings[-1])
        else:
            bindings.append(Binding("variable", name, self._in_scope_from(name, node)))

    def _declare(self, kind: Kind, written: Node, node: Node, captured: Captured, scope: Scope) -> None:
        binder = scope.binder()
        if "name" not in captured and kind not in VALUE_KINDS:
            owner = captured["owner"][0] if "owner" in captured else None
            self._open(self._draft(self._dialect.implicit_name(node), kind, node, node, scope, owner), node)
            return
        if not (declared := self._unwrapped(node, written, kind)):
            return
        name, kind = declared
        owner = captured["owner"][0] if "owner" in captured else None
        if segments := self._captures.segments.get(name.id):
            self._captures.forms.pop(segments[-1].id, None)
            if name.id in self._captures.forms and self._captures.forms[name.id][1] == "typed":
                self._captures.forms[segments[-1].id] = self._captures.forms[name.id]
            owner, name = (name if len(segments) > 1 else None), segments[-1]
        holders = ("type", "value") if kind == "method" else ("type",)
        if "receiver" in captured:
            if holder := binder.nearest("type"):
                self._later.append((name, node, holder))
        elif (kind in ("variable", "constant") and binder.is_local and binder.role != "type") or (
            kind in VALUE_KINDS and "module" in self._captures.matches and self._is_loaded(name)
        ):
            self._bind("local", name, node, binder)
        elif kind in ("method", "field") and not owner and not (scope.draft and scope.role in holders):
            self.keys.append(name)
        elif self._is_name(name) or kind in CALLABLE_KINDS:
            holder = scope if kind in ("method", "field") and not scope.is_local else binder
            if (draft := self._define(kind, name, node, holder, owner)) and node.id not in self.scope_of:
                self._open(draft, node)

    def _open(self, draft: Draft, node: Node) -> None:
        role: Role = "value" if draft.kind in VALUE_KINDS else "function" if draft.kind in CALLABLE_KINDS else "type"
        self.scope_of[node.id] = self.scopes.open(node, "namespace" if draft.kind == "namespace" else role, draft)

    def _owner_name(self, owner: Node) -> str:
        if segments := self._captures.segments.get(owner.id):
            return ".".join(map(self.text, segments[:-1]))
        for _ in range(NESTING_LEVELS):
            form = self._captures.forms.get(owner.id)
            if not form or form[1] not in ("same", "generic") or not owner.named_child_count:
                break
            owner = (form[2].get("of") or owner.named_children)[-1]
        return self.text(owner) if self._is_name(owner) or owner.id in self._captures.forms else ""

    def _draft(self, name: str, kind: Kind, name_node: Node, node: Node, scope: Scope, owner: Node | None) -> Draft:
        parent = scope.innermost_draft()
        container = parent.qualified if parent else None
        if owner and kind == "extension":
            name = self._owner_name(owner).rpartition("::")[2]
        elif owner:
            container = ".".join(filter(None, [container, self._owner_name(owner)]))
            owner = (self._captures.segments.get(owner.id) or [owner, owner])[-2]
        is_local = scope.is_local or not (name or kind == "namespace") or bool(parent and parent.flags & LOCAL)
        container = container and ".".join(filter(None, container.split(".")[-NESTING_LEVELS:]))
        draft = Draft(
            len(self.drafts), name, kind, container or None, name_node, node, parent, owner, LOCAL if is_local else 0
        )
        self.drafts.append(draft)
        return draft

    def _refined(self, kind: Kind, name: str, holder: Scope, owner: Node | None) -> Kind:
        is_member = holder.role == "type" and holder.draft is not None and holder.draft.kind in TYPE_KINDS
        if kind in ("function", "method") and (is_member or owner):
            class_name = self._owner_name(owner).rpartition(".")[2] if owner else holder.draft and holder.draft.name
            constructors = self._dialect.constructors
            return "constructor" if name in constructors or (name == class_name and "" in constructors) else "method"
        if kind in ("variable", "field") and name.isupper() and len(name) > 1:
            return "constant"
        return "field" if kind == "variable" and is_member else kind

    def _define(self, kind: Kind, name_node: Node, node: Node, holder: Scope, owner: Node | None) -> Draft | None:
        name = self.text(name_node).strip("`:")
        if not name or name == "_":
            return None
        self._captures.claimed.add(name_node.id)
        key = holder, name
        if kind in VALUE_KINDS and (first := self._first.get(key)) and not owner:
            first.sources += [name_node] if first.kind in VALUE_KINDS else []
            self.redefined.append((name_node, first))
            return None
        draft = self._draft(name, self._refined(kind, name, holder, owner), name_node, node, holder, owner)
        draft.sources.append(name_node)
        if self._dialect.hoists and draft.kind not in ("interface", "type", "namespace"):
            self._first.setdefault(key, draft)
        in_scope = self._dialect.members_in_scope
        is_hidden = holder.role == "value" or (holder.role == "type" and in_scope == "never")
        if not (owner or is_hidden or draft.kind == "constructor"):
            start = node.end_byte if holder.role == "type" and in_scope == "in_class_body" else 0
            is_near = start or (draft.flags & LOCAL and holder.role != "type")
            binding = Binding("definition", name_node, start, draft=draft) if is_near else Binding("free", name_node)
            holder.names.setdefault(name, []).append(binding)
        return draft
