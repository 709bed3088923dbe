"""A task-class context manifest (TCCM): what one kind of task needs to know before it starts."""

from typing import Annotated, Literal

from pydantic import Field

from codegenie_schemas.base import Model
from codegenie_schemas.confidence import AdapterConfidence

_Name = Annotated[str, Field(min_length=1)]


class ConsumersOf(Model):
    compute: Literal["consumers_of"] = "consumers_of"
    pkg: _Name


class ProducersOf(Model):
    compute: Literal["producers_of"] = "producers_of"
    pkg: _Name


class ReverseLookup(Model):
    compute: Literal["reverse_lookup"] = "reverse_lookup"
    module: _Name


class RefsTo(Model):
    compute: Literal["refs_to"] = "refs_to"
    symbol: _Name


class TestsExercising(Model):
    __test__ = False  # Not a test class, whatever pytest makes of its name.

    compute: Literal["tests_exercising"] = "tests_exercising"
    symbol: _Name


DerivedQuery = Annotated[
    ConsumersOf | ProducersOf | ReverseLookup | RefsTo | TestsExercising, Field(discriminator="compute")
]


class TCCM(Model):
    schema_version: Literal["1"]
    task_class: _Name
    required_probes: tuple[_Name, ...]
    required_skills: tuple[_Name, ...]
    confidence_floor: Annotated[AdapterConfidence, Field(discriminator="kind")]
    derived_queries: tuple[DerivedQuery, ...]
