"""Reads a shell script's syntax tree. A probe that imports this names the wheels tree_sitter and tree_sitter_bash."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from codegenie.syntax import trees
from codegenie.syntax.programs import is_builtin, is_computed, is_shell, shell_call, unwrap

_DEEPEST_NESTING = 4


class Invocation(NamedTuple):
    arguments: list[str]  # Unquoted. Variables stay as written.
    line: int
    writes_to: list[str]


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _word(node: Node) -> str:
    text = text_of(node)
    match node.type:
        case "command_name" | "concatenation":
            return "".join(map(_word, node.children))
        case "string":
            return re.sub(r'\\(["\\])', r"\1", text[1:-1])
        case "raw_string":
            return text[1:-1]
        case "word":
            return re.sub(r"\\(.)", r"\1", text)
    return text


def _invocation(command: Node, statement: Node | None) -> Invocation:
    words = [*command.children_by_field_name("name"), *command.children_by_field_name("argument")]
    writes_to: list[str] = []
    for redirect in statement.children_by_field_name("redirect") if statement else []:
        targets = redirect.children_by_field_name("destination")
        words += targets[1:]  # The grammar takes the arguments after a redirection as more targets.
        if any(child.type in (">", ">>") for child in redirect.children):
            writes_to += map(_word, targets[:1])
    return Invocation([_word(word) for word in words], command.start_point[0] + 1, writes_to)


def _inner_script(command: list[str]) -> str | None:
    if command[0] == "eval":
        return " ".join(command[1:])
    return shell_call(command).text if is_shell(command[0]) else None


class Script:
    def __init__(self, text: str) -> None:
        self.root = trees.parse("bash", text.encode(errors="replace") + b"\n")

    def nodes(self) -> Iterator[Node]:
        """In the order in which they start."""
        waiting = [self.root]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)

    def invocations(self, with_substitutions: bool = True) -> list[Invocation]:
        # The grammar hangs a redirection on the whole list or pipeline before it, but it is the last command's.
        redirected = {node.children[0].end_byte: node for node in self.nodes() if node.type == "redirected_statement"}
        found, skip_until = [], 0
        for node in self.nodes():
            if node.type == "command_substitution" and not with_substitutions:
                skip_until = max(skip_until, node.end_byte)
            elif node.type == "command" and node.start_byte >= skip_until:
                found.append(_invocation(node, redirected.get(node.end_byte)))
        return [each for each in found if each.arguments and each.arguments[0]]

    def programs(self, depth: int = 0) -> dict[str, int]:
        """Each program that it names, with its first line. Builtins, functions and computed names are left out."""
        functions = {
            text_of(node.child_by_field_name("name")) for node in self.nodes() if node.type == "function_definition"
        }
        found: dict[str, int] = {}
        for invocation in self.invocations():
            for command in unwrap(invocation.arguments):
                names = [command[0]]
                if depth < _DEEPEST_NESTING and (text := _inner_script(command)):
                    names += Script(text).programs(depth + 1)
                for name in names:
                    if not (is_builtin(name) or is_computed(name) or name in functions):
                        found.setdefault(name, invocation.line)
        return found
