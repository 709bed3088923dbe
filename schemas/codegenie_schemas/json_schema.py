"""Generates the JSON Schemas in `schemas/json/` from the models."""

from typing import Any

from pydantic import BaseModel

from codegenie_schemas import catalog
from codegenie_schemas.config import Config
from codegenie_schemas.envelope import DeclaredInputs, Envelope, ListedFiles, RawEnvelope
from codegenie_schemas.monorepo import MonorepoContext
from codegenie_schemas.scenarios import Scenarios

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_CUT_TOTALS = {"_total$": {"type": "integer", "description": "The length of the list beside it, before it was cut."}}


def _allowing_totals(node: object) -> Any:
    if isinstance(node, list):
        return [_allowing_totals(item) for item in node]
    if not isinstance(node, dict):
        return node
    schema = {key: _allowing_totals(value) for key, value in node.items()}
    return {**schema, "patternProperties": _CUT_TOTALS} if node.get("type") == "object" else schema


def _embedded(model: type[BaseModel], prefix: str, definitions: dict[str, Any]) -> dict[str, Any]:
    schema = model.model_json_schema(mode="serialization", ref_template=f"#/$defs/{prefix}.{{model}}")
    definitions.update({f"{prefix}.{name}": value for name, value in schema.pop("$defs", {}).items()})
    return schema


def context_schema() -> dict[str, Any]:
    definitions: dict[str, Any] = {}
    schema = _embedded(Envelope, "envelope", definitions)
    slices: dict[str, Any] = schema["properties"]
    for probe in catalog.probe_names():
        key = catalog.facts_model(probe).slice_key or probe
        summary = _embedded(catalog.summary_model(probe), probe, definitions)
        if key in slices:  # Shared, so any of its probes may have been skipped.
            properties = slices[key]["properties"] | summary["properties"]
            summary = {"type": "object", "properties": properties, "additionalProperties": False}
        slices[key] = summary
    schema |= {"title": "repo-context.yaml", "additionalProperties": {"description": "The slice of a user's probe."}}
    return {**_DIALECT, **_allowing_totals(schema), "$defs": _allowing_totals(definitions)}


def all_schemas() -> dict[str, dict[str, Any]]:
    """Each schema by its path under `schemas/json/`."""
    written: dict[str, type[BaseModel]] = {
        "monorepo-context.json": MonorepoContext,
        "raw/envelope.json": RawEnvelope,
        "raw/files.json": ListedFiles,
        "raw/inputs.json": DeclaredInputs,
        **{f"raw/{catalog.raw_file_name(probe)}": catalog.facts_model(probe) for probe in catalog.probe_names()},
    }
    return {
        "repo-context.json": context_schema(),
        "config.json": _DIALECT | Config.model_json_schema(),
        "scenarios.json": _DIALECT | Scenarios.model_json_schema(),
        **{name: _DIALECT | model.model_json_schema(mode="serialization") for name, model in written.items()},
    }
