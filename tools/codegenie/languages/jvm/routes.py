"""The routes of Spring's annotated controllers."""

import re

from tree_sitter import Node

from codegenie.languages.extraction.dialect import parts_of
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.records import UNKNOWN, Router, joined
from codegenie.languages.routing import ANY, Routing

_MAPPING = re.compile(r"@(?:[\w.]+\.)?(Get|Post|Put|Patch|Delete|Request)Mapping\b")
_ARGUMENT_LISTS = ("annotation_argument_list", "value_arguments", "constructor_invocation")
_ARRAYS = ("element_value_array_initializer", "collection_literal")


def _arguments(annotation: Node, routing: Routing) -> dict[str, list[Node]]:
    """By name. Those without one are `value`."""
    arguments: dict[str, list[Node]] = {}
    while (parts := parts_of(annotation)) and parts[-1].type in _ARGUMENT_LISTS:
        annotation = parts[-1]
    for argument in parts_of(annotation) if annotation.type in _ARGUMENT_LISTS else ():
        *name, value = parts_of(argument) if argument.type in ("element_value_pair", "value_argument") else [argument]
        values = parts_of(value) if value.type in _ARRAYS else [value]
        arguments.setdefault(routing.text(name[0]) if name else "value", []).extend(values)
    return arguments


def read(reading: Reading) -> None:
    if b"Mapping" not in reading.code or b"@FeignClient" in reading.code:  # That one describes another's routes.
        return
    routing = Routing(reading)
    prefixes: dict[int, list[str]] = {}
    for annotation, draft in routing.decorators():
        if not (found := _MAPPING.match(routing.text(annotation))):
            continue
        arguments = _arguments(annotation, routing)
        paths = [*map(routing.path, arguments.get("value") or arguments.get("path") or ())] or [""]
        if draft.kind != "method":
            prefixes[draft.number] = paths
            continue
        listed = [routing.text(method).rpartition(".")[2] for method in arguments.get("method", ())]
        for method in [found[1].upper()] if found[1] != "Request" else listed or [ANY]:
            for prefix in prefixes.get(draft.parent.number if draft.parent else -1, [""]):
                for path in paths:
                    routing.add(Router(UNKNOWN), method, joined(prefix, path), draft.qualified, annotation)
