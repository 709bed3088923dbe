"""Reads a shell script's syntax tree. A probe that imports this names the wheels tree_sitter and tree_sitter_bash."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from codegenie.syntax import trees
from codegenie.syntax.programs import is_builtin, is_computed, is_shell, shell_call, unwrap
from codegenie.syntax.trees import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_DEEPEST_NESTING = 4
_QUOTED = ("string", "raw_string", "ansi_c_string", "expansion")
_LEFT_OUT = ("comment", "heredoc_body", "heredoc_end")
_BRACKETED = (
    "subshell",
    "command_substitution",
    "process_substitution",
    "arithmetic_expansion",
    "test_command",
    "array",
)
_SUBSHELLS = ("subshell", "command_substitution")


class Invocation(NamedTuple):
    arguments: list[str]  # Unquoted. Variables stay as written.
    line: int
    writes_to: list[str]
    start: int = 0  # Its first byte.


def _word(node: "Node") -> str:
    text = text_of(node)
    match node.type:
        case "command_name" | "concatenation":
            return "".join(map(_word, node.children))
        case "string":
            return re.sub(r'\\(["\\])', r"\1", text[1:-1])
        case "raw_string":
            return text[1:-1]
        case "word":
            return re.sub(r"^\\|\\(\W)", r"\1", text)  # Before a letter it is more likely of a Windows path.
    return text


def _invocation(command: "Node", statement: "Node | None") -> Invocation:
    words = [*command.children_by_field_name("name"), *command.children_by_field_name("argument")]
    writes_to: list[str] = []
    for redirect in statement.children_by_field_name("redirect") if statement else []:
        targets = redirect.children_by_field_name("destination")
        words += targets[1:]  # The grammar takes the arguments after a redirection as more targets.
        if any(child.type in (">", ">>") for child in redirect.children):
            writes_to += map(_word, targets[:1])
    return Invocation([_word(word) for word in words], command.start_point[0] + 1, writes_to, command.start_byte)


def _inner_script(command: list[str]) -> str | None:
    if command[0] == "eval":
        return " ".join(command[1:])
    return shell_call(command).text if is_shell(command[0]) else None


def _feeds_a_shell(body: "Node") -> bool:
    statement = body.parent and body.parent.parent
    words = text_of(statement and statement.child_by_field_name("body")).split()
    return any(is_shell(word) or word == "ssh" for word in words)


class Script:
    def __init__(self, text: str) -> None:
        self._code = text.encode(errors="replace") + b"\n"
        self.root = trees.parse("bash", self._code)

    def nodes(self) -> Iterator["Node"]:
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
        return [node for node in found if node.arguments and node.arguments[0]]

    def _pieces(self) -> Iterator[tuple[str, bool]]:
        """Each token and each gap between two, and whether it is within brackets."""
        waiting, end, bracketed_until = [self.root], 0, 0
        while waiting:
            node = waiting.pop()
            if node.children and node.type not in (*_QUOTED, *_LEFT_OUT):
                waiting += reversed(node.children)
                if node.type in _BRACKETED and node.start_byte >= bracketed_until:
                    yield self._code[end : node.start_byte].decode(errors="replace"), False
                    end, bracketed_until = max(end, node.start_byte), node.end_byte
                continue
            yield self._code[end : node.start_byte].decode(errors="replace"), node.start_byte < bracketed_until
            if node.type not in _LEFT_OUT:
                yield text_of(node), node.start_byte < bracketed_until
            end = max(end, node.end_byte)
        yield self._code[end:].decode(errors="replace"), False

    def commands(self) -> list[str]:
        """As written, split at `&&`, `;` and line ends. Spacing is made single; comments and heredocs are left out."""
        commands = [""]
        for written, is_bracketed in self._pieces():
            piece = written.replace("\\\n", " ") if written[:1] not in "\"'" else written
            ends_line = piece.lstrip(" \t").startswith("\n") and not commands[-1].rstrip().endswith("|")
            if not is_bracketed and (ends_line or piece in ("&&", ";", ";;")):
                commands.append(piece.strip() if ends_line else "")
            else:
                commands[-1] = commands[-1].rstrip(" ") + " " if piece.isspace() else commands[-1] + piece
        return list(filter(None, map(str.strip, commands)))

    def steps(self, depth: int = 0) -> Iterator[tuple[int, list[str]]]:
        """The line and words of all that it runs, in order, with what it hands to another shell.

        An assignment is given as an `export`, and a subshell as lying between `pushd .` and `popd`.
        """
        commands = {invocation.start: invocation.arguments for invocation in self.invocations()}
        subshell_ends: list[int] = []
        for node in self.nodes():
            line = trees.line_of(node)
            while subshell_ends and subshell_ends[-1] <= node.start_byte:
                subshell_ends.pop()
                yield line, ["popd"]
            if node.type in _SUBSHELLS:
                subshell_ends.append(node.end_byte)
                yield line, ["pushd", "."]
            elif node.type == "variable_assignment" and node.parent and node.parent.type != "command":
                yield line, ["export", "".join(map(_word, node.children))]
            elif node.type == "command" and (words := commands.get(node.start_byte)):
                inner = _inner_script(unwrap(words)[-1]) if depth < _DEEPEST_NESTING else None
                steps = [step for _, step in Script(inner).steps(depth + 1)] if inner else []
                yield from ((line, step) for step in ([["pushd", "."], *steps, ["popd"]] if inner else [words]))
            elif node.type == "heredoc_body" and depth < _DEEPEST_NESTING and _feeds_a_shell(node):
                inner_steps = [(line + offset - 1, step) for offset, step in Script(text_of(node)).steps(depth + 1)]
                yield from [(line, ["pushd", "."]), *inner_steps, (line, ["popd"])]
        yield from ((1, ["popd"]) for _ in subshell_ends)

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
