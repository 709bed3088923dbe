"""The stream `imports`: what each file imports, as written."""

from codegenie import sdk
from probes.facts.source.unit import SourceUnit, line_of, text_of


def extract(unit: SourceUnit) -> object:
    if not unit.is_ecmascript:
        return None
    sources = (statement.child_by_field_name("source") for statement in unit.root.children)
    return [[sdk.Identifier(text_of(source)[1:-1]), "value", line_of(source)] for source in sources if source]
