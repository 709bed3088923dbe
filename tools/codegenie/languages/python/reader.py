"""Reads a Python file."""

import re
from collections import Counter

from tree_sitter import Node

from codegenie import sdk
from codegenie.languages import records
from codegenie.languages.extraction.dialect import Dialect, child_of_type, parts_of
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.extraction.record import record_of
from codegenie.languages.extraction.scopes import Draft
from codegenie.languages.python import imports, routes
from codegenie.languages.python.markers import markers_of
from codegenie.languages.unit import Parsed, SourceUnit

_GETTER = re.compile(rb"@[\w.]*(?:property|\.setter)\b")
_FIXTURE = re.compile(rb"@[\w.]*fixture\b(?s:.){0,500}?\bdef (\w+)")
_LISTS = ("list", "tuple", "expression_list")


class _Python(Dialect):
    queries = ("python/common.scm", "python/python.scm")
    members_in_scope = "in_class_body"
    hoists = True
    classes_are_values = True
    constructors = ("__init__",)
    built_in_nodes = frozenset(
        {"string", "concatenated_string", "integer", "float", "list", "dictionary", "set", "tuple"}
        | {"list_comprehension", "set_comprehension", "dictionary_comprehension"}
    )
    top_types = frozenset({"Any", "object"})
    path_nodes = frozenset({"dotted_name"})

    def flags(self, draft: Draft) -> int:
        outer = draft.node.parent if draft.kind == "method" else None
        decorators = (
            b"".join(part.text or b"" for part in parts_of(outer)[:-1]) if outer and outer.type != "block" else b""
        )
        return (records.GETTER if _GETTER.search(decorators) else 0) | (
            records.BODILESS if b"abstract" in decorators else 0
        )

    def read_import(self, node: Node, reading: Reading) -> None:
        reading.captures.silence(node)
        expressions, source = reading.expressions, node.child_by_field_name("module_name")
        module = expressions.module("".join(reading.text(source).split())) if source else None
        if module is not None and child_of_type(node, "wildcard_import"):
            reading.alias("*", node, module)
        for item in node.children_by_field_name("name") if node.type != "future_import_statement" else ():
            original, alias = item.child_by_field_name("name") or item, item.child_by_field_name("alias")
            name = "".join(reading.text(original).split())
            if module is None:
                name = name if alias else name.partition(".")[0]
                expression = expressions.module(name)
            else:
                expression = expressions.member(module, name)
                reading.use(original, expression, records.IMPORT)
            reading.alias(reading.text(alias) if alias else name, item, expression)


def _listed(reading: Reading, variable: str) -> tuple[list[Node], bool]:
    """The strings that the module puts in a list, and whether that is all that it holds."""
    strings: list[Node] = []
    is_literal, values = True, 0
    for found in re.finditer(rb"(?m)^[ \t]*+(%b)\s*+(?::[^=\n]*+)?\+?=" % variable.encode(), reading.code):
        name = reading.root.descendant_for_byte_range(*found.span(1))
        if value := name and name.parent and name.parent.child_by_field_name("right"):
            items = parts_of(value) if value.type in _LISTS else [value]
            strings += filter(None, (child_of_type(item, "string_content") for item in items))
            is_literal, values = is_literal and all(item.type == "string" for item in items), values + 1
    return strings, is_literal and values > 0


def _mark_exports(reading: Reading) -> None:
    """`__all__` says what is exported, or else the lack of a leading underscore."""
    strings, is_whole = _listed(reading, "__all__") if b"__all__" in reading.code else ([], False)
    listed = set(map(reading.text, strings))
    for node in strings:
        for expression in (
            reading.meanings(reading.text(node), node.start_byte) if reading.text(node).isidentifier() else ()
        ):
            reading.use(node, expression, records.IMPORT)
    for draft in reading.drafts:
        is_public = not draft.name.startswith("_") or (draft.name.startswith("__") and draft.name.endswith("__"))
        if draft.parent:
            is_public = is_public and bool(draft.parent.flags & records.EXPORTED)
        elif is_whole:
            is_public = draft.name in listed
        draft.flags |= records.EXPORTED if is_public else 0
        draft.flags |= records.LOCAL if draft.name == "__all__" else 0


def _name_listed_submodules(reading: Reading, text: str) -> None:
    """A name that stands only in `__all__` may be a submodule, which a star import then loads."""
    counts = Counter(re.findall(r"\w+", text))
    for node in _listed(reading, "__all__")[0]:
        if counts[name := reading.text(node)] == 1:
            for path in (f"./{name}.py", f"./{name}/__init__.py"):
                reading.add_literal("path", path, node.start_point[0] + 1)


def _use_fixtures(reading: Reading) -> None:
    """A fixture of this file's own is linked. Any other may be in whatever pytest has loaded."""
    fixtures = {name.decode() for name in _FIXTURE.findall(reading.code)}
    own = fixtures.intersection(draft.name for draft in reading.drafts if not draft.parent)
    for draft in (draft for draft in reading.drafts if draft.name.startswith("test") or draft.name in fixtures):
        parameters = draft.node.child_by_field_name("parameters")
        for parameter in parts_of(parameters) if parameters else ():
            node = parameter if parameter.type == "identifier" else child_of_type(parameter, "identifier")
            if not node or "default" in parameter.type or (name := reading.text(node)) in ("self", "cls"):
                continue
            if name in own and name != draft.name:
                meant = reading.meanings(name, len(reading.code) + 1)
            else:
                meant = [reading.expressions.member(records.UNKNOWN, name)]
            for expression in meant:
                reading.use(node, expression, records.FIXTURE)


def read(unit: SourceUnit) -> Parsed:
    reading = Reading(unit, _Python())
    _mark_exports(reading)
    routes.read(reading)
    if "test" in unit.name or b"fixture" in unit.code:
        _use_fixtures(reading)
    for node in _listed(reading, "pytest_plugins")[0] if b"pytest_plugins" in unit.code else ():
        if re.fullmatch(r"[\w.]{1,200}", name := reading.text(node)):
            reading.add_literal("plugin", name, node.start_point[0] + 1)
    if unit.name == "__init__.py" and b"__all__" in unit.code:
        _name_listed_submodules(reading, unit.text)
    named = [(sdk.Identifier(module), list[str](), "named", line) for module, _, line in reading.imports]
    return Parsed([*imports.extract(unit), *named], record_of(reading), list(markers_of(unit.text, unit.name)))
