"""Joins indexes into one table of symbols."""

from collections.abc import Sequence

from codegenie.indexes import scip
from codegenie.indexes.scip_symbol import parse_symbol
from codegenie.sdk.paths import ROOT, join
from codegenie_schemas.slices.scip_index import (
    Document,
    Index,
    Relationship,
    ScipIndexFacts,
    Symbol,
    Unindexed,
    language_of,
)


def _symbol(text: str) -> Symbol:
    parsed = parse_symbol(text)
    return Symbol(symbol=str(text), name=parsed.name, container=parsed.container, kind=parsed.kind)


class Merger:
    def __init__(self, names: Sequence[str]) -> None:
        self._names, self._is_listed = names, set(names).__contains__
        self._sources: list[Index] = []
        self._numbers: dict[str, int] = {}
        self._relationships: set[tuple[int, int, str]] = set()
        self._documents: dict[str, Document] = {}

    @property
    def paths(self) -> list[str]:
        return list(self._documents)

    def add_failure(self, source: Index) -> None:
        self._sources.append(source)

    def add(self, source: Index, index: scip.Index) -> None:
        """A file stays with the first index that has it."""
        new = [self._numbers.setdefault(symbol, len(self._numbers)) for symbol in index.symbols]
        self._relationships.update((new[symbol], new[target], kind) for symbol, target, kind in index.relationships)
        parts: dict[str, list[scip.Document]] = {}  # Some indexers write a file once for each project that has it.
        for document in index.documents:
            if path := join(source.root or ROOT, document.path):
                parts.setdefault(path, []).append(document)
        for path, own in parts.items():
            if self._is_listed(path) and path not in self._documents:
                self._documents[path] = _document(path, source.id, own, new)
        elsewhere = [path for path in parts if path not in self._documents or self._documents[path].index != source.id]
        self._sources.append(source.model_copy(update={"other_files": sorted(elsewhere) if source.prebuilt else []}))

    def facts(self) -> ScipIndexFacts:
        return ScipIndexFacts(
            sources=self._sources,
            symbols=list(map(_symbol, self._numbers)),
            relationships=[
                Relationship.model_validate({"symbol": symbol, "target": target, "kind": kind})
                for symbol, target, kind in sorted(self._relationships)
            ],
            documents=[document for _, document in sorted(self._documents.items())],
            unindexed=[
                Unindexed(path=name, language=language)
                for name in self._names
                if name not in self._documents and (language := language_of(name))
            ],
        )


def _document(path: str, index_id: str, parts: list[scip.Document], new: list[int]) -> Document:
    places = sorted(
        {(line, col, new[symbol], roles) for part in parts for symbol, line, col, roles in part.occurrences}
    )
    bodies = sorted({(*span, new[symbol]) for part in parts for symbol, *span in part.bodies})
    return Document.model_validate(
        {
            "path": path,
            "index": index_id,
            "column_unit": parts[0].column_unit,
            "definitions": [(s, line, col) for line, col, s, roles in places if roles & scip.DEFINITION_ROLE],
            "references": [(s, line, col, roles) for line, col, s, roles in places if not roles & scip.DEFINITION_ROLE],
            "bodies": [(symbol, *span) for *span, symbol in bodies],
        }
    )
