"""Reads a C# file."""

from tree_sitter import Node

from codegenie import sdk
from codegenie.languages import namespaces, records
from codegenie.languages.csharp import routes
from codegenie.languages.csharp.resolver import CsharpFile
from codegenie.languages.extraction.dialect import Dialect, child_of_type, parts_of
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.extraction.record import record_of
from codegenie.languages.extraction.scopes import Draft
from codegenie.languages.extraction.signatures import signature_of
from codegenie.languages.unit import Parsed, SourceUnit


class _Csharp(Dialect):
    queries = ("csharp/csharp.scm",)
    members_in_scope = "always"
    constructors = ("",)
    built_in_nodes = frozenset({"string_literal", "integer_literal", "predefined_type"})
    top_types = frozenset({"object", "dynamic"})
    path_nodes = frozenset({"qualified_name", "generic_name", "alias_qualified_name"})

    def flags(self, draft: Draft) -> int:
        node, parent = draft.node, draft.parent
        if node.type == "variable_declarator" and node.parent and node.parent.parent:
            node = node.parent.parent
        words = {part.text for part in node.children if part.type == "modifier"}
        draft.kind = "constant" if b"const" in words else draft.kind
        is_open = bool(words & {b"public", b"protected"}) or draft.kind == "namespace"
        is_open = is_open or bool(parent and parent.kind in ("interface", "enum"))
        flags = records.EXPORTED if is_open and (not parent or parent.flags & records.EXPORTED) else 0
        first = next(iter(parts_of(node.child_by_field_name("parameters"))), None)
        flags |= records.EXTENDS_OTHERS if first and (first.text or b"").startswith(b"this ") else 0
        return flags | (records.BODILESS if b"abstract" in words else 0)

    def signature(self, node: Node, code: bytes) -> str | None:
        parameters = super().signature(node, code)
        result = node.child_by_field_name("returns")
        return f"{parameters}: {signature_of([result], code)}" if result else parameters

    def read_import(self, node: Node, reading: Reading) -> None:
        reading.captures.silence(node)
        target, alias = parts_of(node)[-1], node.child_by_field_name("name")
        segments = reading.captures.segments.get(target.id, [target])
        bound = reading.text(alias) if alias and alias != target else "*"
        reading.alias(
            bound, node, reading.use_path(segments, reading.expressions.make(records.ROOT)), is_exported=False
        )
        bound = "global" if bound == "*" and child_of_type(node, "global") else bound
        reading.imports.append((".".join(map(reading.text, segments)), bound, node.start_point[0] + 1))


def _declared_type(made: Node) -> Node | None:
    """For a `new()` that is the whole value of a variable or property, or the result of a method."""
    holder = made.parent
    if holder and holder.type in ("variable_declarator", "arrow_expression_clause"):
        holder = holder.parent
    elif holder and holder.type == "return_statement":
        while holder and (holder.type == "block" or holder.type.endswith(("_statement", "_clause"))):
            holder = None if holder.type == "local_function_statement" else holder.parent
    if not holder or holder.type not in ("variable_declaration", "property_declaration", "method_declaration"):
        return None
    declared = holder.child_by_field_name("type") or holder.child_by_field_name("returns")
    is_async = any(part.text == b"async" for part in holder.children if part.type == "modifier")
    return None if is_async else declared


def _use_target_types(reading: Reading) -> None:
    expressions = reading.expressions
    for made in reading.captures.nodes("target_typed"):
        declared = _declared_type(made)
        meant = expressions.without_arguments(expressions.of(declared)) if declared else records.UNKNOWN
        if not reading.filed_name(meant):
            meant = expressions.member(records.UNKNOWN, records.UNNAMED_TYPE)
        reading.use(made, meant, records.CALL | records.INDIRECT)


def read(unit: SourceUnit) -> Parsed:
    reading = Reading(unit, _Csharp())
    for attribute in reading.captures.nodes("decorator"):  # `[Cached]` names the class `CachedAttribute`.
        if (name := attribute.child_by_field_name("name")) and name.type == "identifier":
            reading.use(name, reading.expressions.free(f"{reading.text(name)}Attribute", name.start_byte), records.CALL)
    _use_target_types(reading)
    routes.read(reading)
    extensions = (draft for draft in reading.drafts if draft.flags & records.EXTENDS_OTHERS and draft.parent)
    members = {name: use.line for name, use in reversed([*reading.all_uses()]) if use.flags & records.CALL}
    facts = CsharpFile(
        **namespaces.facts_of(reading),
        extensions=sorted(
            {sdk.Identifier(f"{(draft.parent and draft.parent.container) or ''}.{draft.name}") for draft in extensions}
        ),
        calls=members,
    )
    return Parsed(facts, record_of(reading))
