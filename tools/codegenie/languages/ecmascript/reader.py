"""Reads a TypeScript or JavaScript file, or a component."""

import re

from tree_sitter import Node

from codegenie.languages import records
from codegenie.languages.ecmascript import components, imports, modules, routes
from codegenie.languages.ecmascript.markers import markers_of
from codegenie.languages.extraction.dialect import Dialect, child_of_type
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.extraction.record import record_of
from codegenie.languages.extraction.scopes import Draft
from codegenie.languages.generated import is_minified
from codegenie.languages.records import Kind, Record
from codegenie.languages.unit import Parsed, SourceUnit
from codegenie.syntax import trees

_MOCK = re.compile(
    rb"""\.(?:mock|doMock|unstable_mockModule|requireActual|importActual|requireMock|importMock|unmock)"""
    rb"""(?:<[^()]{0,200}(?:\([^()]{0,200}\))?>)?\(\s*(?:import\(\s*)?["'`]([\w@#~$./-]{1,200})["'`]"""
)
_JEST_ENVIRONMENT = re.compile(rb"@(?:jest|vitest)-environment +(?:<rootDir>)?(\.{0,2}/[\w./-]{1,200})")
_DOCBLOCK_BYTES = 2000
# What TypeScript gained after its grammar's last release, and can do without: `export type *` and `<in out T>`.
_NEWER_SYNTAX = re.compile(
    rb"(?<=export )type(?= \*)|(?:(?<=[<,] )|(?<=<)|(?<=  )|(?<=\t))(?:in out|in|out)(?= [A-Z]\w*(?:[,>]| =| extends|\n))"
)
_ADDED_MEMBER = re.compile(rb"\n(?:\w++\.|\s*+\w++\.prototype\.)\w++ = ")
_QUERIES = {"javascript": ("jsx", "javascript"), "typescript": ("typescript",), "tsx": ("jsx", "typescript")}


def _may_be_commonjs(code: bytes) -> bool:
    has_word = b"exports" in code or b"require(" in code or b"require (" in code
    return has_word or (b" = " in code and _ADDED_MEMBER.search(b"\n" + code) is not None)


class _Ecmascript(Dialect):
    hoists = True
    classes_are_values = True
    has_default_exports = True
    own_module_name = "exports"
    constructors = ("constructor",)
    signature_fields = ("type_parameters", "parameters", "parameter", "return_type")
    built_in_nodes = frozenset(
        {"string", "template_string", "number", "array", "regex", "predefined_type", "literal_type"}
    )
    top_types = frozenset({"any", "unknown", "object"})
    path_nodes = frozenset({"nested_identifier", "nested_type_identifier"})

    def __init__(self, grammar: str, code: bytes) -> None:
        self.first_queries = ("ecmascript/commonjs.scm",) if _may_be_commonjs(code) else ()
        self.queries = tuple(f"ecmascript/{name}.scm" for name in ("common", *_QUERIES[grammar]))

    def declared(self, node: Node, name: Node, kind: Kind) -> tuple[Node, Kind] | None:
        if kind == "variable" and node.type in ("assignment_expression", "pair"):
            # `exports.a = b` gives b another name, and defines nothing.
            return None if node.named_children[-1].type == "identifier" else (name, kind)
        return name, kind

    def flags(self, draft: Draft) -> int:
        node = draft.node
        if draft.kind == "variable" and node.parent and node.parent.children[0].type == "const":
            draft.kind = "constant"
        if draft.kind != "method":
            return 0
        is_abstract = node.type == "abstract_method_signature"
        return records.BODILESS if is_abstract else records.GETTER if child_of_type(node, "get") else 0

    def read_import(self, node: Node, reading: Reading) -> None:
        modules.read_import(node, reading)


def read(unit: SourceUnit) -> Parsed:
    if not unit.grammar:  # A stylesheet.
        return Parsed(imports.extract(unit))
    markup = ""
    if unit.language.name in components.LANGUAGES:
        unit.grammar, code, markup = components.split(unit.text, unit.language.name)
        unit.code = code.encode(errors="replace")
    if unit.grammar != "javascript" and unit.root.has_error and _NEWER_SYNTAX.search(unit.code):
        unit.root = trees.parse(unit.grammar, _NEWER_SYNTAX.sub(lambda found: b" " * len(found[0]), unit.code))
    imported, markers = imports.extract(unit), list(markers_of(unit.text))
    if is_minified(unit):
        return Parsed(imported, Record({"error_line": 1}), markers)
    # JavaScript's grammar refuses a keyword as the name of a JSX attribute, as in `<p class="a">`.
    if unit.grammar == "javascript" and unit.root.has_error and not (root := trees.parse("tsx", unit.code)).has_error:
        unit.grammar, unit.root = "tsx", root
    reading = Reading(unit, _Ecmascript(unit.grammar, unit.code))
    exports = modules.Exports(reading)
    if markup:
        components.use_markup(reading, markup, unit.language.name)
    routes.read(reading)
    for found in _MOCK.finditer(unit.code) if b"jest." in unit.code or b"vi." in unit.code else ():
        reading.add_literal("mock", found[1].decode(), reading.line_at(found.start()))
    if environment := _JEST_ENVIRONMENT.search(unit.code, 0, _DOCBLOCK_BYTES):
        reading.add_literal("path", environment[1].decode(), reading.line_at(environment.start()))
    return Parsed(imported, record_of(reading), markers, exports.renamed)
