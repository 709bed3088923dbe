"""Loads and validates what the probes wrote."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from codegenie.aggregate.sanitizer import sanitized
from codegenie_schemas import catalog
from codegenie_schemas.base import IndexClaim, Model, Summary
from codegenie_schemas.envelope import Failed, ProbeResult, ProbeStatus, Skipped


@dataclass(frozen=True)
class Gathered:
    """One probe's part of the context."""

    name: str
    slice: str
    outcome: ProbeStatus
    summary: dict[str, Any] | None = None
    model: Model | None = None  # The summary again, typed, for a built-in probe.
    raw: bytes | None = None
    indexes: list[IndexClaim] = field(default_factory=list)


def _load(planned: dict[str, Any], commit_time: datetime | None) -> Gathered:
    result = ProbeResult.model_validate_json(sanitized(Path(planned["result"]).read_bytes()))
    summary, model = result.summary, None
    if summary is None:
        return Gathered(planned["name"], planned["slice"], result.outcome)
    if result.schema_module:
        model = catalog.summary_model(result.schema_module).model_validate(summary)
        model = model.as_of(commit_time) if isinstance(model, Summary) else model
        summary = model.model_dump(mode="json")
    if planned["slice_keys"] and not summary.keys() <= set(planned["slice_keys"]):
        raise ValueError("Its summary has keys that are not among its `slice_keys`")
    raw = sanitized(Path(planned["raw"]).read_bytes())
    return Gathered(planned["name"], planned["slice"], result.outcome, summary, model, raw, result.indexes)


def load_result(planned: dict[str, Any], commit_time: datetime | None) -> Gathered:
    """`planned` is one item of what `plan_probes` returns. Output that breaks its schema fails only its own probe."""
    outcome: ProbeStatus
    if "result" not in planned:
        outcome = (Skipped if planned["status"] == "skipped" else Failed)(
            reason=planned["reason"], message=planned.get("message")
        )
    else:
        try:
            return _load(planned, commit_time)
        except ValidationError as error:
            first = error.errors()[0]
            outcome = Failed(reason="invalid_output", message=f"{'.'.join(map(str, first['loc']))}: {first['msg']}")
        except ValueError as error:
            outcome = Failed(reason="invalid_output", message=str(error))
    return Gathered(planned["name"], planned["slice"], outcome)
