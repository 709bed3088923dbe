"""Reads a Java or Kotlin file."""

import re

from tree_sitter import Node

from codegenie.languages import records
from codegenie.languages.extraction.dialect import Dialect, child_of_type, parts_of
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.extraction.record import record_of
from codegenie.languages.extraction.scopes import Draft
from codegenie.languages.extraction.signatures import signature_of
from codegenie.languages.jvm import imports, routes
from codegenie.languages.jvm.markers import markers_of
from codegenie.languages.unit import Parsed, SourceUnit

_INTERPOLATED = re.compile(rb"(?<!\\)\$([A-Za-z_]\w*)")
_NAMES = ("identifier", "scoped_identifier", "qualified_identifier")


def _identifiers(name: Node) -> list[Node]:
    found, pending = [], [name]
    while pending:
        node = pending.pop()
        found += [node] if node.type == "identifier" else []
        pending += reversed(node.named_children)
    return found


class _Jvm(Dialect):
    members_in_scope = "always"
    top_types = frozenset({"Object", "Any", "var"})

    def read_import(self, node: Node, reading: Reading) -> None:
        reading.captures.silence(node)
        written = [part for part in parts_of(node) if part.type in _NAMES]
        if not written or (node.child_count and any(child.type == "module" for child in node.children)):
            return
        segments = _identifiers(written[0])
        name = ".".join(reading.text(segment).strip("`") for segment in segments)
        if node.type.startswith("package"):
            reading.namespace = name
            return
        is_wildcard = child_of_type(node, "asterisk", "*") is not None
        alias = "*" if is_wildcard else reading.text(written[1] if written[1:] else segments[-1]).strip("`")
        reading.alias(
            alias, node, reading.use_path(segments, reading.expressions.make(records.ROOT)), is_exported=False
        )
        reading.imports.append((f"{name}.*" if is_wildcard else name, alias, node.start_point[0] + 1))


def _modifiers(node: Node) -> set[str]:
    modifiers = child_of_type(node, "modifiers")
    return {(part.text or b"").decode(errors="replace") for part in modifiers.children} if modifiers else set()


class _Java(_Jvm):
    """What is public or protected, in a type that is too, is exported."""

    queries = ("jvm/java.scm",)
    constructors = ("",)
    built_in_nodes = frozenset({"string_literal", "integral_type", "floating_point_type", "boolean_type", "void_type"})
    path_nodes = frozenset({"scoped_identifier", "scoped_type_identifier"})

    def flags(self, draft: Draft) -> int:
        node, parent = draft.node, draft.parent
        words = _modifiers(node.parent if node.type == "variable_declarator" and node.parent else node)
        is_open = bool(words & {"public", "protected"}) or bool(parent and parent.kind == "interface")
        is_open = is_open or node.type in ("enum_constant", "formal_parameter")
        is_exported = is_open and "private" not in words and (not parent or parent.flags & records.EXPORTED)
        return (records.EXPORTED if is_exported else 0) | (records.BODILESS if "abstract" in words else 0)

    def signature(self, node: Node, code: bytes) -> str | None:
        result, parameters = (
            signature_of([part], code) if (part := node.child_by_field_name(field)) else None
            for field in ("type", "parameters")
        )
        return f"{parameters or '()'}: {result}" if result else parameters or "()"


class _Kotlin(_Jvm):
    """All that is neither private nor internal is exported."""

    queries = ("jvm/kotlin.scm",)
    built_in_nodes = frozenset({"string_literal", "multiline_string_literal", "number_literal"})
    path_nodes = frozenset({"user_type"})

    def implicit_name(self, node: Node) -> str:
        return "Companion" if node.type == "companion_object" else ""

    def flags(self, draft: Draft) -> int:
        words, parent = _modifiers(draft.node), draft.parent
        if draft.kind == "interface":
            draft.bases[:] = [base._replace(relation="extends") for base in draft.bases]
        is_exported = not words & {"private", "internal"} and (not parent or parent.flags & records.EXPORTED)
        before = draft.name_node.prev_sibling or (draft.name_node.parent or draft.node).prev_sibling
        flags = records.EXPORTED if is_exported else 0
        flags |= records.BODILESS if words & {"abstract", "expect"} else 0
        flags |= records.OPERATOR if "operator" in words else 0
        flags |= records.FILE_PRIVATE if "private" in words and not parent else 0
        return flags | (records.EXTENDS_OTHERS if (before and before.type == ".") else 0)

    def signature(self, node: Node, code: bytes) -> str | None:
        parts = parts_of(node)
        start = next(
            (index for index, part in enumerate(parts) if part.type == "function_value_parameters"), len(parts)
        )
        return signature_of([part for part in parts[start:] if part.type != "function_body"], code)


def _use_interpolated(reading: Reading) -> None:
    """The grammar takes the `$name` in a string for text."""
    for string in reading.captures.nodes("interpolated"):
        for found in _INTERPOLATED.finditer(reading.code, string.start_byte, string.end_byte):
            reading.use_name_at(found[1].decode(), found.start(1))


def _use_annotation_values(reading: Reading) -> None:
    """In Java, `@A(1)` is `@A(value = 1)`."""
    for annotation in reading.captures.nodes("decorator"):
        name, arguments = (annotation.child_by_field_name(field) for field in ("name", "arguments"))
        for argument in parts_of(arguments)[:1]:
            if name and argument.type != "element_value_pair":
                reading.use(argument, reading.expressions.member(reading.expressions.of(name), "value"))


def read(unit: SourceUnit) -> Parsed:
    reading = Reading(unit, _Kotlin() if unit.grammar == "kotlin" else _Java())
    _use_interpolated(reading)
    _use_annotation_values(reading)
    for draft in reading.drafts:
        # An anonymous class extends what follows `new`, and a companion's members are its class's.
        creation = draft.node.parent if draft.node.type == "class_body" else None
        if created := creation and creation.child_by_field_name("type"):
            draft.bases.append(records.Base(reading.expressions.of(created), "extends", "", created.start_point[0] + 1))
        elif draft.node.type == "companion_object" and draft.parent:
            companion = reading.expressions.make(records.DEFINED, draft.number)
            draft.parent.bases.append(records.Base(companion, "extends", "", draft.node.start_point[0] + 1))
    routes.read(reading)
    return Parsed(imports.facts_of(reading, unit), record_of(reading), list(markers_of(unit.text, unit.name)))
