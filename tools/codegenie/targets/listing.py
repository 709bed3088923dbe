"""Writes monorepo-context.yaml."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

from blake3 import blake3

from codegenie.aggregate.budget import dump_yaml
from codegenie.aggregate.folder import write_files
from codegenie.sdk.output import read_json
from codegenie_schemas import SCHEMA_VERSION, catalog
from codegenie_schemas.base import Model
from codegenie_schemas.envelope import Target
from codegenie_schemas.monorepo import MonorepoContext, TargetEdge, TargetEntry
from codegenie_schemas.slices.language_detection import LanguageFacts

_LONGEST_NAME = 120


class Spec(TypedDict):
    folder: str
    entries: list[str]
    history: str


class Listed(Model):
    """What the action that writes a target's context tells this one."""

    target: Target
    entry: TargetEntry


def folder_name(target: Target) -> str:
    """Readable, and different for different targets, even where file names ignore case."""
    identity = target.label or target.path
    name = "_root" if identity == "." else re.sub(r"[^a-z0-9_.-]+", "--", identity.lower()).strip("-")
    if identity == "." or (name.replace("--", "/") == identity and len(name) <= _LONGEST_NAME):
        return name
    return f"{name[-_LONGEST_NAME:]}-{blake3(identity.encode()).hexdigest()[:6]}"


def listed(target: Target, files: dict[str, bytes]) -> Listed:
    """`files` are those of its context."""
    envelope = json.loads(files["raw/envelope.json"])
    languages = files.get(f"raw/{catalog.raw_file_name('language_detection')}")
    entry = TargetEntry(
        **{key: getattr(target, key) for key in ("name", "path", "label", "files", "owners")},
        context=f"targets/{folder_name(target)}",
        language=LanguageFacts.model_validate_json(languages).summary().primary if languages else None,
        gather_status=envelope["gather_status"],
        stale_indexes=[
            name for name, index in envelope["index_health"].items() if index["freshness"]["kind"] == "stale"
        ],
        warnings=sum(len(status.get("warnings", ())) for status in envelope["probes"].values()),
    )
    return Listed(target=target, entry=entry)


def _edges(source: Target, targets: dict[str, Target]) -> Iterator[TargetEdge]:
    start = source.label or source.path
    seen, pending = {start}, [start]
    while pending:
        for node in source.dependencies.get(pending.pop(), ()):
            if node in seen:
                continue
            seen.add(node)
            if node in targets:
                yield TargetEdge(
                    from_=source.name, to=targets[node].name, from_path=source.path, to_path=targets[node].path
                )
            else:
                pending.append(node)


def run(spec: Spec) -> None:
    targets: dict[str, Target] = {}
    entries: dict[str, TargetEntry] = {}
    for found in (Listed.model_validate(item) for file in spec["entries"] for item in read_json(file)):
        identity = found.target.label or found.target.path
        targets[identity], entries[identity] = found.target, found.entry
    history = read_json(spec["history"])
    context = MonorepoContext(
        schema_version=SCHEMA_VERSION,
        repo_id=history["repo_id"],
        commit=history["commit"],
        gathered_at=history["committed_at"],
        gather_status="partial" if any(entry.gather_status == "partial" for entry in entries.values()) else "complete",
        targets=[entries[identity] for identity in sorted(entries)],
        edges=[
            edge
            for identity in sorted(targets)
            for edge in sorted(_edges(targets[identity], targets), key=lambda edge: (edge.to_path, edge.to))
        ],
    )
    write_files(Path(spec["folder"]), {"monorepo-context.yaml": dump_yaml(context.model_dump(mode="json"))})
