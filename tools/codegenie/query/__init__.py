"""Asks a gathered context small questions, without Bazel. Every name here is public; docs/queries.md is the guide."""

from codegenie.query.answer import Answer
from codegenie.query.context import Context
from codegenie.query.errors import AmbiguousSubject, NoContext, QueryError, UnknownSubject
from codegenie.query.protocols import (
    DepGraphAdapter,
    ExercisingTest,
    Importer,
    ImportGraphAdapter,
    Occurrence,
    Package,
    ScipAdapter,
    TestInventoryAdapter,
)
from codegenie_schemas.confidence import AdapterConfidence, Degraded, Trusted, Unavailable

__all__ = [
    "AdapterConfidence",
    "AmbiguousSubject",
    "Answer",
    "Context",
    "Degraded",
    "DepGraphAdapter",
    "ExercisingTest",
    "ImportGraphAdapter",
    "Importer",
    "NoContext",
    "Occurrence",
    "Package",
    "QueryError",
    "ScipAdapter",
    "TestInventoryAdapter",
    "Trusted",
    "Unavailable",
    "UnknownSubject",
]
