"""Reads a Starlark file."""

import re

from tree_sitter import Node

from codegenie import sdk
from codegenie.languages import records
from codegenie.languages.extraction.dialect import Dialect, child_of_type, parts_of
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.extraction.record import record_of
from codegenie.languages.extraction.scopes import Draft
from codegenie.languages.starlark.resolver import StarlarkFile
from codegenie.languages.unit import Parsed, SourceUnit

_OWN_NAME = re.compile(r"""(?m)^(?:module|workspace)\(([^)]*)\)""")
_NAME = re.compile(r"""\b(?:repo_)?name\s*=\s*["']([\w.-]+)["']""")
_FRAMEWORKS = {"skylib": r"\b(?:unittest|analysistest)\.make\(", "rules_testing": r"@rules_testing//lib:\w*test"}


class _Starlark(Dialect):
    queries = ("python/common.scm", "starlark/starlark.scm")
    hoists = True
    built_in_nodes = frozenset({"string", "integer", "list", "dictionary"})

    def flags(self, draft: Draft) -> int:
        return 0 if draft.name.startswith("_") else records.EXPORTED

    def read_import(self, node: Node, reading: Reading) -> None:
        reading.captures.silence(node)
        arguments = parts_of(node.child_by_field_name("arguments"))
        strings = [
            child_of_type(argument.child_by_field_name("value") or argument, "string_content") for argument in arguments
        ]
        if not (strings and strings[0]):
            return
        label = reading.text(strings[0])
        reading.imports.append((sdk.Identifier(label), "", node.start_point[0] + 1))
        for argument, original in zip(arguments[1:], strings[1:], strict=True):
            if original:
                expression = reading.use_path([original], reading.expressions.module(label))
                reading.alias(
                    reading.text(argument.child_by_field_name("name") or original), node, expression, is_exported=False
                )


def read(unit: SourceUnit) -> Parsed:
    reading = Reading(unit, _Starlark())
    names = [sdk.Identifier(name) for call in _OWN_NAME.findall(unit.text) for name in _NAME.findall(call)]
    facts = StarlarkFile(loads=[(label, line) for label, _, line in reading.imports], repository_names=[*names])
    markers = [
        name for name, pattern in _FRAMEWORKS.items() if unit.name.endswith(".bzl") and re.search(pattern, unit.text)
    ]
    return Parsed(facts, record_of(reading), markers)
