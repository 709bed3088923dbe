"""Reads from Bazel's own log which actions ran. What a probe prints is cached too, so it cannot tell."""

import json
from pathlib import Path
from typing import Any, NamedTuple

# The exit codes of `codegenie.sdk.step`, and those of SIGVTALRM and SIGKILL.
_REASONS = {
    124: "timeout",
    154: "timeout",
    125: "out_of_memory",
    137: "killed",
    123: "stale_listing",
    122: "unreadable_input",
    121: "tool_killed",
    120: "tool_unavailable",
    119: "sandbox_unavailable",
}


class Spawn(NamedTuple):
    mnemonic: str
    label: str
    name: str  # The probe's, or else the target's.
    cached: bool
    failure: str | None
    seconds: float

    @property
    def is_probe_or_extractor(self) -> bool:
        return self.mnemonic in ("CodegenieProbe", "CodegenieExtract")


def _spawn(entry: dict[str, Any]) -> Spawn:
    is_probe = entry["mnemonic"] == "CodegenieProbe"
    name = (
        Path(entry["listedOutputs"][0]).name.partition(".")[0] if is_probe else entry["targetLabel"].rpartition(":")[2]
    )
    failure = _REASONS.get(entry.get("exitCode", 0), "crash") if entry.get("status") else None
    seconds = float(entry.get("metrics", {}).get("totalTime", "0s").removesuffix("s"))
    return Spawn(
        entry["mnemonic"], entry["targetLabel"].removeprefix("@@"), name, entry.get("cacheHit", False), failure, seconds
    )


def read_spawns(log: Path) -> list[Spawn]:
    """The log is JSON objects, one straight after another. A killed server leaves the last one unfinished."""
    text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
    spawns, position, decoder = [], 0, json.JSONDecoder()
    while (position := text.find("{", position)) >= 0:
        try:
            entry, position = decoder.raw_decode(text, position)
        except ValueError:
            break
        spawns.append(_spawn(entry))
    return spawns
