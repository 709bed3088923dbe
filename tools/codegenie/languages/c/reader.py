"""Reads a C or C++ file. Nothing is preprocessed, so every branch of an `#if` counts."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codegenie import sdk
from codegenie.languages import records
from codegenie.languages.c.resolver import CFile
from codegenie.languages.extraction.dialect import Dialect, child_of_type, parts_of
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.extraction.record import record_of
from codegenie.languages.extraction.scopes import Draft
from codegenie.languages.extraction.signatures import signature_of
from codegenie.languages.records import Kind
from codegenie.languages.scanning import Lines
from codegenie.languages.unit import Parsed, SourceUnit

# Directives are the preprocessor's, so they are found as it finds them: by their lines, whatever the grammar makes of the rest.
_DIRECTIVE = re.compile(
    rb"""(?mx) ^[ \t]*+[\#.][ \t]*+(?:include(?:_next)?|import)[ \t]*+(?P<name>"[^"\n]++"|<[^>\n]++>|[A-Z_]\w*+)
    | //(?:\\\n|.)*+ | /\*[^\0]*?(?:\*/|\Z) | R"(?P<mark>\w{0,16})\([^\0]*?(?:\)(?P=mark)"|\Z)
    | "(?:[^"\\\n]|\\[^\0])*+" | '(?:[^'\\\n]|\\.){1,4}'"""
)
# Macros that stand for attributes or open a namespace, which no grammar can place.
_ANNOTATION = re.compile(
    rb"""(?mx) ^[ \t]*+\#(?:\\\n|.)*+ | (?P<name>\b(?:[A-Z][A-Z\d]*+_)+?
    (?: (?:ATTRIBUTE|NAMESPACE)_\w++ | (?:EXPORT|API|DLL|INLINE|NODISCARD|NORETURN|MUST_USE_RESULT|CONST_INIT|DECLS)\b
      | (?:GUARDED_BY|LOCKS_EXCLUDED|LOCKS_REQUIRED|DEPRECATED)\b ) | \b\w*_(?:[nN]onnull|[nN]ullable|nullability_unknown)\b(?!\s*[(=]) | (?<=class\ )[A-Z][A-Z\d_]++(?=\ [A-Z]\w*[a-z]))
    (?:\((?:[^()]|\([^()]*+\)){0,400}+\))?"""
)
_FRAMEWORKS = {
    "gtest": rb"(?:TYPED_)?TEST(?:_[FP])?\(",
    "boost": rb"BOOST_(?:AUTO|FIXTURE)_TEST_CASE\(",
    "catch2": rb"(?:TEST_CASE|SCENARIO)\w*\(",
    "unity": rb"RUN_TEST\(",
    "check": rb"START_TEST\(",
    "cmocka": rb"cmocka_unit_test\w*\(",
}
_CASE = re.compile(
    rb"\n[ \t]*+(?:%b)" % b"|".join(b"(?P<%b>%b)" % (name.encode(), case) for name, case in _FRAMEWORKS.items())
)
_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".tcc", ".cuh")


def _declarators(node: Node) -> Iterator[Node]:
    """From the outermost, down to the name."""
    yield node
    while node.type.endswith("declarator") and node.type != "structured_binding_declarator" and node.named_child_count:
        node = node.child_by_field_name("declarator") or node.named_children[-1]
        yield node


