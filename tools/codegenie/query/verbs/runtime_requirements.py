"""What an image needs as it runs: the Dockerfile's facts, joined with those of its code, its workloads and a trace."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.impact.build_context import holds, runs_code
from codegenie.query.impact.layout import load_route
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Tool, Verb
from codegenie.query.verbs.dockerfile import dockerfiles_basis, find_dockerfiles, short_reference
from codegenie.syntax.base_images import base_named, user_of
from codegenie_schemas.route import Route, RouteImage
from codegenie_schemas.slices.certificate import CertificateFacts
from codegenie_schemas.slices.cve import CveFacts
from codegenie_schemas.slices.deployment import Container, DeploymentFacts
from codegenie_schemas.slices.dockerfile import Dockerfile
from codegenie_schemas.slices.entrypoint import EntrypointFacts, ShellScript
from codegenie_schemas.slices.manifests import ManifestFacts
from codegenie_schemas.slices.production_config import ProductionConfigFacts
from codegenie_schemas.slices.runtime_trace import RuntimeTraceFacts
from codegenie_schemas.slices.shell_usage import ShellUsageFacts

_MOST_LISTED = 25
_INSTALLS = re.compile(r"\b(?:apk|apt-get|apt|yum|dnf|microdnf|tdnf|zypper)\s+(?:-\S+\s+)*(?:add|install)\s([^|>]*)")
_TAKES_A_VALUE = re.compile(r"(?<!\S)(?:--virtual|--repository|-t|-X|-o)\s+\S+")
_STATIC_PROBES = ("entrypoint", "shell_usage", "certificate", "manifests", "deployment", "production_config")


@dataclass(frozen=True, kw_only=True)
class RuntimeRequirements:
    """A list is absent if nothing of its kind was found. The confidence says if it was not looked for."""

    dockerfile: str
    base_image: str
    user: str | None = None
    """Its own, or its base's. Absent for root, and where the base is not known."""
    base_has_certificates: bool | None = None
    command: list[str] | None = None
    needs_shell: list[str] | None = None
    """What needs a shell in the running container."""
    final_stage_runs: list[int] | None = None
    """The lines of the RUN steps that need a shell in the final stage, as it is built."""
    system_packages: list[str] | None = None
    shell_outs: list[str] | None = None
    native_modules: list[str] | None = None
    certificates: list[str] | None = None
    workloads: list[str] | None = None
    ports: list[int] | None = None
    env: list[str] | None = None
    """The variables that it and its workloads set. This, `settings` and `security` are left out of a list of several images."""
    settings: list[str] | None = None
    """What production gives its workloads, and what must be supplied there."""
    security: list[str] | None = None
    workload_commands: list[str] | None = None
    """What its workloads run in it: their own commands, and exec health checks."""
    image: dict[str, Any] | None = None
    """What was traced and scanned in the built image that the gather was given."""


def _listed(items: Iterable[str]) -> list[str] | None:
    distinct = list(dict.fromkeys(items))
    more = [f"and {len(distinct) - _MOST_LISTED} more"] if len(distinct) > _MOST_LISTED else []
    return distinct[:_MOST_LISTED] + more or None


def system_packages(dockerfile: Dockerfile) -> Iterator[str]:
    for command in (command for stage in dockerfile.final_lineage() for command in stage.run):
        if found := _INSTALLS.search(command):
            yield from (word for word in _TAKES_A_VALUE.sub("", found[1]).split() if not word.startswith("-"))


def _needs_shell(snapshot: Snapshot, path: str) -> Iterator[str]:
    usage, starts = snapshot.index.facts(ShellUsageFacts), snapshot.index.facts(EntrypointFacts)
    for use in usage.image_uses if usage else ():
        if use.path == path and use.when == "run":
            programs = f", running {' '.join(use.programs)}" if use.programs else ""
            yield f"{use.instruction} at line {use.line}: {use.how.replace('_', ' ')}{programs}"
    for script in (
        entrypoint.starts for entrypoint in (starts.entrypoints if starts else ()) if entrypoint.path == path
    ):
        if isinstance(script, ShellScript):
            uses = " ".join(mention.name for mention in (*script.programs, *script.bash_features)) or "only builtins"
            yield f"{script.path} is a {script.interpreter or 'shell'} script that uses {uses}"


def _shell_outs(snapshot: Snapshot, images: list[RouteImage]) -> Iterator[str]:
    usage = snapshot.index.facts(ShellUsageFacts)
    for call in usage.shell_outs if usage else ():
        if not call.in_test and any(runs_code(image, call.path) for image in images):
            shell = {True: " through a shell", False: "", None: ", maybe through a shell"}[call.shell]
            yield f"{call.path}:{call.line}: {call.call} starts {call.program or 'a computed program'}{shell}"


def _native_modules(snapshot: Snapshot, images: list[RouteImage]) -> Iterator[str]:
    manifests = snapshot.index.facts(ManifestFacts)
    for module in manifests.native_modules if manifests else ():
        if any(holds(image, module.ecosystem, module.path) for image in images):
            yield module.name + (f" ({', '.join(module.system_libraries)})" if module.system_libraries else "")


def _certificates(snapshot: Snapshot, path: str) -> Iterator[str]:
    facts = snapshot.index.facts(CertificateFacts)
    for step in facts.installations if facts else ():
        if step.path == path and step.in_final_image:
            yield f"line {step.line}: {step.method.replace('_', ' ')} {step.detail}" + (
                f" to {step.target}" if step.target else ""
            )


