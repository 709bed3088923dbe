"""Works out what a JavaScript config file exports, as far as it is written out. Nothing is run."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from codegenie import sdk
from codegenie.syntax import trees

if TYPE_CHECKING:
    from tree_sitter import Node

OTHER_BRANCH = "<other branch>"  # The key for the line of a branch that returns other test settings.
UNKNOWN_SPREAD = "..."  # The key for settings that are spread in from what was not read.

_WRAPPERS = (
    "parenthesized_expression",
    "as_expression",
    "satisfies_expression",
    "await_expression",
    "non_null_expression",
)
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")
_HERE = ("__dirname", "import.meta.dirname", "process.cwd()")
_RETURNS_TESTS = re.compile(r"\breturn\b.{0,2000}?\btest\w*\s*:", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t"}
_MOST_STEPS = 20_000
_MOST_ITEMS = 2_000


@dataclass(frozen=True)
class Regex:
    source: str


@dataclass(frozen=True)
class Computed:
    """A value that only running the file would give."""

    code: str
    line: int


def _parts(node: "Node | None") -> list["Node"]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def merged(base: object, over: object) -> Any:
    """As Vite's `mergeConfig` does it."""
    if isinstance(base, dict) and isinstance(over, dict):
        return base | {key: merged(base.get(key), value) for key, value in over.items()}
    return [*base, *over][:_MOST_ITEMS] if isinstance(base, list) and isinstance(over, list) else over


class _Module:
    def __init__(self, text: str, imported: Callable[[str], Any]) -> None:
        self._root = trees.parse("typescript", text.encode(errors="replace"))
        self._imported = imported
        self._bindings: dict[str, Node] = {}
        self._open: set[str] = set()
        self._steps = 0
        self._bind(self._root)

    def _bind(self, block: "Node") -> None:
        for statement in _parts(block):
            declaration = statement.child_by_field_name("declaration") or statement
            if declaration.type == "import_statement":
                names = [name for clause in _parts(declaration) for name in _parts(clause) if name.type == "identifier"]
                self._bindings |= {trees.text_of(name): declaration for name in names}
            for declared in [declaration, *_parts(declaration)]:
                if declared.type in ("variable_declarator", "function_declaration"):
                    self._bindings[trees.text_of(declared.child_by_field_name("name"))] = (
                        declared.child_by_field_name("value") or declared
                    )

    def exported(self) -> Any:
        for statement in reversed(_parts(self._root)):
            if statement.type == "export_statement" and any(
                child.type in ("default", "=") for child in statement.children
            ):
                return self._value(_parts(statement)[-1])
            for assignment in _parts(statement) if statement.type == "expression_statement" else ():
                if trees.text_of(assignment.child_by_field_name("left")) in ("module.exports", "exports.default"):
                    return self._value(_parts(assignment)[-1])
        return Computed("", 1)

    def _string(self, node: "Node") -> str | None:
        pieces = []
        for part in _parts(node):
            piece = (
                self._value(_parts(part)[0])
                if part.type == "template_substitution" and _parts(part)
                else trees.text_of(part)
            )
            if not isinstance(piece, str) or len(piece) > _MOST_ITEMS:
                return None
            pieces.append(_ESCAPES.get(piece[1:], piece[1:]) if part.type == "escape_sequence" else piece)
        return "".join(pieces)

    def _items(self, node: "Node") -> Iterator[object]:
        for part in _parts(node):
            value = self._value(part)
            yield from value[:_MOST_ITEMS] if part.type == "spread_element" and isinstance(value, list) else [value]

    def _object(self, node: "Node") -> dict[str, object]:
        entries: dict[str, Any] = {}
        for part in _parts(node):
            if part.type == "pair":
                entries[trees.text_of(part.child_by_field_name("key")).strip("\"'")] = self._value(_parts(part)[-1])
            elif part.type == "shorthand_property_identifier":
                entries[trees.text_of(part)] = self._value(part)
            elif part.type == "spread_element":
                spread = self._value(part)
                entries |= spread if isinstance(spread, dict) else {UNKNOWN_SPREAD: spread}
        return entries

    def _named(self, name: str) -> Any:
        if name not in self._bindings or name in self._open:
            return None
        self._open.add(name)
        value = self._value(self._bindings[name])
        self._open.remove(name)
        return value

    def _returned(self, function: "Node") -> object:
        body = _parts(function)[-1]
        if body.type != "statement_block":
            return self._value(body)
        self._bind(body)
        returns = [
            value for statement in _parts(body) if statement.type == "return_statement" for value in _parts(statement)
        ]
        value = self._value(returns[0]) if returns else None
        branch = next(
            (
                part
                for part in _parts(body)
                if part.type == "if_statement" and _RETURNS_TESTS.search(trees.text_of(part))
            ),
            None,
        )
        return value | {OTHER_BRANCH: branch.start_point[0] + 1} if branch and isinstance(value, dict) else value

    def _call(self, node: "Node") -> Any:
        name = trees.text_of(node.child_by_field_name("function"))
        arguments = [self._value(argument) for argument in _parts(node.child_by_field_name("arguments"))]
        if arguments and all(isinstance(argument, str) for argument in arguments):
            if name == "require":
                return self._imported(arguments[0])
            return "/".join(arguments) if name.rpartition(".")[2] in ("join", "resolve") else None
        # `defineConfig`, `mergeConfig` and their like hand on what they are given. A function written here adds its own.
        result = None
        for argument in [*arguments, self._named(name)]:
            result = merged(result, argument) if isinstance(argument, (dict, list)) else result
        return result

    def _known(self, node: "Node") -> object:
        match node.type:
            case "string" | "template_string":
                return self._string(node)
            case "true" | "false":
                return node.type == "true"
            case "regex":
                return Regex(
                    ("(?i)" if "i" in trees.text_of(node.child_by_field_name("flags")) else "")
                    + trees.text_of(_parts(node)[0])
                )
            case "array":
                return list(self._items(node))[:_MOST_ITEMS]
            case "object":
                return self._object(node)
            case "identifier" | "member_expression" | "call_expression" if trees.text_of(node) in _HERE:
                return "."
            case "identifier" | "shorthand_property_identifier":
                return self._named(trees.text_of(node))
            case "member_expression":
                owner = self._value(_parts(node)[0])
                return owner.get(trees.text_of(_parts(node)[-1])) if isinstance(owner, dict) else None
            case "call_expression":
                return self._call(node)
            case "import_statement":
                return self._imported(trees.text_of(node.child_by_field_name("source"))[1:-1])
            case kind if kind in _FUNCTIONS:
                return self._returned(node)
            case kind if kind in (*_WRAPPERS, "spread_element"):
                return self._value(_parts(node)[0])
        return None

    def _value(self, node: "Node") -> Any:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise sdk.InputError("The settings are too involved to be worked out", code="limit_exceeded")
        value = self._known(node)
        return Computed(trees.text_of(node)[:100], node.start_point[0] + 1) if value is None else value


def exported_value(text: str, imported: Callable[[str], Any]) -> Any:
    """Plain data, with `Regex` and `Computed` in it. `imported` gives what another module exports, or None."""
    try:
        return _Module(text, imported).exported()
    except RecursionError:
        raise sdk.InputError("The settings are nested too deeply", code="limit_exceeded") from None
