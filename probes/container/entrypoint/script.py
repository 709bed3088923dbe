"""Describes a shell script that an image starts with."""

import re

from tree_sitter import Node

from codegenie.syntax.shell_script import Script
from codegenie.syntax.trees import text_of
from codegenie_schemas.slices.entrypoint import Mention

_FEATURE_OF_NODE = {
    "[[": "[[ ]]",
    "&>": "&>",
    "&>>": "&>",
    "|&": "|&",
    "ansi_c_string": "$'...'",
    "array": "arrays",
    "brace_expression": "brace expansion",
    "c_style_for_statement": "for (( ))",
    "declare": "declare",
    "function": "function",
    "herestring_redirect": "<<<",
    "process_substitution": "<( )",
    "select": "select",
    "subscript": "arrays",
    "typeset": "declare",
}
_BASH_BUILTINS = {"source", "shopt", "let", "pushd", "popd", "mapfile", "readarray", "disown", "builtin"}
_BASH_VARIABLE = re.compile(r"BASH\w*|RANDOM|PIPESTATUS|FUNCNAME|EUID|SECONDS|OSTYPE")
_EXPANSIONS = {
    "${!name}": re.compile(r"\$\{![A-Za-z_]"),
    "${name/a/b}": re.compile(r"\$\{\w+/"),
    "${name:offset}": re.compile(r"\$\{(?:\w+|[@*]):(?![-=+?])"),
    "${name^^}": re.compile(r"\$\{\w+[,^]"),
}
_SIGNAL_NAMES = {"0": "EXIT", "1": "HUP", "2": "INT", "3": "QUIT", "6": "ABRT", "9": "KILL", "15": "TERM"}


def _feature_of(node: Node) -> str | None:
    match node.type:
        case "expansion":
            return next((name for name, pattern in _EXPANSIONS.items() if pattern.match(text_of(node))), None)
        case "variable_name" if _BASH_VARIABLE.fullmatch(text_of(node)):
            return "$" + text_of(node)
        case "((" if node.parent and node.parent.type != "c_style_for_statement":
            return "(( ))"
        case "+=" if node.parent and node.parent.type == "variable_assignment":
            return "+="
        case "concatenation" if re.search(r"(?<![$\\])\{[^{}\s\"']*,[^{}\s\"']*\}", text_of(node)):
            return "brace expansion" if any(text_of(child) == "{" for child in node.children) else None
        case "file_redirect" if re.search(r"/dev/(?:tcp|udp)/", text_of(node)):
            return "/dev/tcp"
    return _FEATURE_OF_NODE.get(node.type)


def _first_mentions(found: list[tuple[int, str]]) -> list[Mention]:
    lines: dict[str, int] = {}
    for line, name in sorted(found):
        lines.setdefault(name, line)
    return [Mention(name=name, line=line) for name, line in lines.items()]


def bash_features(script: Script) -> list[Mention]:
    found = [(node.start_point[0] + 1, feature) for node in script.nodes() if (feature := _feature_of(node))]
    for (name, *arguments), line, *_ in script.invocations():
        if name in _BASH_BUILTINS:
            found.append((line, name))
        elif name == "set" and "pipefail" in arguments:
            found.append((line, "pipefail"))
        elif name == "wait" and "-n" in arguments:
            found.append((line, "wait -n"))
    return _first_mentions(found)


def traps(script: Script) -> list[Mention]:
    found = []
    for arguments, line, *_ in script.invocations():
        match [word for word in arguments if word != "--"]:
            case ["trap", action, *signals] if not action.startswith("-"):  # `trap - TERM` removes a handler.
                found += [(line, _SIGNAL_NAMES.get(signal, signal.upper().removeprefix("SIG"))) for signal in signals]
    return _first_mentions(found)


def exec_line(script: Script) -> int | None:
    """An `exec` with no command only redirects."""
    calls = script.invocations(with_substitutions=False)
    return next((call.line for call in reversed(calls) if call.arguments[0] == "exec" and call.arguments[1:]), None)
