"""`outline`."""

from dataclasses import dataclass

from codegenie.languages.records import LOCAL
from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.linking.code import label_of
from codegenie.query.linking.stored import StoredCode
from codegenie.query.snapshot import Snapshot
from codegenie.query.usage import PARTLY_PARSED, has_records, records_basis
from codegenie.query.verb import Tool, Verb
from codegenie.query.verbs.symbols import KIND_OF, SymbolMatch
from codegenie.syntax.languages import language_of


@dataclass(frozen=True)
class OutlineEntry(SymbolMatch):
    signature: str | None = None
    """A function's parameters and result. Strings are emptied."""


def outline(snapshot: Snapshot, file: str) -> Answer[OutlineEntry]:
    """What a file defines, with signatures, in its order."""
    path = snapshot.find_file(file) or snapshot.find_new_file(file)
    if path is None:
        raise snapshot.unknown_file(file)
    if not has_records(snapshot):
        return records_basis(snapshot).answer([])
    code, language = snapshot.index.view(StoredCode), language_of(path)
    source = code.linker.names.file(path)
    basis = Basis(snapshot).needs(
        "symbol_graph", where=path.__eq__, losses=lambda lost: lost == path and not source.exists
    )
    if path in code.partial:
        basis.gap("parse_error", path, PARTLY_PARSED, code.partial[path])
    elif not source.exists:
        basis.gap(
            "language_not_read",
            path,
            f"definitions are not read in {language.name if language else 'this kind of file'}: {{}}",
        )
    entries = []
    for found in sorted(source.record.definitions, key=lambda found: (found.line, found.col)):
        if found.name and found.kind != "extension" and not found.flags & LOCAL:
            container = label_of(source.record, found, source.reader).removesuffix(found.name).removesuffix(".") or None
            entries.append(
                OutlineEntry(
                    found.name, KIND_OF[found.kind], path, found.line, found.end_line, container, found.signature
                )
            )
    return basis.answer(entries)


VERB = Verb(outline, "FILE", [Tool("outline_file")])
