"""Works out the values in a BUILD file and the macros that it loads.

It reads Python's syntax tree of the text, and knows only strings, lists and dicts. It can reach no file and start no
program, and it gives up, with `Undecided`, on whatever another module decides.
"""

import ast
import operator
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from codegenie.ecosystems.bazel.values import Partial, Selection, Undecided, attribute, bounded, interpolate

Scope = MutableMapping[str, Any]

_MOST_STEPS = 1_000_000  # For one file.
_MOST_DEPTH = 30
_BINARY: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.BitOr: operator.or_,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: lambda left, right: interpolate(left, right) if isinstance(left, str) else left % right,
    ast.Mult: lambda left, right: left * right if max(int(left), int(right)) < 2**32 else Partial(),
}
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_MISTAKES = (ArithmeticError, AttributeError, LookupError, RecursionError, RuntimeError, TypeError, ValueError)


@dataclass(eq=False)
class Function:
    node: ast.FunctionDef | ast.Lambda
    scope: Scope


class Host(Protocol):
    """What only the package that is being read can answer."""

    def call(self, callee: object, positional: list[Any], named: dict[str, Any], attempt: Callable[[], Any]) -> Any:
        """Every call comes here. `attempt` works it out in the usual way."""

    def unknown_name(self, name: str) -> Any: ...


class _Jump(Exception):
    def __init__(self, statement: ast.stmt, value: object = None) -> None:
        self.statement, self.value = statement, value


def _is_open(value: object) -> bool:
    return isinstance(value, Partial) and not isinstance(value, Selection)


