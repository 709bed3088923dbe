"""The stream `shell_outs`: calls that start another program."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codegenie import sdk
from codegenie.languages.shell_outs_names import Names, Style, may_start_programs
from codegenie.languages.unit import SourceUnit
from codegenie.syntax.programs import is_builtin, is_computed, is_shell, shell_call, unwrap
from codegenie.syntax.shell_script import Script
from codegenie.syntax.trees import line_of, text_of

_COMPUTED = "$_"
_CALLS = {"call_expression", "call", "new_expression", "method_invocation", "object_creation_expression"}
_ARGUMENT_LISTS = {"arguments", "argument_list", "value_arguments", "template_string"}
_SEQUENCES = {"array", "list", "tuple", "array_initializer", "array_creation_expression", "array_expression"}
_LIST_MAKER = re.compile(r"(?:List\.of|Arrays\.asList|listOf|arrayOf|mutableListOf|shlex\.split)\(")
_STRING = re.compile(r"""(?s)(\w{0,2}#*)("{3}|'{3}|["'`])(.*)\2#*""")
_DEEPEST = 20


def _walk(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.named_children)


def _arguments_of(call: Node) -> Node | None:
    return next((child for child in reversed(call.children) if child.type in _ARGUMENT_LISTS), None)


def _words(node: Node, depth: int = 0) -> list[str]:
    """The strings that an argument is made of, with a mark for whatever is computed."""
    parts = [child for child in node.named_children if "comment" not in child.type]
    if "string" in node.type and node.type != "concatenated_string" and (found := _STRING.fullmatch(text_of(node))):
        return [re.sub(r"\{[^{}]*\}", _COMPUTED, found[3]) if "f" in found[1].lower() else found[3]]
    if depth > _DEEPEST or not parts:
        return [_COMPUTED]
    if node.type in _SEQUENCES or node.type in _ARGUMENT_LISTS or node.type == "value_argument":
        return [
            word
            for part in parts
            if "type" not in part.type and part.type != "dimensions"
            for word in _words(part, depth + 1)
        ]
    if node.type in _CALLS and _LIST_MAKER.match(text_of(node)) and (arguments := _arguments_of(node)):
        words = _words(arguments, depth + 1)
        return " ".join(words).split() if text_of(node).startswith("shlex") else words
    if node.type == "keyword_argument" and text_of(parts[0]) == "args":
        return _words(parts[-1], depth + 1)
    if node.type in _CALLS and text_of(node).endswith(".split()") and (receiver := parts[0].child(0)):
        return " ".join(_words(receiver, depth + 1)).split()
    if node.type in ("binary_expression", "binary_operator", "concatenated_string"):
        operator = text_of(node.child_by_field_name("operator"))
        *before, last = _words(parts[0], depth + 1) or [_COMPUTED]
        if parts[0].type in _SEQUENCES:
            return [*before, last, _COMPUTED]
        if operator in ("+", "", "%"):
            return [re.sub(r"%\S", _COMPUTED, last) if operator == "%" else last + _COMPUTED]
    return [_COMPUTED]


def _shell_option(arguments: Node) -> bool | None:
    """Python's `shell=` or Node's `{shell: ...}`."""
    for argument in arguments.named_children:
        for option in argument.named_children if argument.type == "object" else [argument]:
            if option.type == "shorthand_property_identifier" and text_of(option) == "shell":
                return None
            if option.type in ("pair", "keyword_argument") and text_of(option.child(0)).strip("\"'") == "shell":
                value = option.child_by_field_name("value")
                known = {"true": True, "string": True, "false": False, "none": False, "undefined": False}
                return known.get(value.type) if value else None
    return False


def _first_program(script: str) -> str:
    for invocation in Script(script).invocations(with_substitutions=False):
        if not is_builtin(name := unwrap(invocation.arguments)[-1][0]):
            return name
    return ""


def _chained_words(call: Node) -> list[str]:
    """What Rust's `.arg(..)` and `.args(..)` add."""
    words = []
    while (method := call.parent) and method.type == "field_expression" and (outer := method.parent):
        if text_of(method.child_by_field_name("field")) in ("arg", "args") and (arguments := _arguments_of(outer)):
            words += _words(arguments)
        call = outer
    return words


def _describe(call: Node, arguments: Node, style: Style) -> tuple[bool | None, str]:
    """Whether a shell is started, and the program."""
    words = (_words(arguments) + _chained_words(call))[style == "after_first" :] or [_COMPUTED]
    shell = style == "shell" or _shell_option(arguments)
    if shell:
        return True, _first_program(words[0])
    command = unwrap([*words[0].split(), *words[1:]] if style == "line" else words or [_COMPUTED])
    program = command[-1][0] if command else ""
    if is_shell(program):
        text, script = shell_call(command[-1])
        return True, _first_program(text) if text else script or program
    return True if program.endswith((".sh", ".bash")) else None if is_computed(program) else shell, program


def extract(unit: SourceUnit) -> object:
    if not may_start_programs(unit):
        return None
    nodes = list(_walk(unit.root))
    names, found = Names(unit, nodes), []
    for call in nodes:
        if call.type in _CALLS and (arguments := _arguments_of(call)) and (known := names.launcher(call, arguments)):
            shell, program = _describe(call, arguments, known.style)
            is_named = not is_computed(program) and not re.search(r"[\s<>|&;(){}]", program)
            found.append(
                {
                    "line": line_of(call),
                    "call": sdk.Identifier(known.name),
                    "shell": shell,
                    "program": program if is_named else None,
                }
            )
    return found or None
