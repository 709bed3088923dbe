"""Writes down what was read of a file."""

from tree_sitter import Node

from codegenie.languages import records
from codegenie.languages.extraction import constructions
from codegenie.languages.extraction.literals import path_literals
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.extraction.scopes import Draft
from codegenie.languages.records import CALLABLE_KINDS, NO_DEFINITION, UNKNOWN, Definition, Record


def _type_of(draft: Draft, reading: Reading) -> int:
    expressions = reading.expressions
    if draft.kind == "namespace":
        return draft.stands_for
    if draft.kind in CALLABLE_KINDS and (declared := draft.node.child_by_field_name("return_type")):
        return expressions.instance(expressions.of(declared))
    # A function that is assigned to a name has that name's type, which is not its result's.
    is_assigned = draft.kind in CALLABLE_KINDS and draft.name_node.start_byte < draft.node.start_byte
    if not is_assigned and (typed := next(filter(expressions.is_typed, draft.sources), None)):
        return expressions.held_by(typed)
    if draft.kind in CALLABLE_KINDS:
        scope = reading.declarations.scope_of.get(draft.node.id)
        return expressions.returned_by(scope) if scope else UNKNOWN
    is_name = reading.captures.claimed.__contains__
    return expressions.union(
        [expressions.held_by(node) if is_name(node.id) else expressions.of(node) for node in draft.sources]
    )


def _callbacks(draft: Draft, reading: Reading) -> list[tuple[int, int]]:
    scope, expressions = reading.declarations.scope_of.get(draft.node.id), reading.expressions
    callbacks = []
    for position, parameter in enumerate(scope.parameters if scope else ()):
        if expressions.is_typed(parameter):
            held = expressions.list[expressions.held_by(parameter)]
            if held and expressions.list[held[1]][0] == records.FUNCTION:
                callbacks.append((position, held[1]))
    return callbacks


def _definition(draft: Draft, reading: Reading) -> Definition:
    is_callable = draft.kind in CALLABLE_KINDS
    row, column = draft.node.end_point
    return Definition(
        draft.name,
        draft.kind,
        draft.container,
        *reading.place(draft.name_node),
        end_line=row + 1 if column or not row else row,
        signature=reading.dialect.signature(draft.node, reading.code) if is_callable else None,
        flags=draft.flags,
        parent=draft.parent.number if draft.parent else NO_DEFINITION,
        type=_type_of(draft, reading) if draft.name and draft.kind not in records.TYPE_KINDS else UNKNOWN,
        owner=reading.expressions.of(draft.owner) if draft.owner else UNKNOWN,
        bases=draft.bases,
        callbacks=_callbacks(draft, reading) if is_callable else [],
    )


def first_error(root: Node) -> int | None:
    """The line of the first syntax that was not understood. A token that the parser only had to supply hides nothing."""
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        if node.is_error:
            return node.start_point[0] + 1
        pending += [child for child in reversed(node.children) if child.has_error]
    return None


def record_of(reading: Reading) -> Record:
    constructions.read(reading)
    definitions = [_definition(draft, reading) for draft in reading.drafts]
    imported = {expression[1] for expression in reading.expressions.list[1:] if expression[0] == records.MODULE}
    data = {
        "namespace": reading.namespace,
        "error_line": first_error(reading.root),
        "build_constraint": reading.build_constraint,
        "definitions": definitions,
        "exports": reading.exports,
        "uses": reading.uses,
        "routes": reading.routes,
        "mounts": reading.mounts,
        "literals": reading.literals + path_literals(reading.code, imported),
        "expressions": reading.expressions.list,
    }
    return Record({key: value for key, value in data.items() if value})
