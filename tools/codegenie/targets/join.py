"""Writes monorepo-context.yaml, and puts the targets' contexts beside it."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from codegenie.aggregate.budget import dump_yaml
from codegenie.sdk.output import read_json
from codegenie.targets.write import folder_name
from codegenie_schemas import SCHEMA_VERSION, catalog
from codegenie_schemas.envelope import Target
from codegenie_schemas.monorepo import MonorepoContext, TargetEdge, TargetEntry
from codegenie_schemas.slices.language_detection import LanguageFacts


def _entry(folder: Path, envelope: dict[str, Any]) -> TargetEntry:
    target, languages = envelope["target"], folder / "raw" / catalog.raw_file_name("language_detection")
    return TargetEntry(
        **{key: target[key] for key in ("name", "path", "label", "files", "owners")},
        context=f"targets/{folder_name(target)}",
        language=LanguageFacts.model_validate_json(languages.read_bytes()).summary().primary
        if languages.exists()
        else None,
        gather_status=envelope["gather_status"],
        stale_indexes=[
            name for name, index in envelope["index_health"].items() if index["freshness"]["kind"] == "stale"
        ],
        warnings=sum(len(status.get("warnings", ())) for status in envelope["probes"].values()),
    )


def _edges(source: Target, listed: dict[str, Target]) -> Iterator[TargetEdge]:
    start = source.label or source.path
    seen, pending = {start}, [start]
    while pending:
        for node in source.dependencies.get(pending.pop(), ()):
            if node in seen:
                continue
            seen.add(node)
            if node in listed:
                yield TargetEdge(
                    from_=source.name, to=listed[node].name, from_path=source.path, to_path=listed[node].path
                )
            else:
                pending.append(node)


def run(spec: dict[str, Any]) -> None:
    folders = [
        *map(Path, spec["contexts"]),
        *(folder for bucket in spec["buckets"] for folder in sorted(Path(bucket).iterdir())),
    ]
    out, entries, listed = Path(spec["folder"]), {}, {}
    (out / "targets").mkdir(parents=True, exist_ok=True)
    for folder in folders:
        envelope = read_json(str(folder / "raw/envelope.json"))
        target = Target.model_validate(envelope["target"])
        identity = target.label or target.path
        if identity not in listed:
            listed[identity], entries[identity] = target, _entry(folder, envelope)
            shutil.copytree(folder, out / entries[identity].context, copy_function=shutil.copyfile)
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
            for identity in sorted(listed)
            for edge in sorted(_edges(listed[identity], listed), key=lambda e: (e.to_path, e.to))
        ],
    )
    (out / "monorepo-context.yaml").write_bytes(dump_yaml(context.model_dump(mode="json")))
