"""All that one parse of a source file yields, by stream."""

import importlib

from codegenie import sdk
from codegenie.languages import discovery, generated, records, shell_outs
from codegenie.languages.ecmascript import reflection
from codegenie.languages.records import Definition, Record
from codegenie.languages.unit import Parsed, SourceUnit
from codegenie.sdk import Identifier
from codegenie.syntax.languages import language_of

_COARSE_KINDS = {"constant": "variable", "constructor": "method"}


def _is_in_outline(definition: Definition, definitions: list[Definition]) -> bool:
    if definition.flags & records.LOCAL or definition.kind in ("field", "extension") or not definition.name:
        return False
    holder = definitions[definition.parent].kind if definition.parent >= 0 else "namespace"
    return holder == "namespace" or (holder in records.TYPE_KINDS and definition.kind not in records.VALUE_KINDS)


def _symbols(parsed: Parsed, record: Record, unit: SourceUnit) -> object:
    """The rows of `symbol_graph`. They have a stream of their own, since most edits change none of them."""
    definitions, supertypes = [], []
    for found in record.definitions:
        if not found.flags & records.LOCAL:
            subtype = Identifier(found.qualified)
            supertypes += [
                [base.line, subtype, base.relation, Identifier(base.written)] for base in found.bases if base.written
            ]
        if _is_in_outline(found, record.definitions):
            names = [Identifier(found.name), Identifier(_COARSE_KINDS.get(found.kind, found.kind))]
            container, signature = (text and Identifier(text) for text in (found.container, found.signature))
            exported = bool(found.flags & records.EXPORTED)
            definitions.append([found.line, found.col, found.end_line, *names, container, exported, signature])
    reexports = [[line, *(text and Identifier(text) for text in texts)] for line, *texts in parsed.reexports]
    # An error further down leaves the outline around it whole.
    nodes = (unit.root, *unit.root.children) if record.error_line and unit.grammar else ()
    error_line = next((node.start_point[0] + 1 for node in nodes if node.is_error), None)
    rows = [definitions, supertypes, reexports]
    return [*rows, error_line] if any(rows) or error_line else None


def _literals(record: Record) -> object:
    """Without their lines, so that few edits change the stream."""
    literals = sorted({(Identifier(kind), Identifier(text)) for kind, text, _ in record.literals})
    constraint = record.build_constraint and Identifier(record.build_constraint)
    return {"literals": literals, "build_constraint": constraint} if literals or constraint else None


def streams_of(file: sdk.SourceFile) -> dict[str, object]:
    """Every file that was read has an entry in `imports`."""
    language = language_of(file.path)
    if not (language and language.reader):
        return {}
    unit = SourceUnit(file, language)
    # On demand: a shard seldom holds more than one language, and each reader compiles its patterns.
    parsed: Parsed = importlib.import_module(f"codegenie.languages.{language.reader}.reader").read(unit)
    record = parsed.record
    markers = {*parsed.test_markers, *discovery.markers_of(unit)}
    streams = {
        # As text, since its free text is redacted already, and the aggregate only passes it on.
        "code": record and Identifier(record.to_json()),
        "generated": generated.extract(unit),
        "imports": parsed.imports,
        "literals": _literals(record) if record else None,
        "reflection": reflection.extract(unit),
        "shell_outs": shell_outs.extract(unit),
        "symbols": _symbols(parsed, record, unit) if record and not generated.is_minified(unit) else None,
        "test_markers": sorted(markers) or None,
    }
    return {stream: facts for stream, facts in streams.items() if facts is not None}
