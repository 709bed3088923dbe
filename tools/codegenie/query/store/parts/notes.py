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
from codegenie_schemas.slices.generated_code import GeneratedCodeFacts
from codegenie_schemas.slices.manifests import ManifestFacts
from codegenie_schemas.slices.ownership import OwnershipFacts
from codegenie_schemas.slices.policy import PolicyFacts
from codegenie_schemas.slices.production_config import ProductionConfigFacts
from codegenie_schemas.slices.repo_config import RepoConfigFacts
from codegenie_schemas.slices.runtime_trace import RuntimeTraceFacts
from codegenie_schemas.slices.secret_scan import SecretFacts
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
    SecretFacts: (),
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


def generated_from(raw: RawFiles) -> dict[str, str | None]:
    """Each generated file, with the source that its header names."""
    facts = raw.facts(GeneratedCodeFacts)
    return {file.path: file.source for file in facts.files} if facts else {}


def route(raw: RawFiles) -> Route:
    graph = migration.delivery_graph(raw) if migration.is_from_first_release(raw) else raw.facts(DeliveryGraph)
    if graph is None:
        return Route()
    own_name = raw.json("envelope.json")["repo_id"].rpartition("/")[2].lower()
    workloads = []
    for workload in graph.workloads:
        runs = [use for use in workload.runs if use.if_repository_is in (None, own_name)]
        tied = {use.if_repository_is for use in runs}
        untied = [image for image in workload.untied if image.rpartition("/")[2].lower() not in tied]
        workloads.append(replace(workload, runs=runs, untied=untied))
    named = {use.image for workload in workloads for use in workload.runs if use.if_repository_is}
    images = [replace(image, is_named=image.is_named or image.name in named) for image in graph.images]
    needs = [need for need in graph.needs if need.if_repository_is in (None, own_name)]
    return replace(Route(**dict(graph)), images=images, workloads=workloads, needs=needs)
