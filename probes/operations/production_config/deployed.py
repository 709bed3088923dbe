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
        _Version(workload, variant.path, variant.environment, variant.replicas, variant.containers)
        for workload in deployment.workloads
        for variant in list[Workload | Override]([workload, *workload.overrides])
    ]
    in_production = {version.workload.defined_at for version in versions if version.environment == PRODUCTION}
    return [
        version
        for version in versions
        if version.environment == PRODUCTION
        or (version.environment is None and version.workload.defined_at not in in_production)
    ]


def _entry(variable: Variable, fallback: Place, prefix: str = "") -> Entry:
    place = variable.set_at or fallback
    return Entry(prefix + variable.name, variable.value, place.path, place.line)


def _workload_entries(version: _Version) -> Iterator[Entry]:
    here = version.workload.defined_at
    if version.replicas is not None:
        yield Entry("replicas", str(version.replicas), version.path, None)
    for container in version.containers:
        prefix = f"{container.name}." if len(version.containers) > 1 else ""
        image_at = container.image_set_at or here
        if container.image:
            yield Entry(f"{prefix}image", container.image, image_at.path, image_at.line)
        yield from (
            Entry(f"{prefix}resources.{key}", value, version.path, None) for key, value in container.resources.items()
        )
        yield from (_entry(variable, here, prefix) for variable in container.variables if variable.origin == "literal")


def sources(deployment: DeploymentFacts, known: set[str]) -> list[ConfigSource]:
    found = [
        setting
        for version in _versions(deployment)
        if version.environment == PRODUCTION
        for setting in source(
            version.path, "workload", version.workload.name, PRODUCTION, _workload_entries(version), known
        )
    ]
    # A ConfigMap is built once for each overlay that uses it. Production's is kept, or else the one as written.
    seen: set[Place] = set()
    for config_map in sorted(
        deployment.config_maps, key=lambda config: (config.environment is None, config.path != config.defined_at.path)
    ):
        if config_map.environment == PRODUCTION or (
            config_map.environment is None and config_map.defined_at not in seen
        ):
            seen.add(config_map.defined_at)
            found += source(
                config_map.path,
                "config_map",
                config_map.name,
                config_map.environment,
                (_entry(variable, config_map.defined_at) for variable in config_map.variables),
                known,
            )
    return found


def _is_an_example(path: str) -> bool:
    return environment_of(path) is None and bool(_EXAMPLE.search(path))


def required_variables(deployment: DeploymentFacts) -> list[RequiredVariable]:
    defined = {f"{config.name}/{variable.name}" for config in deployment.config_maps for variable in config.variables}
    required = [
        RequiredVariable(path=required.path, line=required.line, name=required.name, reason="no_default")
        for required in deployment.required_inputs
        if environment_of(required.path) in (None, PRODUCTION)
        and not (required.source == "compose" and (required.name in _SET_BY_ANY_SHELL or _is_an_example(required.path)))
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
