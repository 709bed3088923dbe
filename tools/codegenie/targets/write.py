"""Writes the context of each target in a group, from the facts that the filter action chose for that group."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from codegenie.aggregate.folder import context_files, read_history, write_files
from codegenie.aggregate.parts import parts_of
from codegenie.aggregate.results import Gathered, load_result
from codegenie.sdk.output import read_json, to_json
from codegenie.targets.encoding import Encoder
from codegenie.targets.listing import folder_name, listed
from codegenie.targets.shares import Output, Share, spec_in
from codegenie_schemas.base import Summary
from codegenie_schemas.envelope import Skipped, Target


def _of_target(of_group: Gathered, output: Output | None, commit_time: datetime | None, encoder: Encoder) -> Gathered:
    if output is None or of_group.outcome.status != "ran":
        return of_group
    if isinstance(output.result.outcome, Skipped):
        return Gathered(of_group.name, of_group.slice, output.result.outcome)
    if output.facts is None:
        return replace(of_group, outcome=output.result.outcome)
    model = output.facts.summary()
    model = model.as_of(commit_time) if isinstance(model, Summary) else model
    summary, indexes = model.model_dump(mode="json"), list(output.facts.indexes())
    return Gathered(
        of_group.name, of_group.slice, output.result.outcome, summary, model, encoder.encode(output.facts), indexes
    )


def _contexts(spec: dict[str, Any]) -> Iterator[tuple[Target, dict[str, bytes]]]:
    scopes = read_json(f"{spec['share']}/scopes")
    if not scopes["targets"]:
        return
    facts_spec, history = spec_in(spec["share"], spec["probes"]), read_history(spec)
    group = Share.read(facts_spec, with_parts=not spec["all_packages"])
    probes = [load_result(dict(planned), history.commit_time) for planned in facts_spec["probes"]]
    encoder = Encoder()
    for described, numbers in scopes["targets"]:
        target = Target.model_validate(described | {"shares_code": spec["all_packages"]})
        share = group.within(frozenset(map(scopes["paths"].__getitem__, numbers)))
        own = [_of_target(probe, share.outputs.get(probe.name), history.commit_time, encoder) for probe in probes]
        files = context_files(spec | {"target": target}, history, own, share.digests, share.names)
        for stream, facts in share.parts.items():
            files.update(parts_of(stream, facts))
        yield target, files


def run(spec: dict[str, Any]) -> None:
    folder, entries = Path(spec["folder"]), []
    folder.mkdir(parents=True, exist_ok=True)
    for target, files in _contexts(spec):
        write_files(folder / "targets" / folder_name(target) if spec["all_packages"] else folder, files)
        entries.append(listed(target, files).model_dump(mode="json"))
    Path(spec["entries"]).write_bytes(to_json(entries))
