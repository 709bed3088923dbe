"""Reads Python syntax, as setup.py and Starlark files have it, without running any of it."""

import ast
import warnings
from collections import Counter

from codegenie import sdk

_MOST_STEPS = 10_000  # Names that each repeat the one before would otherwise take exponential time.


def parse(text: str, language: str) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # An odd escape would be reported on stderr.
            return ast.parse(text)
    except SyntaxError as error:
        raise sdk.InputError(f"Invalid {language} syntax", error.lineno) from None
    except (ValueError, RecursionError, MemoryError):
        raise sdk.InputError(f"The {language} is damaged, or nests too deeply") from None


def callee(call: ast.Call) -> str:
    """The last part of the function's name."""
    return call.func.attr if isinstance(call.func, ast.Attribute) else getattr(call.func, "id", "")


def keywords(call: ast.Call) -> dict[str, ast.expr]:
    return {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}


def _changed_name(node: ast.AST) -> str | None:
    match node:
        case (
            ast.Name(id=name, ctx=ast.Store())
            | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
            | ast.Attribute(value=ast.Name(id=name), attr="append" | "extend" | "insert" | "remove" | "update")
        ):
            return name
    return None


class Literals:
    """Evaluates literals, and the names that a file assigns at its top level."""

    def __init__(self, module: ast.Module) -> None:
        self._module = module
        self._changes: Counter[str | None] | None = None
        self._values: dict[str, ast.expr] = {}
        for statement in module.body:
            match statement:
                case ast.Assign([ast.Name(id=name)], value) | ast.AnnAssign(ast.Name(id=name), _, ast.expr() as value):
                    self._values[name] = value

    def is_changed_later(self, node: ast.expr) -> bool:
        if not isinstance(node, ast.Name):
            return False
        if self._changes is None:
            self._changes = Counter(map(_changed_name, ast.walk(self._module)))
        return self._changes[node.id] > 1

    def follow(self, node: ast.expr) -> ast.expr:
        for _ in range(len(self._values)):
            if not (isinstance(node, ast.Name) and node.id in self._values):
                break
            node = self._values[node.id]
        return node

    def text(self, node: ast.expr | None) -> str | None:
        value = self.follow(node) if node and not self.is_changed_later(node) else None
        return value.value if isinstance(value, ast.Constant) and isinstance(value.value, str) else None

    def items(self, node: ast.expr) -> tuple[list[tuple[str, int]], list[ast.expr]]:
        """The strings in a list or a sum of lists, with their lines; and the parts that are computed."""
        strings: list[tuple[str, int]] = []
        computed: list[ast.expr] = []
        pending = [node]
        for _ in range(_MOST_STEPS):
            if not pending:
                break
            if self.is_changed_later(part := pending.pop()):
                computed.append(part)
            match self.follow(part):
                case ast.Constant(value=str(text), lineno=line):
                    strings.append((text, line))
                case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
                    pending += reversed(parts)
                case ast.BinOp(left, ast.Add(), right) if self.text(left) is None and self.text(right) is None:
                    pending += [right, left]
                case ast.Starred(value):
                    pending.append(value)
                case other:
                    computed.append(other)
        return strings, computed + pending[:1]
