"""Makes the MCP tools from the verbs."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import make_dataclass
from functools import cached_property
from types import GenericAlias
from typing import Annotated, Any, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, create_model

from codegenie.query import Answer, QueryError
from codegenie.query.verb import Tool, Verb
from codegenie.query.verbs import VERBS, verb_named

_LIMIT = 50
_LONGEST_NAME = 40
_REPO_ID = inspect.Parameter("repo_id", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=str)


def _field(parameter: inspect.Parameter) -> tuple[object, object]:
    annotation = parameter.annotation
    kind = get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation
    if parameter.default is parameter.empty:
        return kind, Field(min_length=1)
    return kind | None, Field(None, ge=0) if kind is int else None


def _compact(schema: Mapping[str, Any]) -> dict[str, object]:
    """Only what a caller needs, since an agent pays for every tool's schema before its first question."""
    own = next((option for option in schema.get("anyOf", ()) if option.get("type") != "null"), schema)
    return {key: own[key] for key in ("enum",) if key in own} or {
        key: own[key] for key in ("type", "items") if key in own
    }


class VerbTool:
    def __init__(self, verb: Verb, tool: Tool, *, several: bool) -> None:
        """`several` says that the server has more than one repository."""
        self.verb, self.name, self.is_core = verb, tool.name, tool.core
        self.description = tool.description or verb.summary
        self._fixed, self.spans_repositories = tool.fixed, tool.spans_repositories
        parameters = [*filter(None, [verb.subject]), *verb.options.values(), *([_REPO_ID] if several else [])]
        self._parameters = {
            tool.renamed.get(parameter.name, parameter.name): parameter
            for parameter in parameters
            if parameter.name not in tool.fixed
        }

    @cached_property
    def _model(self) -> type[BaseModel]:
        fields: dict[str, Any] = {name: _field(parameter) for name, parameter in self._parameters.items()}
        return create_model(self.name, __config__=ConfigDict(extra="forbid", coerce_numbers_to_str=True), **fields)

    def input_schema(self) -> dict[str, Any]:
        schema = self._model.model_json_schema()
        properties = {name: _compact(described) for name, described in schema["properties"].items()}
        return {"type": "object", "properties": properties} | {
            key: schema[key] for key in ["required"] if key in schema
        }

    def output_schema(self) -> dict[str, Any]:
        kind = self.verb.answer_type
        if get_args(kind):
            results = GenericAlias(list, get_args(kind))
            kind = make_dataclass(
                f"{self.verb.result_type.__name__}Answer", [("results", results)], bases=(Answer,), frozen=True
            )
        return TypeAdapter(kind).json_schema()

    def arguments(self, given: Mapping[str, object]) -> dict[str, Any]:
        """As the verb takes them. An error never quotes a value, which may be of any length."""
        lists = {name for name, parameter in self._parameters.items() if parameter.annotation == Sequence[str]}
        given = {name: [value] if name in lists and isinstance(value, str) else value for name, value in given.items()}
        try:
            checked = self._model.model_validate(given)
        except ValidationError as error:
            problems = (f"`{str(found['loc'][0])[:_LONGEST_NAME]}`: {found['msg']}" for found in error.errors()[:3])
            raise QueryError("; ".join(problems), f"{self.name} takes {', '.join(self._parameters)}") from None
        chosen = {self._parameters[name].name: value for name, value in checked if value is not None}
        return {"limit": min(self.verb.limit, _LIMIT), **self._fixed, **chosen}


def all_tools(*, several: bool = False) -> Iterator[VerbTool]:
    return (VerbTool(verb, tool, several=several) for verb in map(verb_named, VERBS) for tool in verb.tools)
