"""What the deployment's facts say of production: its ConfigMaps, its workloads' settings, and what they need."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codegenie.delivery.environments import PRODUCTION, environment_of
from codegenie_schemas.slices.deployment import Container, DeploymentFacts, Override, Place, Variable, Workload
from codegenie_schemas.slices.production_config import ConfigSource, RequiredVariable
from probes.operations.production_config.settings import Entry, source

_SET_BY_ANY_SHELL = ("PWD", "HOME", "USER", "PATH", "HOSTNAME", "UID", "GID")
_EXAMPLE = re.compile(r"(?:^|[/._-])(?:demos?|examples?|samples?|tests?|e2e|local)[/._-]")


class _Version(NamedTuple):
    """A workload in one environment."""

    workload: Workload
    path: str
    environment: str | None
    replicas: int | None
    containers: list[Container]


def _versions(deployment: DeploymentFacts) -> list[_Version]:
    """Those for production, and of a workload that has none, those for no environment in particular."""
    versions = [
        _Version(workload, each.path, each.environment, each.replicas, each.containers)
        for workload in deployment.workloads
        for each in list[Workload | Override]([workload, *workload.overrides])
    ]
    in_production = {each.workload.defined_at for each in versions if each.environment == PRODUCTION}
    return [
        each
        for each in versions
        if each.environment == PRODUCTION
        or (each.environment is None and each.workload.defined_at not in in_production)
    ]


def _entry(variable: Variable, fallback: Place, prefix: str = "") -> Entry:
    place = variable.set_at or fallback
    return Entry(prefix + variable.name, variable.value, place.path, place.line)


def _workload_entries(version: _Version) -> Iterator[Entry]:
    here = version.workload.defined_at
    if version.replicas is not None:
        yield Entry("replicas", str(version.replicas), version.path, None)
    for container in version.containers:
        prefix, image_at = f"{container.name}." * (len(version.containers) > 1), container.image_set_at or here
        if container.image:
            yield Entry(f"{prefix}image", container.image, image_at.path, image_at.line)
        yield from (
            Entry(f"{prefix}resources.{key}", value, version.path, None) for key, value in container.resources.items()
        )
        yield from (_entry(each, here, prefix) for each in container.variables if each.origin == "literal")


def sources(deployment: DeploymentFacts, known: set[str]) -> list[ConfigSource]:
    found = [
        each
        for version in _versions(deployment)
        if version.environment == PRODUCTION
        for each in source(
            version.path, "workload", version.workload.name, PRODUCTION, _workload_entries(version), known
        )
    ]
    # A ConfigMap is built once for each overlay that uses it. Production's is kept, or else the one as written.
    seen: set[Place] = set()
    for each in sorted(
        deployment.config_maps, key=lambda each: (each.environment is None, each.path != each.defined_at.path)
    ):
        if each.environment == PRODUCTION or (each.environment is None and each.defined_at not in seen):
            seen.add(each.defined_at)
            found += source(
                each.path,
                "config_map",
                each.name,
                each.environment,
                (_entry(variable, each.defined_at) for variable in each.variables),
                known,
            )
    return found


def _is_an_example(path: str) -> bool:
    return environment_of(path) is None and bool(_EXAMPLE.search(path))


def required_variables(deployment: DeploymentFacts) -> list[RequiredVariable]:
    defined = {f"{each.name}/{variable.name}" for each in deployment.config_maps for variable in each.variables}
    required = [
        RequiredVariable(path=each.path, line=each.line, name=each.name, reason="no_default")
        for each in deployment.required_inputs
        if environment_of(each.path) in (None, PRODUCTION)
        and not (each.source == "compose" and (each.name in _SET_BY_ANY_SHELL or _is_an_example(each.path)))
    ]
    for version in _versions(deployment):
        for variable in (variable for container in version.containers for variable in container.variables):
            place, origin = variable.set_at or version.workload.defined_at, variable.origin
            if (
                origin == "secret"
                or origin == "caller"
                or (origin == "config_map" and variable.reference not in defined)
            ):
                required.append(
                    RequiredVariable(
                        path=place.path,
                        line=place.line,
                        name=variable.name,
                        reason=origin,
                        needed_by=version.workload.name,
                        reference=variable.reference,
                    )
                )
    return list(dict.fromkeys(required))
