"""The imports of a Python file, each as [module, names, form, line].

A relative module keeps its dots. `names` are those after `from module import`. A form is `value`, `type`, `dynamic`
or `computed`; a computed module is its literal start, followed by `*`. The reader adds those that a string names
but that are not loaded there, with the form `named`.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codegenie import sdk
from codegenie.languages.scanning import Lines, overlapping
from codegenie.languages.unit import SourceUnit
from codegenie.sdk.paths import name_of
from codegenie.syntax.trees import text_of

_SPACE = r"(?:[ \t\f]|\\\n)"
_WORD = r"[\w\x80-\xff]"
_STATEMENT = re.compile(
    rf"""(?mx) (?:^|[;:]) [ \t\f]*+ (?:lazy[ ]++)?
    (?P<keyword>from\b (?P<module>(?:{_SPACE}|\.|(?!import\b){_WORD}++)++))? import\b {_SPACE}*+
    (?: \((?P<listed>(?:{_WORD}|[\s,]|\#[^\n]{{0,2000}}+)*+) | (?P<names>(?:{_WORD}|[.,*]|{_SPACE})++) )""".encode()
)
_LAST_STATEMENT = re.compile(rb"import[ \t]*+(?:\((?:#.*+|[^)])*+|(?:\\\n|.)*+)")
_LOADER = re.compile(rb"import(?:_module|orskip|__(?<=__import__))\s*\(")
_RENAMED_LOADER = re.compile(r"(importlib|import_module)[ \t]+as[ \t]+(\w+)")
_PREAMBLE = re.compile(rb'(?:[\s)]++|#[^\n]*+|r?"""(?:[^"\\]++|\\(?s:.)|"(?!""))*+""")*+')
_NAME = re.compile(r"[\w.]+|\*")
_NOISE = re.compile(r"#.*|\bas[\s\\]+\w+")
_TYPE_CHECKING = re.compile(r"\(?(?:\w+\.)?TYPE_CHECKING\)?(?: and .*)?")
_NOT_TYPE_CHECKING = re.compile(r"not (?:\w+\.)?TYPE_CHECKING")
_LOADERS = (
    "import_module",
    "importlib.import_module",
    "__import__",
    "importlib.__import__",
    "importorskip",
    "pytest.importorskip",
)
_PLACEHOLDER = re.compile(r"[%{].*", re.DOTALL)
_DEEPEST = 20
_OWN_PACKAGE, _OWN_MODULE = "<", ">"  # Stand for `__package__` and `__name__` in a name that is being put together.

_Import = tuple[str, list[str], str]


def _statement(found: re.Match[bytes], form: str) -> Iterator[_Import]:
    listed = _NOISE.sub("", (found["listed"] or found["names"] or b"").decode(errors="replace"))
    names = [name[0] for item in listed.split(",") if (name := _NAME.search(item))]
    if found["keyword"]:
        yield "".join(_NAME.findall(found["module"].decode(errors="replace"))), names, form
    else:
        yield from ((name, [], form) for name in names if name != "*" and not name.startswith("."))


def _is_for_type_checkers(node: Node) -> bool:
    while parent := node.parent:
        if parent.type in ("if_statement", "elif_clause"):
            wanted = {"block": _TYPE_CHECKING, "else_clause": _NOT_TYPE_CHECKING}.get(node.type)
            if wanted and wanted.fullmatch(text_of(parent.child_by_field_name("condition"))):
                return True
        node = parent
    return False


def _literal_start(node: Node, depth: int = 0) -> str:
    """The text of a string, ending in `*` from where it is computed."""
    parts = node.named_children
    if depth > _DEEPEST:
        return "*"
    if node.type == "string_content":
        return text_of(node)
    if text_of(node) in ("__package__", "__spec__.parent", "{__package__}"):
        return _OWN_PACKAGE
    if text_of(node) in ("__name__", "{__name__}"):
        return _OWN_MODULE
    operator = text_of(node.child_by_field_name("operator"))
    if node.type in ("string", "concatenated_string", "parenthesized_expression") or operator == "+":
        text = "".join(
            _literal_start(part, depth + 1) for part in parts if part.type not in ("string_start", "string_end")
        )
        return text[: text.find("*") + 1 or None]
    if operator == "%":
        return _PLACEHOLDER.sub("*", _literal_start(parts[0], depth + 1))
    if node.type == "call" and text_of(parts[0].child_by_field_name("attribute")) == "format":
        return _PLACEHOLDER.sub("*", _literal_start(parts[0].named_children[0], depth + 1))
    return "*"


def _loaded_module(arguments: Node, unit: SourceUnit) -> str | None:
    given = [
        argument.child_by_field_name("value") or argument
        for argument in arguments.named_children
        if argument.type != "comment"
    ]
    if not given:
        return None
    name = _literal_start(given[0])
    if name.startswith("."):
        anchor = _literal_start(given[1]) if len(given) > 1 else "*"
        name = "*" if anchor.endswith("*") else anchor + name
    # `__name__` is the package only in an __init__.py; elsewhere nothing can be below it.
    own = (_OWN_PACKAGE, _OWN_MODULE) if name_of(unit.path).startswith("__init__.") else (_OWN_PACKAGE,)
    if name.startswith(own):
        name = name[1:] or "."
    elif parent := re.fullmatch(r"(\w[\w.]*?)(\.\.+)(.*)", name):
        name = ".".join([*parent[1].split(".")[: 1 - len(parent[2])], parent[3]])
    return name if re.fullmatch(r"[\w.-]+|[\w.-]*\*", name) else "*"


def _call(found: re.Match[bytes], aliases: list[str], unit: SourceUnit) -> Iterator[_Import]:
    bracket = unit.root.descendant_for_byte_range(found.end() - 1, found.end())
    arguments = bracket.parent if bracket else None
    callee = arguments.parent.child_by_field_name("function") if arguments and arguments.parent else None
    is_load = arguments and arguments.type == "argument_list" and text_of(callee) in (*_LOADERS, *aliases)
    if is_load and arguments and (module := _loaded_module(arguments, unit)):
        yield module, [], "computed" if module.endswith("*") else "dynamic"


def _loads(unit: SourceUnit) -> Iterator[tuple[_Import, int]]:
    """The calls of `import_module` and `__import__`, under whatever name they were imported, with their offsets."""
    aliases, pattern = [], _LOADER
    if b"importlib" in unit.code:
        renamed = _RENAMED_LOADER.findall(unit.text)
        aliases = [f"{alias}.import_module" if name == "importlib" else alias for name, alias in renamed]
    if aliases:
        names = "|".join(map(re.escape, aliases)).encode()
        pattern = re.compile(rb"%b|\b(?:%b)\s*\(" % (_LOADER.pattern, names))
    return ((item, found.start()) for found in pattern.finditer(unit.code) for item in _call(found, aliases, unit))


def _judged_by_tree(found: re.Match[bytes], start: int, unit: SourceUnit) -> Iterator[_Import]:
    node = unit.root.descendant_for_byte_range(start, start + 1) or unit.root
    if node.type not in ("comment", "string_content", "string"):
        is_type = unit.path.endswith(".pyi") or ("TYPE_CHECKING" in unit.text and _is_for_type_checkers(node))
        yield from _statement(found, "type" if is_type else "value")


def _preamble_end(code: bytes, position: int) -> int:
    found = _PREAMBLE.match(code, position)
    return found.end() if found else position


def extract(unit: SourceUnit) -> list[tuple[str, list[str], str, int]]:
    code, lines = unit.code, Lines(unit.code)
    imports: list[tuple[_Import, int]] = []
    next_statement = _preamble_end(code, 0)
    # The pattern has no literal start to search for, so it is spared the text after the last import.
    last = _LAST_STATEMENT.match(code, max(0, code.rfind(b"import")))
    for found in overlapping(_STATEMENT, code[: last.end()] if last else b""):
        start = found.end() - len(found[0].lstrip(b";: \t\f"))
        if start == next_statement:  # Nothing but imports came before, so this is code.
            items = _statement(found, "type" if unit.path.endswith(".pyi") else "value")
            next_statement = _preamble_end(code, found.end())
        else:
            items = _judged_by_tree(found, start, unit)
        imports += [(item, lines.at(start)) for item in items]
    imports += [(item, lines.at(start)) for item, start in _loads(unit)]
    return [
        (sdk.Identifier(module), [*map(sdk.Identifier, names)], form, line)
        for (module, names, form), line in imports
        if module
    ]
