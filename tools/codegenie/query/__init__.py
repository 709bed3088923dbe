"""Asks a gathered context small questions, without Bazel. Every name here is public; docs/queries.md is the guide."""

from typing import TYPE_CHECKING, Any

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
from codegenie.query.verbs import VERBS, verb_named
from codegenie_schemas.confidence import AdapterConfidence, Degraded, Gap, Trusted, Unavailable

if TYPE_CHECKING:
    from codegenie.query.tccm import Err, Ok, TCCMLoader

__all__ = [
    "AdapterConfidence",
    "AmbiguousSubject",
    "Answer",
    "Context",
    "Degraded",
    "DepGraphAdapter",
    "Err",
    "ExercisingTest",
    "Gap",
    "ImportGraphAdapter",
    "Importer",
    "NoContext",
    "Occurrence",
    "Ok",
    "Package",
    "QueryError",
    "ScipAdapter",
    "TCCMLoader",
    "TestInventoryAdapter",
    "Trusted",
    "Unavailable",
    "UnknownSubject",
]


def __getattr__(name: str) -> Any:
    """The loader needs pydantic, which most questions do not. The type of each verb's results is here too."""
    if name in ("Err", "Ok", "TCCMLoader"):
        from codegenie.query import tccm

        return getattr(tccm, name)
    for verb in map(verb_named, VERBS if name[:1].isupper() else ()):
        for kind in (verb.result_type, verb.answer_type):
            if kind.__name__ == name:
                return kind
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
