"""Runs Go templates with Helm's functions, and remembers which line and which values gave each piece of the output."""

import re
from collections import ChainMap
from typing import Any, NamedTuple

from codegenie import sdk
from codegenie.delivery.workloads.helm.functions import ALIASES, STRICT, TOLERANT
from codegenie.delivery.workloads.helm.go_values import LONGEST_TEXT, UNKNOWN, is_unknown, leaves, to_text, too_much
from codegenie.delivery.workloads.helm.syntax import (
    Action,
    Body,
    Constant,
    Field,
    Function,
    Pipeline,
    Term,
    Text,
    parse_template,
)
from codegenie.sdk.located import Located

_MOST_STEPS = 1_000_000
_DEEPEST_CALLS = 40
_Variables = ChainMap[str, Any]


class Piece(NamedTuple):
    text: str
    line: int
    values: list[Located] | None  # Those that an action read. None for the template's own text.


class _Jump(Exception):
    """`break` or `continue`."""


class Engine:
    def __init__(self) -> None:
        self.definitions: dict[str, Body] = {}
        self.gaps: set[str] = set()
        """Why the latest rendering is incomplete."""
        self.required: list[tuple[str, int]] = []
        """The values that the latest rendering insisted on and did not get, each with its line."""
        self._read: list[Located] = []
        self._steps = self._depth = self._written = self._line = 0

    def define(self, body: Body) -> None:
        for node in body:
            if isinstance(node, Action) and node.keyword in ("define", "block"):
                self.definitions[str(self._term(node.pipeline.commands[0][0], None, ChainMap()))] = node.body

    def render(self, body: Body, dot: object) -> list[Piece]:
        self.gaps, self.required, self._read, self._written = set(), [], [], 0
        pieces: list[Piece] = []
        try:
            self._run(body, dot, ChainMap({"$": dot}), pieces)
        except RecursionError:
            raise too_much("nests too deep") from None
        except _Jump:
            raise sdk.InputError("Invalid template: `break` or `continue` is outside a loop") from None
        return pieces

    def _step(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise too_much("takes too many steps")

    def _write(self, pieces: list[Piece], piece: Piece) -> None:
        self._written += len(piece.text)
        if self._written > 4 * LONGEST_TEXT:
            raise too_much("writes too much")
        pieces.append(piece)

    def _run(self, body: Body, dot: object, variables: _Variables, pieces: list[Piece]) -> None:
        self._step()
        for node in body:
            if isinstance(node, Text):
                self._write(pieces, Piece(node.text, node.line, None))
                continue
            self._line = self._line if self._depth else node.line
            if node.keyword in ("if", "with", "range"):
                self._block(node, dot, variables.new_child(), pieces)
            elif node.keyword in ("break", "continue"):
                raise _Jump(node.keyword)
            elif node.keyword != "define":
                self._print(node, dot, variables, pieces)

    def _print(self, node: Action, dot: Any, variables: _Variables, pieces: list[Piece]) -> None:
        start = len(self._read)
        if node.keyword:  # `template` or `block`: a name, and then a pipeline.
            (name, *first), *rest = node.pipeline.commands
            value = self._include(
                self._term(name, dot, variables), self._pipeline(Pipeline([first, *rest]), dot, variables)
            )
        else:
            value = self._pipeline(node.pipeline, dot, variables)
        if value is not None and not node.pipeline.variables:
            self._write(pieces, Piece(to_text(value), node.line, [] if self._depth else self._read[start:]))

    def _block(self, node: Action, dot: object, variables: _Variables, pieces: list[Piece]) -> None:
        value = self._pipeline(node.pipeline, dot, variables)
        if is_unknown(value):
            self.gaps.add("a condition is unknown")
        elif not value:
            self._run(node.otherwise, dot, variables, pieces)
        elif node.keyword != "range":
            self._run(node.body, value if node.keyword == "with" else dot, variables, pieces)
        elif isinstance(value, (dict, list, int)):
            items = range(value) if isinstance(value, int) else value
            for entry in [(key, items[key]) for key in sorted(items)] if isinstance(items, dict) else enumerate(items):
                names = node.pipeline.variables
                try:
                    self._run(
                        node.body,
                        entry[1],
                        variables.new_child(dict(zip(names, entry[2 - len(names) :], strict=True))),
                        pieces,
                    )
                except _Jump as jump:
                    if jump.args[0] == "break":
                        return

    def _pipeline(self, pipeline: Pipeline, dot: object, variables: _Variables) -> Any:
        piped: list[Any] = []
        for command in filter(None, pipeline.commands):
            piped = [self._command(command, piped, dot, variables)]
            if command[0] == Function("required") and piped[0] is UNKNOWN:
                self._note_required([*command[2:], *pipeline.commands[0]][0])
        value = next(iter(piped), None)
        for name in pipeline.variables:
            holder = (
                variables
                if pipeline.declares
                else next((scope for scope in variables.maps if name in scope), variables)
            )
            holder[name] = value
        return value

    def _note_required(self, term: Term) -> None:
        if isinstance(term, Field) and "Values" in term.keys:
            self.required.append((".".join(term.keys[term.keys.index("Values") + 1 :]), self._line))

    def _command(self, command: list[Term], piped: list[Any], dot: object, variables: _Variables) -> object:
        self._step()
        first, *rest = command
        if isinstance(first, Function) and first.name in ("and", "or"):
            return self._logical(first.name == "or", [*rest, *map(Constant, piped)], dot, variables)
        arguments = [*(self._term(term, dot, variables) for term in rest), *piped]
        if isinstance(first, Function):
            return self._call(first.name, arguments)
        value = self._term(first, dot, variables)
        return value(*arguments) if callable(value) else value

    def _logical(self, stop_at: bool, terms: list[Term], dot: object, variables: _Variables) -> object:
        value, unsure = None, False
        for term in terms:
            value = self._term(term, dot, variables)
            unsure = unsure or is_unknown(value)
            if not is_unknown(value) and bool(value) == stop_at:
                return UNKNOWN if unsure and isinstance(value, str) else value
        return UNKNOWN if unsure else value

    def _term(self, term: Term, dot: object, variables: _Variables) -> Any:
        if isinstance(term, Constant):
            return term.value
        if isinstance(term, Function):
            return self._call(term.name, [])
        root = term.root
        value = (
            self._pipeline(root, dot, variables)
            if isinstance(root, Pipeline)
            else dot
            if root == "."
            else variables.get(root)
        )
        for key in term.keys:
            value = value.get(key) if isinstance(value, dict) else UNKNOWN if is_unknown(value) else None
        if isinstance(value, Located):
            self._read.append(value)
        return value

    def _nested(self, body: Body, dot: object) -> str:
        if self._depth >= _DEEPEST_CALLS:
            raise too_much("nests too deep")
        pieces: list[Piece] = []
        self._depth += 1
        try:
            self._run(body, dot, ChainMap({"$": dot}), pieces)
        finally:
            self._depth -= 1
        return "".join(piece.text for piece in pieces)

    def _include(self, name: Any, dot: Any = None) -> str:
        if to_text(name) in self.definitions:
            return self._nested(self.definitions[name], dot)
        self.gaps.add("it includes a template that is not in the repository")
        return UNKNOWN

    def _call(self, name: str, arguments: list[Any]) -> object:
        match name, arguments:
            case "include", [template, dot]:
                return self._include(template, dot)
            case "tpl", [str() as text, dot]:
                return self._nested(parse_template(text), dot) if "{{" in text else text
            case "required", [_, value]:
                return UNKNOWN if value is None or value == "" else value
            case "fail", _:
                self.gaps.add("it calls `fail` with these values")
                return None
        name = name[4].lower() + name[5:] if re.match("must[A-Z]", name) else name
        name = ALIASES.get(name, name)
        if name in ("toYaml", "toJson"):
            self._read += [leaf for leaf in leaves(arguments) if isinstance(leaf, Located)]
        if name not in TOLERANT and any(isinstance(argument, str) and UNKNOWN in argument for argument in arguments):
            return UNKNOWN
        try:
            value = (TOLERANT.get(name) or STRICT[name])(*arguments)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, re.error):
            return UNKNOWN
        if isinstance(value, (str, list)) and len(value) > (LONGEST_TEXT if isinstance(value, str) else 100_000):
            raise too_much("makes too large a value")
        return value
