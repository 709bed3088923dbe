"""The filter action: writes each target's share of the facts. If a share stays the same, nothing after it reruns."""

import sys
from pathlib import Path
from typing import Any, TypeVar

from blake3 import blake3

from codegenie.aggregate.parts import facts_in
from codegenie.sdk.output import read_json, write_json
from codegenie.targets.scope import Repository, Scope, UnknownPackage
from codegenie_schemas import catalog
from codegenie_schemas.base import Facts
from codegenie_schemas.envelope import ProbeResult, Ran, Skipped
from codegenie_schemas.slices.bazel_graph import BazelGraph
from codegenie_schemas.slices.delivery_graph import DeliveryGraph
from codegenie_schemas.slices.dep_graph import DepGraphFacts
from codegenie_schemas.slices.deployment import DeploymentFacts
from codegenie_schemas.slices.import_graph import ImportGraph
from codegenie_schemas.slices.ownership import OwnershipFacts

F = TypeVar("F", bound=Facts)


class _Probe:
    """One probe's output for the whole repository."""

    def __init__(self, planned: dict[str, Any]) -> None:
        self._planned = planned
        self.facts: Facts | None = None
        self._parts = {stream: facts_in(shards) for stream, shards in planned.get("parts", {}).items()}
        if "result" in planned:
            self._result = ProbeResult.model_validate_json(Path(planned["result"]).read_bytes())
            self._raw = Path(planned["raw"]).read_text(encoding="utf-8")
            if self._result.schema_module:
                self.facts = catalog.facts_model(self._result.schema_module).model_validate_json(self._raw)

    def share(self, paths: frozenset[str], workloads: set[tuple[str, str]]) -> dict[str, Any]:
        """As planned, with the content of `result` and `raw` in place of their paths."""
        if "result" not in self._planned:
            return self._planned
        result, raw = self._result, self._raw
        if isinstance(outcome := result.outcome, Ran):
            kept = [w for w in outcome.warnings if not w.path or w.path in paths or w.path.startswith("@")]
            others_at_fault = outcome.warnings and not kept and outcome.confidence == "medium"
            outcome = Ran(confidence="high" if others_at_fault else outcome.confidence, warnings=kept)
            result = result.model_copy(update={"outcome": outcome})
            # A user's probe has no model here, so its facts are passed on whole.
            if self.facts is not None:
                facts = self.facts.within(paths)
                if isinstance(facts, DeploymentFacts) and isinstance(self.facts, DeploymentFacts):
                    facts = facts.with_workloads(self.facts, workloads)
                raw = facts.model_dump_json() + "\n"
                update = {"summary": facts.summary().model_dump(mode="json"), "indexes": list(facts.indexes())}
                result = result.model_copy(update=update)
                if not kept and not any(value for _, value in facts):
                    result, raw = ProbeResult(outcome=Skipped(reason="no_inputs")), "null"
        parts = {
            stream: {path: facts[path] for path in sorted(facts.keys() & paths)}
            for stream, facts in self._parts.items()
        }
        return {**self._planned, "result": result.model_dump_json(), "raw": raw, "parts": parts}


def _scopes(spec: dict[str, Any], repository: Repository) -> list[Scope]:
    if "label" in spec:
        return [repository.scope_of_label(spec["label"], spec["folder"], spec["sources"], spec["dependencies"])]
    try:
        return [
            repository.scope_of_package(name)
            for name in ([spec["package"]] if "package" in spec else repository.packages)
        ]
    except UnknownPackage as error:
        sys.exit(f"error: {error}")


def run(spec: dict[str, Any]) -> None:
    probes = [_Probe(planned) for planned in spec["probes"]]
    names = sorted(name for file in spec["name_files"] for name in read_json(file))
    digests = {path: digest for file in spec["digests"] for path, digest in read_json(file).items()}
    outside = {path: digest for path, digest in digests.items() if path.startswith("@")}

    def facts_of(model: type[F]) -> F | None:
        return next((probe.facts for probe in probes if isinstance(probe.facts, model)), None)

    repository = Repository(
        names, facts_of(DepGraphFacts), facts_of(ImportGraph), facts_of(OwnershipFacts), facts_of(BazelGraph)
    )
    delivery = facts_of(DeliveryGraph)
    # Packages share a few outputs, since an action for each would cost more than it saves.
    buckets: list[list[dict[str, Any]]] = [[] for _ in spec["outputs"]]
    for scope in _scopes(spec, repository):
        files = [name for name in names if name in scope.paths]
        shipped = delivery.within(scope.paths).workloads if delivery else []
        workloads = {(workload.name, workload.path) for workload in shipped}
        share = {
            "target": scope.target.model_dump(mode="json"),
            "probes": [probe.share(scope.paths, workloads) for probe in probes],
            "names": files,
            "digests": outside | {name: digests[name] for name in files if name in digests},
        }
        buckets[blake3(scope.target.path.encode()).digest()[0] % len(buckets)].append(share)
    for output, shares in zip(spec["outputs"], buckets, strict=True):
        write_json(output, shares)
