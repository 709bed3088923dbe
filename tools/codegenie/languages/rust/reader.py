"""Reads a Rust file."""

import re

from tree_sitter import Node

from codegenie.languages import records
from codegenie.languages.extraction.dialect import Dialect, child_of_type, parts_of
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.extraction.record import record_of
from codegenie.languages.extraction.scopes import Draft
from codegenie.languages.rust import imports, routes
from codegenie.languages.unit import Parsed, SourceUnit
from codegenie.syntax import trees

# A whole file, or a module of tests, that is compiled only with a feature.
_DOC_FENCE = re.compile(r"//[/!] *```(.*)")
_IS_RUST = re.compile(r"(?:rust|should_panic|no_run|compile_fail|edition\d+|[,\s])*")  # So rustdoc makes it a test.
_GATED_TESTS = re.compile(r'#(?:!\[cfg\(|!?\[cfg\(all\(test, )feature = "([\w-]+)"')
_CASE = re.compile(r"\n[ \t]*+(?:[^\n\"/#]*+)#\[(?:\w++::)*+(?:test|rstest|test_case|wasm_bindgen_test)\b")
_OPERATOR_TRAIT = re.compile(
    rb"(?:\w+::)*(?:(?:Add|Sub|Mul|Div|Rem|Bit\w+|Sh[lr])(?:Assign)?|Neg|Not|Partial(?:Eq|Ord)|(?:Deref|Index)(?:Mut)?|Drop)"
    rb"(?:<(?s:.*))?"
)
_ITEM_MACROS = (
    "[(source_file (macro_invocation (token_tree) @body)) (declaration_list (macro_invocation (token_tree) @body))]"
)
_MOST_NESTED_MACROS = 3


class _Rust(Dialect):
    """A plain `pub` exports, and a trait's methods are as visible as it is."""

    queries = ("rust/rust.scm",)
    built_in_nodes = frozenset({"string_literal", "integer_literal", "primitive_type"})

    def flags(self, draft: Draft) -> int:
        parent, visibility = draft.parent, child_of_type(draft.node, "visibility_modifier")
        is_public = visibility is not None and visibility.text == b"pub"
        if parent and parent.kind in ("interface", "enum"):
            is_public = bool(parent.flags & records.EXPORTED)
        elif parent and parent.kind == "extension":
            is_public = is_public or parent.node.child_by_field_name("trait") is not None
        elif draft.kind == "macro":
            is_public = any(b"macro_export" in (node.text or b"") for node in imports.attributes_of(draft.node))
        elif draft.kind == "extension" and child_of_type(draft.node, "!"):
            draft.bases.clear()
        trait = parent.node.child_by_field_name("trait") if parent and parent.kind == "extension" else None
        is_operator = trait is not None and _OPERATOR_TRAIT.fullmatch(trait.text or b"")
        return (records.EXPORTED if is_public else 0) | (records.OPERATOR if is_operator else 0)

    def read_import(self, node: Node, reading: Reading) -> None:
        imports.bind(node, reading)


def _open_item_macros(unit: SourceUnit) -> None:
    """Blanks the braces of each `name! { … }` that holds plain items, so that those are read like any others."""
    for _ in range(_MOST_NESTED_MACROS if b"! {" in unit.code else 0):
        code = bytearray(unit.code)
        for body in trees.captured("rust", _ITEM_MACROS, unit.root):
            start, end = body.byte_range
            inner = trees.parse("rust", unit.code[start + 1 : end - 1])
            are_items = all(
                part.type.endswith(("_item", "_declaration", "macro_invocation")) for part in parts_of(inner)
            )
            if code[start - 1 : start + 1] == b" {" and are_items and not inner.has_error:
                code[start - 1 : start + 1], code[end - 1 : end] = b"{}", b" "
        if code == unit.code:
            return
        unit.code = bytes(code)
        del unit.root


def read(unit: SourceUnit) -> Parsed:
    _open_item_macros(unit)
    reading = Reading(unit, _Rust())
    facts = imports.facts_of(reading)
    for path, line in facts["includes"]:
        reading.add_literal("include", path, line)
    routes.read(reading)
    has_cases = "test" in unit.text and bool(_CASE.search(f"\n{unit.text}"))
    has_cases = has_cases or any(_IS_RUST.fullmatch(info) for info in _DOC_FENCE.findall(unit.text)[::2])
    features = (f"feature:{name}" for name in _GATED_TESTS.findall(unit.text))
    return Parsed(facts, record_of(reading), ["cases", *features] if has_cases else [])
