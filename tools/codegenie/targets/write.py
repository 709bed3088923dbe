"""Runs the aggregate on each share that the filter action wrote."""

import re
import tempfile
from pathlib import Path
from typing import Any

from blake3 import blake3

from codegenie.aggregate.folder import write_context_folder
from codegenie.sdk.output import read_json, to_json

_LONGEST_NAME = 120


def folder_name(target: dict[str, Any]) -> str:
    """Readable, and different for different targets, even where file names ignore case."""
    identity: str = target["label"] or target["path"]
    name = "_root" if identity == "." else re.sub(r"[^a-z0-9_.-]+", "--", identity.lower()).strip("-")
    if identity == "." or (name.replace("--", "/") == identity and len(name) <= _LONGEST_NAME):
        return name
    return f"{name[-_LONGEST_NAME:]}-{blake3(identity.encode()).hexdigest()[:6]}"


def _write(spec: dict[str, Any], share: dict[str, Any], folder: Path, scratch: Path) -> None:
    def unpacked(name: str, content: bytes) -> str:
        (scratch / name).write_bytes(content)
        return str(scratch / name)

    probes = [
        probe
        | {key: unpacked(f"{probe['name']}.{key}", probe[key].encode()) for key in ("result", "raw") if key in probe}
        for probe in share["probes"]
    ]
    for probe in probes:
        parts = probe.get("parts", {}).items()
        probe["parts"] = {stream: [unpacked(f"{stream}.part", to_json({"facts": facts}))] for stream, facts in parts}
    files = {
        "digests": [unpacked("digests", to_json(share["digests"]))],
        "name_files": [unpacked("names", to_json(share["names"]))],
    }
    write_context_folder({**spec, **files, "probes": probes, "target": share["target"], "folder": str(folder)})


def run(spec: dict[str, Any]) -> None:
    folder = Path(spec["folder"])
    with tempfile.TemporaryDirectory() as scratch:
        for share in read_json(spec["shares"]):
            _write(spec, share, folder / folder_name(share["target"]) if spec["several"] else folder, Path(scratch))
