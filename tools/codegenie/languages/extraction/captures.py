"""Runs a language's query over a file, and sorts the matches by what they say."""

import pkgutil
from collections import defaultdict
from functools import cache

from tree_sitter import Node, Query, QueryCursor

from codegenie.languages.extraction.dialect import Dialect, parts_of
from codegenie.syntax import trees

Captured = dict[str, list[Node]]
# The pattern's number, so that an earlier one wins; the role; the captures.
Match = tuple[int, str, Captured]

_OPERANDS = {"of", "name", "type", "value", "arguments", "owner", "receiver"}
_FORMS = {
    *("await", "call", "element", "function", "generic", "item", "list", "member", "module"),
    *("new", "outer_module", "own_module", "rooted", "same", "self", "super", "typed", "union", "unknown"),
}
_MOST_PATTERNS = 1000
_NAMES = {"use", "use.type", "use.call", "use.bare"}


@cache
def _query(grammar: str, files: tuple[str, ...]) -> tuple[Query, dict[int, str]]:
    """Also the role of each pattern, which is learned from its first match."""
    source = b"\n".join(pkgutil.get_data("codegenie.languages", file) or b"" for file in files)
    return trees.query(grammar, source.decode()), {}


class Captures:
    def __init__(self, root: Node, grammar: str, dialect: Dialect) -> None:
        self.names: dict[int, tuple[Node, str]] = {}
        """Each node that may be a use of a name, with its role."""
        self.forms: dict[int, Match] = {}
        """How the value of a node follows from other nodes."""
        self.matches: dict[str, list[Match]] = defaultdict(list)
        self.claimed: set[int] = set()
        """The names that are no free uses."""
        self.silent: set[int] = set()
        """The nodes that are no uses of any kind."""
        self.segments: dict[int, list[Node]] = {}
        """The names that each `@path` is made of."""
        self._path_nodes = dialect.path_nodes
        if dialect.first_queries:
            self._sort(root, grammar, dialect.first_queries, -_MOST_PATTERNS)
        self._sort(root, grammar, dialect.queries, 0)
        self.silent.update(node.id for node in self.nodes("ignore"))
        self._split_paths()

    def _sort(self, root: Node, grammar: str, files: tuple[str, ...], first_pattern: int) -> None:
        query, roles = _query(grammar, files)
        names, forms, matches = self.names, self.forms, self.matches
        for pattern, captured in QueryCursor(query).matches(root):
            role = roles.get(pattern)
            if role is None:
                role = roles[pattern] = next(name for name in captured if name not in _OPERANDS and name[0] != "_")
            if role in _NAMES:
                node = captured[role][0]
                if role not in ("use", "use.bare") or node.id not in names:
                    names[node.id] = node, role
                continue
            match = first_pattern + pattern, role, captured
            matches[role].append(match)
            if role in _FORMS:
                identity = captured[role][0].id
                if identity not in forms or match[0] < forms[identity][0]:
                    forms[identity] = match

    def nodes(self, role: str) -> list[Node]:
        return [captured[role][0] for _, _, captured in self.matches.get(role, ())]

    def offer(self, node: Node, match: Match) -> None:
        if node.id not in self.forms or match[0] < self.forms[node.id][0]:
            self.forms[node.id] = match

    def silence(self, node: Node) -> None:
        """For a node whose names a dialect reads by itself."""
        pending = [node]
        while pending:
            current = pending.pop()
            self.silent.add(current.id)
            pending += current.named_children

    def _flattened(self, path: Node) -> tuple[list[Node], Node | None]:
        """Its names, and the type arguments of the last."""
        names: list[Node] = []
        arguments, pending = None, parts_of(path)[::-1]
        while pending:
            node = pending.pop()
            if node.type in self._path_nodes:
                self.segments[node.id] = []
                pending += parts_of(node)[::-1]
            elif "argument" in node.type:
                arguments = node
            else:
                names.append(node)
                arguments = None
        return names, arguments

    def _split_paths(self) -> None:
        """Makes each name of a path a member of the one before it, however the grammar nests them."""
        for path in sorted(self.nodes("path"), key=lambda node: (node.start_byte, -node.end_byte)):
            if path.id in self.segments:
                continue
            names, arguments = self._flattened(path)
            text = path.text or b""
            self.segments[path.id] = names = names[1:] if text.startswith(b"global::") else names
            for before, name in zip([None, *names], names, strict=False):
                if before or text.startswith((b"\\", b"::", b"global::")):
                    role = "member" if before else "rooted"
                    self.forms[name.id] = match = -1, role, {role: [name], "of": [before or name]}
                    self.matches[role].append(match)
            if names and arguments:
                self.offer(path, (0, "generic", {"of": names[-1:], "arguments": [arguments]}))
            elif names:
                self.offer(path, (0, "same", {"of": names[-1:]}))
