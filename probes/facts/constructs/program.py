"""The calls in a TypeScript, JavaScript or Python file, and those of their arguments that are literal."""

import re
from typing import TYPE_CHECKING, Any

from codegenie import sdk
from codegenie.sdk.located import Located
from codegenie.sdk.redaction import is_secret_name
from codegenie.syntax import trees

if TYPE_CHECKING:
    from tree_sitter import Node

_CALLS = {"call", "call_expression", "new_expression"}
_ASSIGNMENTS = {
    "variable_declarator",
    "assignment",
    "assignment_expression",
    "augmented_assignment",
    "augmented_assignment_expression",
}
_PASSES_ON = re.compile(r"JSON\.stringify|json\.dumps|pulumi\.(?:jsonStringify|Output\.json_dumps|interpolate|output)")
_IMAGE_SOURCE = re.compile(r"\.from_?(?:(registry)|(?:image_?)?asset)$", re.IGNORECASE)
_NAME = re.compile(r"[\w.]{1,100}")
_DEEPEST = 40
_MOST_STEPS = 200_000


def _field(node: "Node", *names: str) -> "Node | None":
    return next(filter(None, map(node.child_by_field_name, names)), None)


def _parts(node: "Node | None") -> list["Node"]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


class Program:
    def __init__(self, text: str, path: str) -> None:
        self._path, self._steps = path, 0
        self._imports: dict[str, str] = {}
        self._constants: dict[str, Node | None] = {}  # None for a name that is assigned more than once.
        self.calls: list[Node] = []
        pending = [trees.parse("python" if path.endswith(".py") else "typescript", text.encode(errors="replace"))]
        while pending:
            node = pending.pop()
            pending += reversed(node.named_children)
            if node.type in _CALLS:
                self.calls.append(node)
            elif node.type in _ASSIGNMENTS:
                self._assign(trees.text_of(_field(node, "name", "left")), _field(node, "value", "right"))
            elif node.type in ("import_statement", "import_from_statement"):
                self._import(node)

    def _assign(self, name: str, value: "Node | None") -> None:
        self._constants[name] = None if name in self._constants else value
        if required := re.fullmatch(r"""require\(["'](.+)["']\)""", trees.text_of(value)[:200]):
            for word in re.findall(r"\w+", name):
                self._imports[word] = required[1] + (f".{word}" if name.startswith("{") else "")

    def _import(self, node: "Node") -> None:
        module = trees.text_of(_field(node, "source", "module_name")).strip("\"'")
        pending = [part for part in _parts(node) if part != _field(node, "source", "module_name")]
        while pending:
            part = pending.pop()
            if part.type == "identifier":
                self._imports[trees.text_of(part)] = module
            elif part.type in ("import_specifier", "aliased_import", "dotted_name"):
                name = trees.text_of(_field(part, "name") or part)
                self._imports[trees.text_of(_field(part, "alias")) or name] = f"{module}.{name}".lstrip(".")
            else:
                pending += _parts(part)

    def callee(self, call: "Node") -> str:
        return trees.text_of(_field(call, "constructor", "function"))[-200:]

    def qualified(self, name: str) -> str:
        """With the module in place of the imported name."""
        first, dot, rest = name.partition(".")
        return self._imports.get(first, first) + dot + rest

    def assigned_to(self, call: "Node") -> str | None:
        parent = call.parent
        return trees.text_of(_field(parent, "name", "left"))[:100] if parent and parent.type in _ASSIGNMENTS else None

    def arguments(self, call: "Node", depth: int = 0) -> tuple[list[Any], dict[str, Any]]:
        listed = _field(call, "arguments")
        parts = [listed] if listed and listed.type == "template_string" else _parts(listed)
        positional = [self._value(part, depth) for part in parts if part.type != "keyword_argument"]
        return positional, self._mapping([part for part in parts if part.type == "keyword_argument"], depth)

    def _text(self, text: str, node: "Node") -> Located:
        return Located(text, self._path, node.start_point[0] + 1)

    def _mapping(self, parts: list["Node"], depth: int) -> dict[str, object]:
        mapping: dict[str, Any] = {}
        for part in parts:
            if part.type in ("spread_element", "dictionary_splat"):
                spread = self._value(_parts(part)[0], depth)
                mapping |= spread if isinstance(spread, dict) else {}
            else:
                key = trees.text_of(_field(part, "key", "name") or part).strip("\"'")[:200]
                mapping[self._text(key, part)] = self._value(_field(part, "value") or part, depth)
        return mapping

    def _string(self, node: "Node", depth: int) -> Located:
        pieces = [
            sdk.Node(self._value(_parts(part)[0], depth)).text or "${…}"
            if part.type in ("interpolation", "template_substitution")
            else trees.text_of(part)
            for part in _parts(node)
            if part.type not in ("string_start", "string_end")
        ]
        return self._text("".join(pieces)[:10_000], node)

    def _call(self, node: "Node", depth: int) -> object:
        callee = self.callee(node)
        positional, named = self.arguments(node, depth)
        first = next(iter(positional), None)
        if _PASSES_ON.fullmatch(callee):
            return first
        if source := _IMAGE_SOURCE.search(callee):
            options = named or next((argument for argument in positional[1:] if isinstance(argument, dict)), {})
            return first if source[1] else {"asset": first or options.get("directory"), "file": options.get("file")}
        if callee in ("path.join", "path.resolve", "os.path.join", "join") and all(
            isinstance(argument, str) for argument in positional
        ):
            return self._text("/".join(positional), node)
        # Python spells a mapping of properties as a class.
        return (
            named
            if (named and not positional and callee.rpartition(".")[2][:1].isupper()) or callee == "dict"
            else None
        )

    def _value(self, node: "Node", depth: int) -> object:
        written, value = trees.text_of(node) if node.child_count < 5 else "", None
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise sdk.InputError("Its arguments take too many steps to evaluate", code="limit_exceeded")
        match node.type if depth < _DEEPEST else "":
            case "string" | "template_string":
                return self._string(node, depth + 1)
            case "number" | "integer" if written.isdigit() and len(written) < 20:
                return int(written)
            case "true" | "false":
                return node.type == "true"
            case "object" | "dictionary":
                return self._mapping(_parts(node), depth + 1)
            case "array" | "list" | "tuple":
                return [self._value(part, depth + 1) for part in _parts(node)]
            case "parenthesized_expression" | "as_expression" | "satisfies_expression" | "non_null_expression":
                return self._value(_parts(node)[0], depth + 1)
            case "identifier" | "shorthand_property_identifier" if not is_secret_name(written):
                constant = self._constants.get(written)
                value = self._value(constant, depth + 1) if constant else None
            case "call" | "call_expression":
                value = self._call(node, depth + 1)
        if value is None or value == "${…}":
            return self._text(f"${{{written if _NAME.fullmatch(written) else '…'}}}", node)
        return value