class Evaluator:
    def __init__(self, host: Host) -> None:
        self._host, self._steps, self._depth = host, 0, 0

    def run(self, statement: ast.stmt, scope: Scope) -> None:
        try:
            self._execute([statement], scope)
        except (*_MISTAKES, _Jump):
            raise Undecided from None

    def _execute(self, statements: Sequence[ast.stmt], scope: Scope) -> None:
        for statement in statements:
            match statement:
                case ast.Expr(value):
                    self._value(value, scope)
                case ast.Assign([target], value):
                    self._assign(target, self._value(value, scope), scope)
                case ast.AugAssign(target, op, value):
                    left, right = self._value(target, scope), self._value(value, scope)
                    if isinstance(left, list) and isinstance(right, list):
                        left.extend(bounded(left + right)[len(left) :])
                    else:
                        self._assign(target, self._binary(op, left, right), scope)
                case ast.FunctionDef(name):
                    scope[name] = Function(statement, scope)
                case ast.If(test, body, orelse):
                    self._execute(body if self._value(test, scope) else orelse, scope)
                case ast.For():
                    self._loop(statement, scope)
                case ast.Return(value):
                    raise _Jump(statement, self._value(value, scope) if value else None)
                case ast.Break() | ast.Continue():
                    raise _Jump(statement)
                case ast.Pass():
                    pass
                case _:
                    raise Undecided

    def _loop(self, loop: ast.For, scope: Scope) -> None:
        for item in list(self._value(loop.iter, scope)):
            self._assign(loop.target, item, scope)
            try:
                self._execute(loop.body, scope)
            except _Jump as jump:
                if isinstance(jump.statement, ast.Return):
                    raise
                if isinstance(jump.statement, ast.Break):
                    return

    def _assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        self._count()
        match target:
            case ast.Name(name):
                scope[name] = value
            case ast.Tuple(parts) | ast.List(parts):
                for part, item in zip(parts, [value] * len(parts) if _is_open(value) else value, strict=True):
                    self._assign(part, item, scope)
            case ast.Subscript(container, key):
                self._value(container, scope)[self._value(key, scope)] = value
            case _:
                raise Undecided

    def _count(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise Undecided

    def _binary(self, op: ast.operator, left: object, right: object) -> Any:
        if isinstance(left, Partial) or isinstance(right, Partial):
            if isinstance(left, str) or isinstance(right, str):
                raise Undecided  # It may be a label, and which is not known.
            return (Partial if _is_open(left) or _is_open(right) else Selection)([left, right])
        if isinstance(op, ast.Mult) and not (isinstance(left, int) and isinstance(right, int)):
            raise Undecided
        return bounded(_BINARY[type(op)](left, right))

    def _bindings(self, clauses: Sequence[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        if not clauses:
            yield scope
            return
        inner = ChainMap({}, scope)
        for item in list(self._value(clauses[0].iter, scope)):
            self._assign(clauses[0].target, item, inner)
            if all(self._value(condition, inner) for condition in clauses[0].ifs):
                yield from self._bindings(clauses[1:], inner)

    def _values(self, nodes: Iterable[ast.expr], scope: Scope) -> list[Any]:
        values: list[Any] = []
        for node in nodes:
            values += self._value(node.value, scope) if isinstance(node, ast.Starred) else [self._value(node, scope)]
        return values

    def _value(self, node: ast.expr, scope: Scope) -> Any:
        self._count()
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return scope[name] if name in scope else self._host.unknown_name(name)
            case ast.List(items):
                return self._values(items, scope)
            case ast.Tuple(items):
                return tuple(self._values(items, scope))
            case ast.Dict(keys, values):
                return dict(zip(self._values(filter(None, keys), scope), self._values(values, scope), strict=True))
            case ast.BinOp(left, op, right):
                return self._binary(op, self._value(left, scope), self._value(right, scope))
            case ast.BoolOp(op, [*firsts, last]):
                for operand in firsts:
                    if bool(decided := self._value(operand, scope)) == isinstance(op, ast.Or):
                        return decided
                return self._value(last, scope)
            case ast.UnaryOp(ast.Not(), operand):
                return not self._value(operand, scope)
            case ast.UnaryOp(ast.USub(), operand):
                return -self._value(operand, scope)
            case ast.Compare(left, [comparison], [right]):
                operands = self._values([left, right], scope)
                return Partial() if any(map(_is_open, operands)) else _COMPARISONS[type(comparison)](*operands)
            case ast.IfExp(test, body, orelse):
                if _is_open(condition := self._value(test, scope)):
                    return Partial(self._values([body, orelse], scope))
                return self._value(body if condition else orelse, scope)
            case ast.ListComp(element, clauses):
                return bounded([self._value(element, inner) for inner in self._bindings(clauses, scope)])
            case ast.DictComp(key, value, clauses):
                return {self._value(key, inner): self._value(value, inner) for inner in self._bindings(clauses, scope)}
            case ast.Subscript(container, key):
                whole = self._value(container, scope)
                return whole if _is_open(whole) else whole[self._value(key, scope)]
            case ast.Slice(lower, upper, step):
                return slice(*(self._value(bound, scope) if bound else None for bound in (lower, upper, step)))
            case ast.Attribute(value, name):
                return attribute(self._value(value, scope), name)
            case ast.Lambda():
                return Function(node, scope)
            case ast.Call():
                return self._call(node, scope)
        raise Undecided

    def _call(self, node: ast.Call, scope: Scope) -> Any:
        callee, positional = self._value(node.func, scope), self._values(node.args, scope)
        named: dict[str, Any] = {}
        for keyword in node.keywords:
            value = self._value(keyword.value, scope)
            named |= {keyword.arg: value} if keyword.arg else value

        def attempt() -> Any:
            try:
                if isinstance(callee, Function):
                    return self._apply(callee, positional, dict(named))
                return bounded(callee(*positional, **named))
            except _MISTAKES:
                raise Undecided from None

        return self._host.call(callee, positional, named, attempt)

    def _apply(self, function: Function, positional: list[Any], named: dict[str, Any]) -> Any:
        signature, scope = function.node.args, ChainMap({}, function.scope)
        names = [parameter.arg for parameter in signature.args]
        defaults = dict(zip(reversed(names), reversed(signature.defaults), strict=False))
        defaults |= {
            p.arg: default for p, default in zip(signature.kwonlyargs, signature.kw_defaults, strict=True) if default
        }
        given = dict(zip(names, positional, strict=False))
        for name in [*names, *(parameter.arg for parameter in signature.kwonlyargs)]:
            if name not in given:
                given[name] = named.pop(name) if name in named else self._value(defaults[name], function.scope)
        if signature.vararg:
            given[signature.vararg.arg] = tuple(positional[len(names) :])
        if signature.kwarg:
            given[signature.kwarg.arg] = named
        scope.update(given)
        if self._depth >= _MOST_DEPTH:
            raise Undecided
        self._depth += 1
        try:
            if isinstance(function.node, ast.Lambda):
                return self._value(function.node.body, scope)
            self._execute(function.node.body, scope)
        except _Jump as jump:
            return jump.value
        finally:
            self._depth -= 1
        return None
