"""Values that the index keeps as JSON."""

from dataclasses import replace
from functools import partial
from typing import Any

from codegenie.query.store import migration
from codegenie.query.store.part import Note
from codegenie.query.store.raw import RawFiles, probe_of
from codegenie_schemas.base import Facts
from codegenie_schemas.envelope import DeclaredInputs, Envelope
from codegenie_schemas.route import Route
from codegenie_schemas.slices.build_system import BuildFacts
from codegenie_schemas.slices.certificate import CertificateFacts
from codegenie_schemas.slices.conventions import ConventionsFacts
from codegenie_schemas.slices.cve import CveFacts
from codegenie_schemas.slices.delivery_graph import DeliveryGraph
from codegenie_schemas.slices.deployment import DeploymentFacts
from codegenie_schemas.slices.dockerfile import DockerfileFacts
from codegenie_schemas.slices.entrypoint import EntrypointFacts
from codegenie_schemas.slices.exceptions import ExceptionsFacts
from codegenie_schemas.slices.manifests import ManifestFacts
from codegenie_schemas.slices.ownership import OwnershipFacts
from codegenie_schemas.slices.policy import PolicyFacts
from codegenie_schemas.slices.production_config import ProductionConfigFacts
from codegenie_schemas.slices.repo_config import RepoConfigFacts
from codegenie_schemas.slices.runtime_trace import RuntimeTraceFacts
from codegenie_schemas.slices.security_index import SecurityFacts
from codegenie_schemas.slices.shell_usage import ShellUsageFacts
from codegenie_schemas.slices.skills_index import SkillsFacts
from codegenie_schemas.slices.slo import SloFacts

# The questions that need these are rare enough to load them as models. The named lists are large, and unused.
_KEPT_WHOLE: dict[type[Facts], tuple[str, ...]] = {
    BuildFacts: ("bazel_targets",),
    CertificateFacts: (),
    ConventionsFacts: (),
    CveFacts: (),
    DeploymentFacts: (),
    DockerfileFacts: (),
    EntrypointFacts: (),
    ExceptionsFacts: (),
    ManifestFacts: ("manifests", "lockfiles"),
    OwnershipFacts: ("files",),
    PolicyFacts: (),
    RepoConfigFacts: (),
    RuntimeTraceFacts: (),
    SecurityFacts: (),
    ShellUsageFacts: (),
    SkillsFacts: (),
    SloFacts: (),
    ProductionConfigFacts: (),
}


def _whole(model: type[Facts], raw: RawFiles) -> Facts | None:
    facts = raw.facts(model)
    return facts and facts.model_copy(update={name: [] for name in _KEPT_WHOLE[model]})


WHOLE_FACTS: dict[str, Note] = {f"facts of {probe_of(model)}": partial(_whole, model) for model in _KEPT_WHOLE}


def envelope(raw: RawFiles) -> Any:
    raw.model("envelope.json", Envelope)
    return migration.envelope(raw) if migration.is_from_first_release(raw) else raw.json("envelope.json")


def inputs(raw: RawFiles) -> object:
    if migration.is_from_first_release(raw):
        return migration.inputs(raw)
    return raw.model("inputs.json", DeclaredInputs).probes


def route(raw: RawFiles) -> Route:
    graph = migration.delivery_graph(raw) if migration.is_from_first_release(raw) else raw.facts(DeliveryGraph)
    if graph is None:
        return Route()
    own_name = raw.json("envelope.json")["repo_id"].rpartition("/")[2].lower()
    workloads = [
        replace(workload, runs=[use for use in workload.runs if use.if_repository_is in (None, own_name)])
        for workload in graph.workloads
    ]
    return Route(graph.images, workloads, graph.callers, graph.jobs)
