"""The four adapters. Each keeps to the gather, and to the state of the repository, of the moment it was made."""

from dataclasses import dataclass
from typing import Any

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.protocols import ExercisingTest, Importer, Occurrence, Package
from codegenie.query.snapshot import Snapshot
from codegenie.query.verbs import verb_named
from codegenie_schemas.confidence import AdapterConfidence


@dataclass(frozen=True)
class _Adapter:
    _snapshot: Snapshot

    def _ask(self, verb: str, subject: str, **options: int) -> Answer[Any]:
        return verb_named(verb).ask(self._snapshot, subject, limit=0, **options)


class DepGraph(_Adapter):
    def consumers(self, pkg: str, depth: int = 1) -> Answer[Package]:
        return self._ask("consumers", pkg, depth=depth)

    def producers(self, pkg: str, depth: int = 1) -> Answer[Package]:
        return self._ask("producers", pkg, depth=depth)

    def confidence(self) -> AdapterConfidence:
        return Basis(self._snapshot).needs("dep_graph").uses("manifests").confidence()


class ImportGraph(_Adapter):
    def reverse_lookup(self, module: str, depth: int = 1) -> Answer[Importer]:
        return self._ask("reverse-lookup", module, depth=depth)

    def confidence(self) -> AdapterConfidence:
        return Basis(self._snapshot).needs("import_graph").confidence()


class Scip(_Adapter):
    def refs(self, symbol: str) -> Answer[Occurrence]:
        return self._ask("refs", symbol)

    def confidence(self) -> AdapterConfidence:
        from codegenie.query.usage import records_basis

        snapshot = self._snapshot
        basis = (
            Basis(snapshot).needs("scip_index").index("scip") if snapshot.ran("scip_index") else records_basis(snapshot)
        )
        return basis.changes_to("symbol_graph").confidence()


class TestInventory(_Adapter):
    def tests_exercising(self, symbol: str) -> Answer[ExercisingTest]:
        return self._ask("tests-exercising", symbol)

    def confidence(self) -> AdapterConfidence:
        return Basis(self._snapshot).needs("test_inventory", "import_graph").confidence()
