"""The stream `reflection`: the places in JavaScript and TypeScript that a static graph cannot follow.

Each kind is found by a quick search for its text, and then confirmed at that place in the tree.
A file in which the search finds nothing is not parsed.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codegenie.languages.generated import is_minified
from codegenie.languages.unit import SourceUnit
from codegenie.sdk import Identifier
from codegenie.syntax.trees import line_of, text_of

_GLOBAL = r"(?:(?:globalThis|window|global|self)\.)?"
_NO_PLAIN_STRING = rb"""(?!\s*["'][^"'\n]*["']\s*\))"""
# Each starts with plain text, which `re` finds many times faster than a choice.
_OPENINGS = [
    re.compile(source)
    for source in (
        rb"eval(?<![\w$]eval)\s*\)?\s*\(",
        rb"Function(?:(?<![\w$]Function)|(?<=AsyncFunction))\s*\(",
        rb"Proxy(?:\.revocable)?\s*[(<]",
        rb"Reflect\.\w+\s*[(<]",
        rb"require(?:\.context\s*\(|(?:\.resolve)?\s*\(%b)" % _NO_PLAIN_STRING,
        rb"import(?:\.meta\.glob\w*\s*[(<]|\s*\(%b)" % _NO_PLAIN_STRING,
        rb"setPrototypeOf\s*\(",
        rb"\](?:\?\.)?\(",
    )
]
_VM_MODULE = re.compile(rb"""["'](?:node:)?vm["']""")
_VM_OPENING = re.compile(rb"(?:runIn\w*Context|compileFunction|Script|SourceTextModule)\s*\(")
_CALLEES = {
    "eval": rf"{_GLOBAL}eval|\(0,eval\)",
    "function_constructor": rf"{_GLOBAL}(?:Async)?Function",
    "proxy": rf"{_GLOBAL}Proxy(?:\.revocable)?",
    "prototype_change": r"(?:Object|Reflect)\.setPrototypeOf",
    "reflect": r"Reflect\.\w+",
    "glob_import": r"require\.context|import\.meta\.glob\w*",
    "computed_require": r"(?:module\.)?require(?:\.resolve)?",
    "computed_import": "import",
    "vm": r"(?:\w+\.)?(?:runIn\w*Context|compileFunction|Script|SourceTextModule)",
}
_CALLEE = re.compile("|".join(f"(?P<{kind}>{source})" for kind, source in _CALLEES.items()))
_LONGEST_CALLEE = 60
_DECORATOR = re.compile(rb"""@(?<![\w"'`{]@)(?<!\* @)([A-Za-z_$][\w$.]*)""")  # No address, package or JSDoc tag.


def _is_literal(node: Node | None) -> bool:
    if node is None or node.type in ("string", "number"):
        return True
    return node.type == "template_string" and all(part.type != "template_substitution" for part in node.children)


def _kind_of(call: Node) -> str | None:
    callee = call.child_by_field_name("function") or call.child_by_field_name("constructor")
    if callee is None:
        return None
    if callee.type == "subscript_expression":
        index = callee.child_by_field_name("index")
        is_well_known = index and index.type == "member_expression" and text_of(index).startswith("Symbol.")
        return None if _is_literal(index) or is_well_known else "computed_call"
    if callee.end_byte - callee.start_byte > _LONGEST_CALLEE:
        return None
    # The grammar takes `await f<T>()` for a call of `await f`.
    found = _CALLEE.fullmatch("".join(text_of(callee).removeprefix("await ").split()))
    if found and found.lastgroup in ("computed_require", "computed_import"):
        arguments = call.child_by_field_name("arguments")
        first = (
            next((argument for argument in arguments.named_children if not argument.is_extra), None)
            if arguments
            else None
        )
        return None if _is_literal(first) else found.lastgroup
    return found.lastgroup if found else None


def _sites(unit: SourceUnit) -> Iterator[tuple[int, str]]:
    code = unit.code
    uses_vm = b"vm" in code and _VM_MODULE.search(code)
    for opening in [*_OPENINGS, _VM_OPENING] if uses_vm else _OPENINGS:
        for found in opening.finditer(code):
            # The smallest node that holds both the callee's end and the opening bracket is the call.
            call = unit.root.named_descendant_for_byte_range(*found.span())
            is_call = call and call.type in ("call_expression", "new_expression")
            if call and is_call and (kind := _kind_of(call)) and (kind != "vm" or uses_vm):
                yield line_of(call), kind


def _decorators(unit: SourceUnit) -> list[list[object]]:
    lines: dict[bytes, list[int]] = {}
    for found in _DECORATOR.finditer(unit.code):
        node = unit.root.named_descendant_for_byte_range(found.start(), found.start() + 1)
        if node and node.type == "decorator":
            lines.setdefault(found[1], []).append(line_of(node))
    return [[own[0], len(own), Identifier(name.decode())] for name, own in lines.items()]


def extract(unit: SourceUnit) -> object:
    if not unit.is_ecmascript or is_minified(unit):
        return None
    sites, decorators = sorted(set(_sites(unit))), _decorators(unit)
    return {"sites": sites, "decorators": decorators} if sites or decorators else None
