"""What one gather did, for `runs/` and for the person who asked."""

import os
from datetime import datetime
from pathlib import Path
from typing import Any

from codegenie.gather.execution_log import Spawn

_SHOWN_WARNINGS = 8
_AGGREGATE_PROBES = ("index_health", "listing")


def _execution(status: str, spawns: list[Spawn]) -> dict[str, Any]:
    ran = any(not spawn.cached for spawn in spawns)
    execution = (
        "skipped" if status == "skipped" else "ran" if ran or (status == "failed" and not spawns) else "cache_hit"
    )
    return {"execution": execution, "seconds": round(sum(spawn.seconds for spawn in spawns), 3)}


def make_run_record(
    root: Path, out: Path, mode: str, envelope: dict[str, Any], spawns: list[Spawn], started: datetime, seconds: float
) -> dict[str, Any]:
    def spawns_of(name: str) -> list[Spawn]:
        if name in _AGGREGATE_PROBES:
            return [spawn for spawn in spawns if spawn.mnemonic == "CodegenieAggregate"]
        return [spawn for spawn in spawns if spawn.mnemonic == "CodegenieProbe" and spawn.name == name]

    statuses = envelope["probes"]
    return {
        "repository": os.fsdecode(root),
        "context": os.fsdecode(out),
        "started_at": started.strftime("%Y-%m-%dT%H:%M:%SZ"),
        "seconds": round(seconds, 3),
        "mode": mode,
        **{
            key: envelope[key]
            for key in ("repo_id", "commit", "profile", "gather_status", "probe_failures", "secrets_redacted")
        },
        "stale_indexes": [
            name for name, index in envelope["index_health"].items() if index["freshness"]["kind"] == "stale"
        ],
        "warnings": sum(len(status.get("warnings", ())) for status in statuses.values()),
        "shards_parsed": sum(spawn.mnemonic == "CodegenieExtract" and not spawn.cached for spawn in spawns),
        "probes": {name: _execution(status["status"], spawns_of(name)) for name, status in statuses.items()},
    }


def run_file_name(started: datetime) -> str:
    """Names sort by time, to the microsecond."""
    return f"{started:%Y%m%dT%H%M%SZ}-{started.microsecond:05x}{os.urandom(1).hex()}.json"


def _warning_lines(envelope: dict[str, Any]) -> list[str]:
    # Each probe's first warning comes before any probe's second.
    ranked = [
        (rank, name, w)
        for name, status in envelope["probes"].items()
        for rank, w in enumerate(status.get("warnings", ()))
    ]
    lines = []
    for _, name, warning in sorted(ranked, key=lambda item: item[0])[:_SHOWN_WARNINGS]:
        place = ":".join(str(part) for part in (warning["path"], warning["line"]) if part)
        lines.append(" ".join(f"warning: {place or name}: {warning['message']}".splitlines()))
    if len(ranked) > _SHOWN_WARNINGS:
        lines.append(f"warning: {len(ranked) - _SHOWN_WARNINGS} more are in raw/envelope.json")
    return list(dict.fromkeys(lines))


def summarize(record: dict[str, Any], envelope: dict[str, Any]) -> str:
    lines = _warning_lines(envelope)
    for failure in record["probe_failures"]:
        message = envelope["probes"][failure["probe"]].get("message")
        lines.append(
            f"warning: {failure['probe']} has no result ({failure['reason']})" + (f": {message}" if message else "")
        )
    for name in record["stale_indexes"]:
        lines.append(
            f"warning: the index {name} is stale ({envelope['index_health'][name]['freshness']['reason']['kind']})"
        )
    executions = [probe["execution"] for name, probe in record["probes"].items() if name not in _AGGREGATE_PROBES]
    counts = (
        f"{executions.count('ran')} ran, {executions.count('cache_hit')} cached, {executions.count('skipped')} skipped"
    )
    redacted = f" Secrets redacted: {record['secrets_redacted']}." if record["secrets_redacted"] else ""
    lines.append(
        f"Gathered {record['repo_id']} in {record['seconds']:.1f} s ({record['gather_status']}). Probes: {counts}.{redacted}"
    )
    if record["secrets_redacted"]:
        lines.append("To see where they are, search raw/ for <REDACTED: ; each fact there has its file and line.")
    lines.append(f"Wrote {record['context']}: start with CONTEXT_REPORT.md or repo-context.yaml.")
    return "\n".join(lines)
