"""What can be told of the argument of `import()` or `require()` without running it."""

import re
from itertools import islice, product

from tree_sitter import Node

from codegenie.syntax.trees import text_of

UNKNOWN = "*"

_MOST_TEXTS = 8
_DEEPEST = 20
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,5})\}|(.))")
_OWN_FOLDER = ("__dirname", "import.meta.dirname")
_PATH_JOINERS = ("path.join", "path.resolve", "join", "resolve")
_WRAPPERS = ("parenthesized_expression", "as_expression", "non_null_expression", "template_substitution")


def unescape(text: str) -> str:
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda found: found[4] or chr(int(found[1] or found[2] or found[3], 16)), text)


def _joined(parts: list[Node], separator: str, depth: int) -> list[str]:
    choices = product(*(_texts(part, depth + 1) for part in parts))
    return [separator.join(choice) for choice in islice(choices, _MOST_TEXTS)]


def _texts(node: Node, depth: int) -> list[str]:
    if depth > _DEEPEST:
        return [UNKNOWN]
    parts = [child for child in node.named_children if child.type != "comment"]
    match node.type:
        case "string_fragment" | "escape_sequence":
            return [unescape(text_of(node))]
        case "string" | "template_string":
            return _joined(parts, "", depth)
        case "binary_expression" if text_of(node.child_by_field_name("operator")) == "+":
            return _joined(parts, "", depth)
        case "ternary_expression":
            return [text for branch in parts[1:] for text in _texts(branch, depth + 1)][:_MOST_TEXTS]
        case "identifier" | "member_expression" if text_of(node) in _OWN_FOLDER:
            return ["."]
        case "call_expression" if text_of(parts[0]) in _PATH_JOINERS:
            segments = parts[-1].named_children
            # Without __dirname the path starts from the working folder, which is not known.
            return _joined(segments, "/", depth) if segments and text_of(segments[0]) in _OWN_FOLDER else [UNKNOWN]
        case wrapper if wrapper in _WRAPPERS and parts:
            return _texts(parts[0], depth + 1)
    return [UNKNOWN]


def possible_texts(argument: Node) -> list[str]:
    """Each string that it may be, with `UNKNOWN` for the parts that are computed."""
    if argument.type == "number":  # A bundle's own table of modules.
        return []
    return [re.sub(r"\*+", UNKNOWN, text) for text in _texts(argument, 0)]
