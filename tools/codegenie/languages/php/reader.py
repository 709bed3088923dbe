"""Reads a PHP file."""

import re

from tree_sitter import Node

from codegenie.languages import namespaces, records
from codegenie.languages.extraction.dialect import Dialect, child_of_type, parts_of
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.extraction.record import record_of
from codegenie.languages.extraction.scopes import Draft
from codegenie.languages.unit import Parsed, SourceUnit

# A path, perhaps from the file's folder or one above it, and whatever is computed after it.
_INCLUDED = re.compile(
    r"""(?s)\(?\s*(?P<start>(?:dirname\()*(?:__DIR__|__FILE__)(?:,\s*\d)?\)*\s*\.\s*)?["'](?P<path>[\w./-]+)(?:["']\s*\)?|(?P<rest>.+))"""
)


class _Php(Dialect):
    queries = ("php/php.scm",)
    hoists = True
    variable_sign = "$"
    constructors = ("__construct",)
    signature_fields = ("parameters", "return_type")
    built_in_nodes = frozenset({"string", "encapsed_string", "integer", "array_creation_expression", "primitive_type"})
    top_types = frozenset({"mixed", "object"})
    path_nodes = frozenset({"qualified_name", "namespace_name"})

    def flags(self, draft: Draft) -> int:
        node = draft.node.parent if draft.kind in records.VALUE_KINDS else draft.node
        visibility = child_of_type(node, "visibility_modifier")
        flags = 0 if visibility and visibility.text == b"private" else records.EXPORTED
        return flags | (records.BODILESS if draft.kind == "method" and child_of_type(node, "abstract_modifier") else 0)

    def read_import(self, node: Node, reading: Reading) -> None:
        def names(path: Node | None) -> list[Node]:
            return reading.captures.segments.get(path.id, [path]) if path else []

        reading.captures.silence(node)
        outer = names(child_of_type(node, "namespace_name"))
        if node.type == "namespace_definition":
            reading.namespace = ".".join(map(reading.text, outer))
            return
        for clause in parts_of(node.child_by_field_name("body") or node):
            if clause.type == "namespace_use_clause":
                path = [*outer, *names(parts_of(clause)[0])]
                bound = reading.text(clause.child_by_field_name("alias") or path[-1])
                reading.alias(
                    bound, clause, reading.use_path(path, reading.expressions.make(records.ROOT)), is_exported=False
                )
                reading.imports.append((".".join(map(reading.text, path)), bound, clause.start_point[0] + 1))


def _included_path(written: str) -> str:
    """From the file's own folder. `*` stands for what is computed."""
    found = _INCLUDED.fullmatch(written)
    if not found:
        return "*"
    start = found["start"] or ""
    levels = (
        start.count("dirname") - start.count("__FILE__") + sum(int(digit) - 1 for digit in re.findall(r"\d", start))
    )
    return f"./{'../' * levels}{found['path'].lstrip('/')}{'*' if found['rest'] else ''}"


def read(unit: SourceUnit) -> Parsed:
    reading = Reading(unit, _Php())
    for node in reading.captures.nodes("included"):  # These bind no name.
        reading.imports.append((_included_path(reading.text(parts_of(node)[-1])), "", node.start_point[0] + 1))
    facts = namespaces.facts_of(reading)
    facts["uses"] = [use for use in facts["uses"] if "$" not in use[0]]
    return Parsed(facts, record_of(reading))
