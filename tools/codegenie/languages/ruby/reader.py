"""Reads a Ruby file."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codegenie import sdk
from codegenie.languages import namespaces, records
from codegenie.languages.extraction.dialect import Dialect
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.extraction.record import record_of
from codegenie.languages.extraction.scopes import Draft
from codegenie.languages.routing import Routing
from codegenie.languages.ruby import routes
from codegenie.languages.unit import Parsed, SourceUnit
from codegenie.sdk.redaction import redact

_LOADERS = ("require", "require_relative", "load", "autoload")
_BESIDE = re.compile(
    r"""File\.(?:expand_path\(\s*["']([^"'#]+)["'],\s*(__dir__|__FILE__)|join\(\s*__dir__,\s*["']([^"'#]+)["'])\s*\)"""
)


class _Ruby(Dialect):
    queries = ("ruby/ruby.scm",)
    members_in_scope = "always"
    hoists = True
    classes_are_values = True
    constructors = ("initialize",)
    built_in_nodes = frozenset({"string", "integer", "array", "hash"})
    path_nodes = frozenset({"scope_resolution"})

    def declared(self, node: Node, name: Node, kind: records.Kind) -> tuple[Node, records.Kind]:
        """`def size=` is called as `size`."""
        return name.named_children[0] if name.type == "setter" else name, kind

    def flags(self, draft: Draft) -> int:
        if draft.kind == "interface":
            draft.kind = "namespace"
        return records.EXPORTED


def _requires(routing: Routing) -> Iterator[tuple[str, str, int]]:
    """A path from the file's own folder starts with `./`, and `*` stands for what is computed."""
    for call in routing.calls():
        if call.name not in _LOADERS or call.receiver or not call.arguments:
            continue
        argument = call.arguments[-1]
        if beside := _BESIDE.fullmatch(routing.text(argument)):
            path = (
                f"./{routing.reading.path.rpartition('/')[2]}/{beside[1]}"
                if beside[2] == "__FILE__"
                else f"./{beside[1] or beside[3]}"
            )
        elif (text := routing.string(argument)) is not None or call.name != "load":
            path = re.sub(r"[#$]\{.*", "*", (text or "*").replace("#{__dir__}", "."), flags=re.DOTALL)
            path = f"./{path}" if call.name == "require_relative" else path
        else:
            continue
        yield redact(path), "", call.node.start_point[0] + 1


def _call_overridden(reading: Reading) -> None:
    """`super` calls the method of the same name."""
    for node in reading.captures.nodes("overridden"):
        number = reading.enclosing(node.start_byte)
        if number != records.NO_DEFINITION and (owner := (method := reading.drafts[number]).parent):
            called = reading.expressions.member(reading.expressions.make(records.SUPER, owner.number), method.name)
            reading.use(node, called, records.CALL | records.INDIRECT)


def read(unit: SourceUnit) -> Parsed:
    reading = Reading(unit, _Ruby())
    _call_overridden(reading)
    routing = Routing(reading)
    reading.imports += _requires(routing)
    if ".routes.draw" in unit.text or "config/routes/" in unit.path:
        routes.read(routing)
    facts = namespaces.facts_of(reading)
    facts["uses"] = [use for use in facts["uses"] if use[0].rpartition(".")[2][:1].isupper()]
    modules = (draft.qualified for draft in reading.drafts if draft.kind == "namespace")
    facts["declares"] = sorted({*facts["declares"], *map(sdk.Identifier, modules)})
    return Parsed(facts, record_of(reading))