def _containers(snapshot: Snapshot, route: Route, path: str) -> Iterator[tuple[str, Container]]:
    """Those that run this image, and not their sidecars."""
    deployed = snapshot.index.facts(DeploymentFacts)
    for workload, joined in zip(deployed.workloads if deployed else (), route.workloads, strict=True):
        names = {runs.container for runs in joined.runs if runs.image == path}
        yield from ((joined.name, container) for container in workload.containers if container.name in names)


def _settings(snapshot: Snapshot, workloads: set[str]) -> Iterator[str]:
    production, deployed = snapshot.index.facts(ProductionConfigFacts), snapshot.index.facts(DeploymentFacts)
    own = [workload for workload in (deployed.workloads if deployed else ()) if workload.plain_name in workloads]
    names = {("workload", workload.name) for workload in own}
    names |= {("config_map", used.removeprefix("ConfigMap/")) for workload in own for used in workload.uses}
    for source in (
        source for source in (production.sources if production else ()) if (source.kind, source.name) in names
    ):
        yield from (f"{setting.name}={setting.value}" for setting in source.settings)
    for variable in production.required_variables if production else ():
        if ("workload", variable.needed_by) in names:
            yield f"{variable.name} must be supplied ({variable.reason.replace('_', ' ')})"


def _workload_commands(container: Container) -> Iterator[str]:
    if container.command:
        yield f"command: {' '.join(container.command)}"
    yield from (f"{check.kind}: {check.target}" for check in container.health_checks if check.action == "exec")


def _image_facts(snapshot: Snapshot) -> dict[str, Any] | None:
    index, found = snapshot.index, {}
    if trace := index.facts(RuntimeTraceFacts):
        traced = trace.summary().model_dump(mode="json", exclude={"scenarios"})
        found["trace"] = {key: value for key, value in traced.items() if value != []}
    if (certificates := index.facts(CertificateFacts)) and certificates.image:
        found["custom_certificates"] = {
            certificate.certificate.subject: certificate.locations for certificate in certificates.image.custom
        }
    if scan := index.facts(CveFacts):
        found["vulnerabilities"] = scan.summary().model_dump(mode="json", exclude={"worst", "tool"})
    return found or None


def _requirements(snapshot: Snapshot, route: Route, dockerfile: Dockerfile, in_full: bool) -> RuntimeRequirements:
    path = dockerfile.path
    images = [image for image in route.images if image.name == path]
    usage, starts = snapshot.index.facts(ShellUsageFacts), snapshot.index.facts(EntrypointFacts)
    running = list(_containers(snapshot, route, path))
    containers = [container for _, container in running]
    exposed = (port.partition("/")[0] for port in dockerfile.stages[-1].expose)
    return RuntimeRequirements(
        dockerfile=path,
        base_image=short_reference(dockerfile.stages[-1].base_image),
        user=user_of(dockerfile.stages[-1]),
        base_has_certificates=base.has_certificates if (base := base_named(dockerfile.stages[-1].base_image)) else None,
        command=next(
            (entrypoint.command for entrypoint in (starts.entrypoints if starts else ()) if entrypoint.path == path),
            None,
        ),
        needs_shell=_listed(_needs_shell(snapshot, path)),
        final_stage_runs=[u.line for u in (usage.image_uses if usage else ()) if u.path == path and u.when == "build"]
        or None,
        system_packages=_listed(system_packages(dockerfile)),
        shell_outs=_listed(_shell_outs(snapshot, images)),
        native_modules=_listed(_native_modules(snapshot, images)),
        certificates=_listed(_certificates(snapshot, path)),
        workloads=_listed(name for name, _ in running),
        ports=sorted({*(int(p) for p in exposed if p.isdecimal()), *(p for c in containers for p in c.ports)}) or None,
        env=_listed([*dockerfile.stages[-1].env, *(name for c in containers for name in c.env)]) if in_full else None,
        settings=_listed(_settings(snapshot, {name for name, _ in running})) if in_full else None,
        security=_listed(f"{key}={value}" for c in containers for key, value in c.security.items())
        if in_full
        else None,
        workload_commands=_listed(command for c in containers for command in _workload_commands(c)),
        image=_image_facts(snapshot) if in_full else None,
    )


def _heed_trace(snapshot: Snapshot, basis: Basis, path: str) -> None:
    trace = snapshot.index.facts(RuntimeTraceFacts)
    if trace is None:
        basis.gap(
            "not_traced", path, "no image was traced, so what is loaded or started only at run time may be missing"
        )
    elif len(find_dockerfiles(snapshot, None)) > 1:
        sentence = f"the traced image is {trace.image.id[:19]}, and which Dockerfile made it is not known"
        basis.gap("not_traced", path, sentence)
    elif trace.completeness != "complete":
        basis.gap("trace_incomplete", path, "not every scenario of the trace completed")


def runtime_requirements(snapshot: Snapshot, name: str | None = None) -> Answer[RuntimeRequirements]:
    """What an image needs as it runs: a shell, packages, programs, certificates and settings."""
    found, route = find_dockerfiles(snapshot, name), snapshot.index.view(load_route)
    basis = dockerfiles_basis(snapshot, name, found).index("runtime_trace").index("sbom")
    for file in found:
        _heed_trace(snapshot, basis.uses(*_STATIC_PROBES), file.path)
    return basis.answer(_requirements(snapshot, route, file, len(found) == 1) for file in found)


VERB = Verb(runtime_requirements, "[NAME]", [Tool("get_runtime_requirements")])
