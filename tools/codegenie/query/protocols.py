"""The four adapters that answer the five primitive questions, and what they answer with.

`confidence()` is that of an adapter's facts as a whole. An answer's own can be lower, for a reason that bears on it alone.
"""

from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

from codegenie.query.answer import Answer
from codegenie.query.graph import Evidence
from codegenie_schemas.confidence import AdapterConfidence


@dataclass(frozen=True)
class Package:
    package: str
    path: str
    depth: int
    scopes: list[str]


@dataclass(frozen=True)
class Importer:
    file: str
    depth: int
    via: list[str]
    """What it imports, what that imports, and so on down to the file in question."""
    line: int


@dataclass(frozen=True)
class Occurrence:
    file: str
    line: int
    col: int
    evidence: Literal["index", "linked", "name"] = "index"
    """From a fresh SCIP index; by scopes, imports and declared types; or only by name, since the receiver's type is unknown."""


@dataclass(frozen=True)
class ExercisingTest:
    file: str
    evidence: Literal["coverage", "symbols"] | Evidence
    via: list[str]


@runtime_checkable
class DepGraphAdapter(Protocol):
    def consumers(self, pkg: str, depth: int = 1) -> Answer[Package]: ...
    def producers(self, pkg: str, depth: int = 1) -> Answer[Package]: ...
    def confidence(self) -> AdapterConfidence: ...


@runtime_checkable
class ImportGraphAdapter(Protocol):
    def reverse_lookup(self, module: str, depth: int = 1) -> Answer[Importer]: ...
    def confidence(self) -> AdapterConfidence: ...


@runtime_checkable
class ScipAdapter(Protocol):
    def refs(self, symbol: str) -> Answer[Occurrence]: ...
    def confidence(self) -> AdapterConfidence: ...


@runtime_checkable
class TestInventoryAdapter(Protocol):
    def tests_exercising(self, symbol: str) -> Answer[ExercisingTest]: ...
    def confidence(self) -> AdapterConfidence: ...
