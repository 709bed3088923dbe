"""The calls of a constructor that do not name its class."""

from collections.abc import Iterator

from tree_sitter import Node

from codegenie.languages import records
from codegenie.languages.extraction.reading import Reading


def _written(reading: Reading) -> Iterator[tuple[Node, bool]]:
    """As in `super()` and `new static()`. Each with whether it calls the base's."""
    captures = reading.captures
    yield from ((node, reading.text(node) in ("super", "base")) for node in captures.nodes("construct"))
    for _, _, captured in captures.matches.get("new", ()):
        if (form := captures.forms.get(captured["of"][0].id)) and form[1] == "self":
            yield captured["of"][0], False


def _implied(reading: Reading) -> Iterator[tuple[Node, bool]]:
    """Where a constructor is named for its class, one that calls no other calls its base's."""
    if "" in reading.dialect.constructors:
        delegating = {reading.enclosing(node.start_byte) for node in reading.captures.nodes("construct")}
        for draft in reading.drafts:
            if draft.kind == "constructor" and draft.number not in delegating and not draft.flags & records.BODILESS:
                yield draft.name_node, True


def read(reading: Reading) -> None:
    expressions = reading.expressions
    for node, is_of_base in (*_written(reading), *_implied(reading)):
        scope = reading.scopes.at(node.start_byte).nearest("type")
        if not (scope and scope.draft):
            continue
        if not is_of_base:
            reading.use(node, expressions.make(records.DEFINED, scope.draft.number), records.CALL | records.INDIRECT)
        elif bases := scope.draft.bases:
            reading.use(node, expressions.without_arguments(bases[0].expression), records.CALL | records.INDIRECT)
