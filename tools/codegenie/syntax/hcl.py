"""Reads HCL into blocks, and evaluates as much of an expression as its files decide."""

import re
import textwrap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from codegenie import sdk
from codegenie.sdk.located import Located, Unknown
from codegenie.syntax import trees
from codegenie.syntax.hcl_functions import FUNCTIONS, OPERATORS, Encoded, is_known, to_text

if TYPE_CHECKING:
    from tree_sitter import Node

_DEEPEST = 64
_MOST_STEPS = 500_000
_LONGEST_VALUE = 1_000_000
_REFERENCE = re.compile(r'[\w.\[\]"*-]{1,200}')
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)|([$%])\2\{")


@dataclass
class Block:
    kind: str
    labels: list[str]
    path: str
    line: int
    attributes: dict[str, "Node"] = field(default_factory=dict)
    blocks: list["Block"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.labels[-1] if self.labels else ""

    def of_kind(self, kind: str) -> list["Block"]:
        return [block for block in self.blocks if block.kind == kind]


def _line(node: "Node") -> int:
    return node.start_point[0] + 1


def _parts(node: "Node") -> list["Node"]:
    return [
        child
        for child in node.named_children
        if child.type != "comment" and not child.type.endswith(("_start", "_end"))
    ]


def _fill(block: Block, node: "Node", depth: int) -> Block:
    if depth > _DEEPEST:
        raise sdk.InputError(f"The file nests more than {_DEEPEST} levels deep", block.line, "limit_exceeded")
    for item in (item for body in node.named_children if body.type == "body" for item in _parts(body)):
        name, *rest = _parts(item)
        if item.type == "attribute":
            block.attributes[trees.text_of(name)] = rest[0]
        else:
            labels = [trees.text_of(label).strip('"') for label in rest if label.type != "body"]
            block.blocks.append(_fill(Block(trees.text_of(name), labels, block.path, _line(item)), item, depth + 1))
    return block


def parse_hcl(text: str, path: str) -> Block:
    node = root = trees.parse("hcl", text.encode(errors="replace") + b"\n")
    if root.has_error:
        while not node.is_error and (faulty := [child for child in node.children if child.has_error]):
            node = faulty[0]
        raise sdk.InputError("Invalid HCL", _line(node))
    return _fill(Block("", [], path, 1), root, 0)


def read_hcl(file: sdk.SourceFile) -> Block:
    return file.parse(lambda text: parse_hcl(text, file.path))


def _unescaped(found: re.Match[str], quoted: bool) -> str:
    if found[2] or not quoted:
        return found[0][1:] if found[2] else found[0]
    return (
        chr(int(found[1][1:], 16)) if len(found[1]) > 1 else {"n": "\n", "t": "\t", "r": "\r"}.get(found[1], found[1])
    )


class Evaluator:
    """`names` are the roots of references, such as `var`. A value in them may be a function, called on first use."""

    def __init__(self, names: Mapping[str, Any], functions: Mapping[str, Callable[..., Any]] | None = None) -> None:
        self._names, self._functions = dict(names), {**FUNCTIONS, **(functions or {})}
        self._path, self._steps, self._depth = "", 0, 0

    def attribute(self, block: Block, name: str, names: Mapping[str, Any] | None = None) -> Any:
        outer, self._path = (self._path, self._names), block.path
        self._names = {**self._names, **(names or {})}
        try:
            return self._value(block.attributes[name]) if name in block.attributes else None
        finally:
            self._path, self._names = outer

    def body(self, block: Block, names: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Its attributes, and under each kind a list of its nested blocks, with `dynamic` ones expanded."""
        body: dict[str, Any] = {
            Located(name, block.path, _line(node)): self.attribute(block, name, names)
            for name, node in block.attributes.items()
        }
        for inner in block.blocks:
            kind = Located(inner.name if inner.kind == "dynamic" else inner.kind, block.path, inner.line)
            bodies = self._dynamic(inner, names) if inner.kind == "dynamic" else [self.body(inner, names)]
            if isinstance(body.setdefault(kind, []), list):
                body[kind] = [*body[kind], *bodies]
        return body

    def _dynamic(self, block: Block, names: Mapping[str, Any] | None) -> Iterator[dict[str, object]]:
        iterator = trees.text_of(block.attributes["iterator"]) if "iterator" in block.attributes else block.name
        for key, value in _entries(self.attribute(block, "for_each", names)):
            for content in block.of_kind("content"):
                yield self.body(content, {**(names or {}), iterator: {"key": key, "value": value}})

    def _value(self, node: "Node") -> Any:
        return self._chain([node])

    def _chain(self, nodes: list["Node"]) -> Any:
        """A term, and the attributes and indexes that follow it."""
        self._steps, self._depth = self._steps + 1, self._depth + 1
        try:
            if self._steps > _MOST_STEPS:
                raise sdk.InputError(
                    "Its expressions take too many steps to evaluate", _line(nodes[0]), "limit_exceeded"
                )
            if self._depth > 2 * _DEEPEST:
                raise LookupError
            value = self._term(nodes[0])
            for step in nodes[1:]:
                value = self._step(value, step)
            if isinstance(value, (str, list)) and len(value) > _LONGEST_VALUE:
                raise LookupError
            return Located(value, self._path, _line(nodes[0])) if type(value) is str else value
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
            written = "".join(map(trees.text_of, nodes))
            return Unknown(f"${{{written if _REFERENCE.fullmatch(written) else '…'}}}", self._path, _line(nodes[0]))
        finally:
            self._depth -= 1

    def _step(self, value: Any, step: "Node") -> Any:
        if isinstance(value, str) or step.type not in ("get_attr", "index"):
            raise LookupError
        inner = _parts(step)[0]
        key = (
            trees.text_of(inner)
            if step.type == "get_attr"
            else self._value(_parts(inner)[0])
            if _parts(inner)
            else trees.text_of(inner)[1:]
        )
        found = value[int(key) if isinstance(value, list) else key]
        return found() if callable(found) else found

    def _term(self, node: "Node") -> Any:
        parts = _parts(node)
        match node.type:
            case "expression" | "literal_value" | "collection_value" | "template_expr" | "operation" | "for_expr":
                return self._chain(parts)
            case "numeric_lit":
                return int(trees.text_of(node)) if trees.text_of(node).isdigit() else float(trees.text_of(node))
            case "bool_lit" | "null_lit":
                return {"true": True, "false": False}.get(trees.text_of(node))
            case "string_lit" | "quoted_template" | "heredoc_template":
                return self._template(node)
            case "variable_expr":
                found = self._names[trees.text_of(node)]
                return found() if callable(found) else found
            case "tuple":
                return [self._value(part) for part in parts]
            case "object":
                return {self._key(_parts(part)[0]): self._value(_parts(part)[1]) for part in parts}
            case "conditional":
                return self._value(parts[{True: 1, False: 2}[self._value(parts[0])]])
            case "function_call":
                arguments = [self._value(part) for listed in parts[1:] for part in _parts(listed)]
                return self._functions[trees.text_of(parts[0])](*arguments)
            case "unary_operation" | "binary_operation":
                return self._operation(node)
            case "for_tuple_expr" | "for_object_expr":
                return self._for(parts, node.type == "for_object_expr")
        raise LookupError

    def _key(self, node: "Node") -> Located:
        bare = re.fullmatch(r"[\w-]+", trees.text_of(node))
        return Located(bare[0] if bare else to_text(self._value(node)), self._path, _line(node))

    def _operation(self, node: "Node") -> Any:
        sign = next(child for child in node.children if not child.is_named and child.type in OPERATORS)
        sides = [
            [part for part in _parts(node) if (part.start_byte < sign.start_byte) == before] for before in (True, False)
        ]
        operands = [self._chain(side) for side in sides if side]
        if not is_known(operands) or (
            sign.type not in ("==", "!=") and any(isinstance(operand, (str, list)) for operand in operands)
        ):
            raise LookupError
        return OPERATORS[sign.type](*operands)

    def _for(self, parts: list["Node"], is_object: bool) -> Any:
        *variables, source = _parts(parts[0])
        collection, outer, rows = self._value(source), self._names, []
        if not isinstance(collection, (dict, list)):
            raise LookupError
        try:
            for entry in _entries(collection):
                self._names = {
                    **outer,
                    **dict(zip(map(trees.text_of, variables), entry[-len(variables) :], strict=True)),
                }
                if parts[-1].type != "for_cond" or {True: True, False: False}[self._value(_parts(parts[-1])[0])]:
                    rows.append([self._value(part) for part in parts[1 : 2 + is_object]])
        finally:
            self._names = outer
        return {row[0]: row[1] for row in rows} if is_object else [row[0] for row in rows]

    def _template(self, node: "Node") -> Any:
        data, quoted = node.text or b"", node.type != "heredoc_template"
        inserts = [part for part in _parts(node) if part.type in ("template_interpolation", "template_directive")]
        if any(part.type == "template_directive" for part in inserts):
            raise LookupError
        position, end = (1, len(data) - 1) if quoted else (data.index(b"\n") + 1, data.rindex(b"\n") + 1)
        pieces: list[Any] = []
        for insert in [*inserts, None]:
            literal = data[position : insert.start_byte - node.start_byte if insert else end].decode()
            pieces += [_ESCAPE.sub(lambda found: _unescaped(found, quoted), literal)] if literal else []
            if insert:
                pieces.append(self._value(_parts(insert)[0]))
                position = insert.end_byte - node.start_byte
        if quoted and len(pieces) == 1:
            return pieces[0]
        text = "".join(piece.text if isinstance(piece, Encoded) else to_text(piece) for piece in pieces)
        return Located(
            textwrap.dedent(text) if data.startswith(b"<<-") else text, self._path, _line(node) + (not quoted)
        )


def _entries(collection: object) -> list[tuple[Any, Any]]:
    if isinstance(collection, dict):
        return [(key, collection[key]) for key in sorted(collection)]
    return list(enumerate(collection)) if isinstance(collection, list) else []