class _C(Dialect):
    queries = ("c/c.scm",)
    members_in_scope = "always"
    constructors = ("",)
    built_in_nodes = frozenset({"string_literal", "number_literal", "primitive_type", "sized_type_specifier"})
    top_types = frozenset({"void"})
    path_nodes = frozenset({"qualified_identifier", "nested_namespace_specifier", "template_type", "template_function"})

    def declared(self, node: Node, name: Node, kind: Kind) -> tuple[Node, Kind] | None:
        *outer, name = _declarators(name)
        name = (name.child_by_field_name("name") if name.type.startswith("template_") else None) or name
        is_function = bool(outer) and outer[-1].type == "function_declarator"
        if node.type == "function_definition":
            is_macro = not node.child_by_field_name("type") and re.fullmatch(rb"[A-Z\d]+_\w+|TEST", name.text or b"")
            return None if is_macro else (name, kind)
        if (
            kind in ("variable", "field")
            and is_function
            and not (node.parent and node.parent.type == "compound_statement")
        ):
            return name, "function"
        return name, kind

    def flags(self, draft: Draft) -> int:
        node, parent = draft.node, draft.parent
        if parent and parent.kind == "enum" and not child_of_type(parent.node, "class", "struct"):
            draft.container = parent.container  # A plain enum's values are named without it.
        storage = {part.text for part in node.children if part.type == "storage_class_specifier"}
        is_private = (
            b"static" in storage
            and draft.kind in ("function", "variable", "constant")
            and not (parent and parent.kind != "namespace")
        )
        outer = node.parent and node.parent.parent
        is_private = is_private or bool(
            outer and outer.type == "namespace_definition" and not outer.child_by_field_name("name")
        )
        is_declaration = b"extern" in storage or (
            draft.kind in records.CALLABLE_KINDS and node.type.endswith("declaration")
        )
        is_private = is_private or bool(parent and parent.flags & records.FILE_PRIVATE)
        return (records.FILE_PRIVATE if is_private else records.EXPORTED) | (records.BODILESS if is_declaration else 0)

    def signature(self, node: Node, code: bytes) -> str | None:
        declarator, result = node.child_by_field_name("declarator"), node.child_by_field_name("type")
        parameters = (part.child_by_field_name("parameters") for part in _declarators(declarator or node))
        text = signature_of([*filter(None, parameters)][-1:], code)
        return f"{text}: {signature_of([result], code)}" if text and result else text

    def read_import(self, node: Node, reading: Reading) -> None:
        *alias, target = parts_of(node)
        segments = reading.captures.segments.get(target.id) or [target]
        for name in alias:
            reading.captures.silence(name)
        bound = (
            reading.text(alias[0]) if alias else "*" if child_of_type(node, "namespace") else reading.text(segments[-1])
        )
        if reading.scopes.at(node.start_byte).role != "type":
            reading.alias(bound, node, reading.expressions.of(target), is_exported=False)


def _includes(code: bytes) -> list[tuple[str, int]]:
    lines = Lines(code)
    includes: list[tuple[str, int]] = []
    for found in _DIRECTIVE.finditer(code):
        if name := found["name"]:
            defined = (
                re.findall(rb'(?m)^[ \t]*#[ \t]*define[ \t]+%b[ \t]+("[^"\n]+"|<[^>\n]+>)' % name, code)
                if name[0] not in b'"<'
                else []
            )
            includes += [
                (sdk.Identifier(text.decode(errors="replace")), lines.at(found.start("name")))
                for text in defined or [name]
            ]
    return includes


def read(unit: SourceUnit) -> Parsed:
    original, includes = unit.code, _includes(unit.code)
    if not unit.grammar:
        return Parsed(CFile(includes=includes, declares=[], defines=[]), records.Record({"error_line": 1}))
    unit.code = _ANNOTATION.sub(lambda found: re.sub(rb".", b" ", found[0]) if found["name"] else found[0], original)
    reading = Reading(unit, _C())
    for found in _ANNOTATION.finditer(original):
        if found["name"]:
            reading.use_name_at(found["name"].decode(), found.start())
    is_header = unit.name.lower().endswith(_HEADERS)
    for draft in reading.drafts if is_header else ():
        draft.flags &= ~records.FILE_PRIVATE  # Each file that includes it has its own copy.
    linked = [draft for draft in reading.drafts if draft.flags & (records.EXPORTED | records.LOCAL) == records.EXPORTED]
    declares = {draft.qualified for draft in linked if draft.flags & records.BODILESS and is_header}
    defines = {
        draft.qualified
        for draft in linked
        if not draft.flags & records.BODILESS and draft.kind != "namespace" and not is_header
    }
    facts = CFile(
        includes=includes,
        declares=[*map(sdk.Identifier, sorted(declares))],
        defines=[*map(sdk.Identifier, sorted(defines))],
    )
    case = None if is_header else _CASE.search(b"\n" + original)
    framework = "doctest" if case and b"doctest" in original else case and case.lastgroup
    return Parsed(facts, record_of(reading), [framework] if framework else ["main"] if "main" in defines else [])
