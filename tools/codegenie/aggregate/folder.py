"""Puts the context folder together."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from codegenie.aggregate.budget import to_yaml
from codegenie.aggregate.health import judge
from codegenie.aggregate.parts import facts_in, parts_of
from codegenie.aggregate.prebuilt import with_prebuilt
from codegenie.aggregate.report import render_report
from codegenie.aggregate.results import Gathered, load_result
from codegenie.aggregate.sanitizer import fingerprints, sanitized
from codegenie.sdk.output import read_json, to_json
from codegenie_schemas import SCHEMA_VERSION
from codegenie_schemas.catalog import raw_file_name
from codegenie_schemas.envelope import Envelope, Failed, ProbeFailure, ProbeStatus, Ran, Skipped
from codegenie_schemas.history import History


def _envelope(spec: dict[str, Any], history: History, probes: list[Gathered]) -> Envelope:
    statuses: dict[str, ProbeStatus] = {
        "listing": Ran(confidence="medium" if history.warnings else "high", warnings=history.warnings),
        **{probe.name: probe.outcome for probe in probes},
        "index_health": Ran(confidence="high", warnings=[]),
    }
    failures = [
        ProbeFailure(probe=name, reason=status.reason)
        for name, status in statuses.items()
        if isinstance(status, Failed) or (isinstance(status, Skipped) and status.reason == "tool_missing")
    ]
    return Envelope(
        schema_version=SCHEMA_VERSION,
        repo_id=history.repo_id,
        commit=history.commit,
        gathered_at=history.committed_at,
        target=spec.get("target"),
        profile=spec["profile"],
        gather_status="partial" if failures else "complete",
        probe_failures=failures,
        probes=statuses,
        index_health=judge((claim for probe in probes for claim in probe.indexes), history),
    )


def _context(envelope: Envelope, probes: list[Gathered]) -> dict[str, Any]:
    context = envelope.model_dump(mode="json", exclude=None if envelope.target else {"target"})
    context["probes"] = {
        name: status.model_dump(mode="json", exclude_none=True) for name, status in envelope.probes.items()
    }
    for probe in probes:
        if probe.summary is not None:
            context.setdefault(probe.slice, {}).update(probe.summary)
    return context


def _files_json(digests: dict[str, str], names: Iterable[str]) -> bytes:
    unread = set(names) - digests.keys()
    files = [{"path": path, "digest": digests[path]} for path in sorted(digests)]
    return sanitized(to_json({"files": files, "unread": sorted(unread)}))


def read_history(spec: dict[str, Any]) -> History:
    return with_prebuilt(History.model_validate_json(sanitized(Path(spec["history"]).read_bytes())), spec)


def context_files(
    spec: dict[str, Any], history: History, probes: list[Gathered], digests: dict[str, str], names: Iterable[str]
) -> dict[str, bytes]:
    """All but the parts, by their places in the folder."""
    envelope = _envelope(spec, history, probes)
    warnings = {
        name: status.warnings for name, status in envelope.probes.items() if isinstance(status, Ran) and status.warnings
    }
    secret_count = len({found for probe in probes for found in fingerprints(probe.raw or b"")})

    return {
        "schema-version.txt": f"{SCHEMA_VERSION}\n".encode(),
        "repo-context.yaml": to_yaml(_context(envelope, probes)),
        "CONTEXT_REPORT.md": render_report(envelope, probes, warnings, secret_count).encode(),
        "raw/files.json": _files_json(digests, names),
        "raw/inputs.json": sanitized(to_json({"probes": {probe["name"]: probe["reads"] for probe in spec["probes"]}})),
        "raw/envelope.json": to_json({**envelope.model_dump(mode="json"), "secrets_redacted": secret_count}),
        **{f"raw/{raw_file_name(probe.name)}": probe.raw for probe in probes if probe.raw},
    }


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for inner in {(folder / name).parent for name in files}:
        inner.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def write_context_folder(spec: dict[str, Any]) -> None:
    history = read_history(spec)
    probes = [load_result(planned, history.commit_time) for planned in spec["probes"]]
    digests = {path: digest for file in spec["digests"] for path, digest in read_json(file).items()}
    files = context_files(
        spec, history, probes, digests, (name for file in spec["name_files"] for name in read_json(file))
    )
    for planned in spec["probes"]:
        for stream, shards in planned.get("parts", {}).items():
            files.update(parts_of(stream, facts_in(shards)))
    write_files(Path(spec["folder"]), files)
