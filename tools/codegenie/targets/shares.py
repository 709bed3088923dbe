"""The facts of some of a repository's files, from which those of fewer files can be taken."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NotRequired, Self, TypedDict, TypeVar

from codegenie.aggregate.parts import facts_in
from codegenie.aggregate.sanitizer import sanitized
from codegenie.sdk.output import read_json, to_json
from codegenie.targets.encoding import Encoder
from codegenie_schemas import catalog
from codegenie_schemas.base import Facts
from codegenie_schemas.envelope import ProbeResult, Ran, Skipped
from codegenie_schemas.slices.delivery_graph import DeliveryGraph
from codegenie_schemas.slices.deployment import DeploymentFacts

F = TypeVar("F", bound=Facts)


class Planned(TypedDict):
    """What this reads of an item that `plan_probes` returns. One that did not run has no `result`."""

    name: str
    result: NotRequired[str]
    raw: NotRequired[str]
    parts: NotRequired[dict[str, list[str]]]


class FactsSpec(TypedDict):
    """`GatherInfo.facts_spec`."""

    probes: list[Planned]
    digests: list[str]
    name_files: list[str]


@dataclass(frozen=True)
class Output:
    """Of one probe. A user's probe has no model here, so its `raw` is passed on whole."""

    result: ProbeResult
    facts: Facts | None = None
    raw: bytes = b"null"

    @classmethod
    def read(cls, result_file: str, raw_file: str) -> Self:
        result, raw = ProbeResult.model_validate_json(Path(result_file).read_bytes()), Path(raw_file).read_bytes()
        if not result.schema_module:
            return cls(result, raw=raw)
        facts = catalog.facts_model(result.schema_module).model_validate_json(sanitized(raw))
        return cls(result.model_copy(update={"summary": None, "indexes": []}), facts)

    def within(self, paths: frozenset[str], workloads: set[tuple[str, str]]) -> "Output":
        if not isinstance(outcome := self.result.outcome, Ran):
            return self
        kept = [found for found in outcome.warnings if not found.path or found.path in paths or found.path[0] == "@"]
        others_at_fault = outcome.warnings and not kept and outcome.confidence == "medium"
        outcome = Ran(confidence="high" if others_at_fault else outcome.confidence, warnings=kept)
        result = self.result.model_copy(update={"outcome": outcome})
        if self.facts is None:
            return replace(self, result=result)
        facts = self.facts.within(paths)
        if isinstance(facts, DeploymentFacts) and isinstance(self.facts, DeploymentFacts):
            facts = facts.with_workloads(self.facts, workloads)
        is_empty = not kept and not any(value for _, value in facts)
        return Output(ProbeResult(outcome=Skipped(reason="no_inputs"))) if is_empty else Output(result, facts)


@dataclass(frozen=True)
class Share:
    outputs: dict[str, Output]  # By probe.
    parts: dict[str, dict[str, str]]  # By stream and path.
    names: list[str]
    digests: dict[str, str]

    @classmethod
    def read(cls, spec: FactsSpec, *, with_parts: bool) -> Self:
        streams = (stream for planned in spec["probes"] for stream in planned.get("parts", {}).items())
        return cls(
            {
                planned["name"]: Output.read(planned["result"], planned["raw"])
                for planned in spec["probes"]
                if "result" in planned
            },
            {stream: facts_in(shards) for stream, shards in streams if with_parts},
            sorted(name for file in spec["name_files"] for name in read_json(file)),
            {path: digest for file in spec["digests"] for path, digest in read_json(file).items()},
        )

    def facts_of(self, model: type[F]) -> F | None:
        return next((output.facts for output in self.outputs.values() if isinstance(output.facts, model)), None)

    def within(self, paths: frozenset[str]) -> "Share":
        delivery = self.facts_of(DeliveryGraph)
        workloads = (
            {(shipped.name, shipped.path) for shipped in delivery.within(paths).workloads} if delivery else set()
        )
        return Share(
            {name: output.within(paths, workloads) for name, output in self.outputs.items()},
            {
                stream: {path: facts[path] for path in sorted(facts.keys() & paths)}
                for stream, facts in self.parts.items()
            },
            [name for name in self.names if name in paths],
            {path: digest for path, digest in sorted(self.digests.items()) if path in paths or path[0] == "@"},
        )

    def files(self, encoder: Encoder) -> Iterable[tuple[str, bytes]]:
        """For another action, which finds them with `spec_in`."""
        for name, output in self.outputs.items():
            yield f"{name}.result", output.result.model_dump_json().encode()
            yield f"{name}.raw", output.raw if output.facts is None else encoder.encode(output.facts)
        yield from ((f"{stream}.part", to_json({"facts": facts})) for stream, facts in self.parts.items())
        yield from (("names", to_json(self.names)), ("digests", to_json(self.digests)))


def spec_in(folder: str, probes: list[Planned]) -> FactsSpec:
    """Where a share's files are, for the probes as they were planned for the whole repository."""

    def moved(planned: Planned) -> Planned:
        if "result" not in planned:
            return planned
        parts = {stream: [f"{folder}/{stream}.part"] for stream in planned.get("parts", {})}
        stem = f"{folder}/{planned['name']}"
        return {**planned, "result": f"{stem}.result", "raw": f"{stem}.raw", "parts": parts}

    return {"probes": list(map(moved, probes)), "digests": [f"{folder}/digests"], "name_files": [f"{folder}/names"]}
