"""Reads a Go file."""

import re

from tree_sitter import Node

from codegenie import sdk
from codegenie.languages import records
from codegenie.languages.extraction.dialect import Dialect, parts_of
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.extraction.record import record_of
from codegenie.languages.extraction.scopes import Draft
from codegenie.languages.go import routes
from codegenie.languages.go.resolver import GoFile
from codegenie.languages.unit import Parsed, SourceUnit
from codegenie.sdk.paths import folder_of

_CONSTRAINT = re.compile(r"//(?:go:build| \+build) ([\w.!&|(), \t]{1,300}?)\s*")
_TEST_TAG = re.compile(r"(?<![!\w])(integration|e2e|smoke)\b")
_EMBED = re.compile(rb"(?m)^[ \t]*//go:embed[ \t]+(.{1,1000})")
_PATTERN = re.compile(r'"([^"]+)"|`([^`]+)`|(\S+)')


class _Go(Dialect):
    queries = ("go/go.scm",)
    signature_fields = ("type_parameters", "parameters", "result")
    built_in_nodes = frozenset({"interpreted_string_literal", "raw_string_literal", "int_literal"})
    top_types = frozenset({"any"})

    def flags(self, draft: Draft) -> int:
        return records.EXPORTED if draft.name[:1].isupper() else 0

    def read_import(self, node: Node, reading: Reading) -> None:
        reading.captures.silence(node)
        if node.type == "package_clause":
            reading.namespace = f"{folder_of(reading.path)}:{''.join(map(reading.text, parts_of(node)))}"
        elif (path := node.child_by_field_name("path")) and (specifier := reading.text(path).strip('"`')):
            reading.imports.append((specifier, "", path.start_point[0] + 1))
            # With no name of its own it goes by its package's, which only the import graph knows.
            if name := node.child_by_field_name("name"):
                reading.alias(
                    reading.text(name).replace(".", "*"), name, reading.expressions.module(specifier), is_exported=False
                )


def _build_constraint(reading: Reading) -> str | None:
    for node in reading.root.children:
        if node.type != "comment":
            break
        if found := _CONSTRAINT.fullmatch(reading.text(node)):
            return found[1]
    return None


def read(unit: SourceUnit) -> Parsed:
    reading = Reading(unit, _Go())
    reading.build_constraint = _build_constraint(reading)
    routes.read(reading)
    for found in _EMBED.finditer(unit.code):
        line = unit.code.count(b"\n", 0, found.start()) + 1
        for pattern in _PATTERN.finditer(found[1].decode(errors="replace")):
            reading.add_literal("embed", pattern[pattern.lastindex or 0].removeprefix("all:"), line)
    imports = GoFile(
        package=sdk.Identifier(reading.namespace.rpartition(":")[2]),
        ignored=reading.build_constraint == "ignore",
        imports=[(sdk.Identifier(specifier), line) for specifier, _, line in reading.imports],
    )
    tags = _TEST_TAG.findall(reading.build_constraint or "") if unit.name.endswith("_test.go") else []
    return Parsed(imports, record_of(reading), tags)
