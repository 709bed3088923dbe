"""The main function of a probe."""

from collections.abc import Callable, Iterable
from typing import Any

from codegenie.sdk.errors import InputError, ParseWarning, ProbeFailure, TransientFailure
from codegenie.sdk.output import redacted, write_json
from codegenie.sdk.plain_facts import plain_document
from codegenie.sdk.probe import Probe, Skip
from codegenie.sdk.redaction import Identifier
from codegenie.sdk.step import action, describe_crash

_BUILT_IN_SCHEMAS = "codegenie_schemas.slices."


def _not_run(status: str, reason: str, message: str | None) -> dict[str, Any]:
    return {"outcome": {"status": status, "reason": reason, "message": redacted(message)}}


def _outputs(probe: Probe, facts: Any) -> tuple[dict[str, Any], Any]:
    """The result and the raw file."""
    if isinstance(facts, Skip):
        if facts.reason != "no_inputs" or not probe.has_warnings:
            return _not_run("skipped", *facts), None
        # There were inputs, but none could be read. That must not look like having none.
        return {"outcome": {"status": "ran", "confidence": "low", "warnings": probe.warnings()}}, None
    raw = plain_document(facts) or redacted(facts)
    if not isinstance(raw, dict | bytes):
        raise ProbeFailure("invalid_output", "A probe must return a model, a dataclass or a dict")
    summary = facts.summary() if hasattr(facts, "summary") and callable(facts.summary) else facts
    module = type(facts).__module__
    result = {
        "outcome": {"status": "ran", "confidence": probe.confidence, "warnings": probe.warnings()},
        "summary": raw if summary is facts and isinstance(raw, dict) else redacted(summary),
        "schema_module": module.removeprefix(_BUILT_IN_SCHEMAS) if module.startswith(_BUILT_IN_SCHEMAS) else None,
        "indexes": redacted(list(facts.indexes())) if callable(getattr(facts, "indexes", None)) else [],
    }
    return result, raw


def run(gather: Callable[[Probe], object]) -> None:
    """Runs a probe. Owns its arguments, deadline, redaction and writing.

    `gather` returns a `codegenie_schemas.base.Facts`, which pydantic validated as it was built, or a `Skip`.
    If it crashes, the probe is reported as failed and the rest of the context is still written.
    """
    with action() as spec:
        probe, raw = Probe(spec), None
        try:
            result, raw = _outputs(probe, gather(probe))
        except ProbeFailure as failure:
            result = _not_run("failed", failure.reason, failure.message)
        except InputError as error:
            result = _not_run("failed", error.code, f"{error.path}: {error.message}")
        except (TransientFailure, MemoryError):
            raise
        except Exception as error:
            reason = "invalid_output" if type(error).__name__ == "ValidationError" else "crash"
            result = _not_run("failed", reason, describe_crash(error))
        write_json(spec["outputs"]["result"], result)
        if isinstance(raw, bytes):
            with open(spec["outputs"]["raw"], "wb") as file:
                file.write(raw)
        else:
            write_json(spec["outputs"]["raw"], raw)
        probe.write_digests()


def run_per_file(parse: Callable[[str], Iterable[object]]) -> None:
    """Runs a probe that reads each file alone. Its slice is `files: [{path, items}]`.

    `parse` takes a file's text, and yields models, dataclasses or dicts, and a `ParseWarning` for what it skips.
    """

    def gather(probe: Probe) -> dict[str, object]:
        files = []
        for file in probe.files:
            with probe.reading(file):
                items = []
                for item in parse(file.text()):
                    if isinstance(item, ParseWarning):
                        probe.report(file.path, item)
                    else:
                        items.append(item)
                files.append({"path": Identifier(file.path), "items": items})
        return {"files": files}

    run(gather)
