"""Nomad jobs. A job is a workload, and each of its tasks a container."""

import re
from collections.abc import Iterator

from codegenie import sdk
from codegenie.delivery.environments import environment_of
from codegenie.delivery.workloads.findings import Finding, Findings, container, literal_variable
from codegenie.delivery.workloads.terraform_module import Module
from codegenie.sdk.sequences import distinct
from codegenie.syntax.hcl import Block, Evaluator, read_hcl
from codegenie_schemas.slices.deployment import Container, HealthCheck, Link, Place, RequiredInput, Volume, Workload

_JOB = re.compile(r'^\s*job\s+"[^"\n]*"\s*\{', re.MULTILINE)


def _below(block: Block, *kinds: str) -> list[Block]:
    blocks = [block]
    for kind in kinds:
        blocks = [inner for outer in blocks for inner in outer.of_kind(kind)]
    return blocks


def _single(body: sdk.Node, key: str) -> sdk.Node:
    """A block that occurs once, which may also be written as an attribute."""
    return body[key][0] if body[key].is_list else body[key]


def _task(evaluator: Evaluator, group: Block, task: Block) -> Container:
    body = sdk.Node(evaluator.body(task))
    config = _single(body, "config")
    declared = {port.name: sdk.Node(evaluator.body(port)) for port in _below(group, "network", "port")}
    ports = {name: port["to"].integer or port["static"].integer for name, port in declared.items()}
    is_only_task = len(group.of_kind("task")) == 1
    checks = [
        sdk.Node(evaluator.body(check))
        for holder in (task, *([group] if is_only_task else []))
        for check in _below(holder, "service", "check")
    ]
    return container(
        task.name,
        config["image"],
        [literal_variable(name, value) for name, value in _single(body, "env").items()],
        [ports.get(name) for name in config["ports"].texts() or (ports if is_only_task else [])]
        + [port.integer for _, port in _single(config, "port_map").items()],
        init=_single(body, "lifecycle")["hook"].text == "prestart",
        command=config["command"].texts() + config["args"].texts(),
        health_checks=[
            HealthCheck.model_validate(
                {
                    "kind": "health",
                    "action": action.replace("script", "exec"),
                    "target": check["path"].text or check["command"].text,
                    "port": ports.get(check["port"].text or ""),
                }
            )
            for check in checks
            if (action := check["type"].text or "") in ("http", "tcp", "grpc", "script")
        ],
        resources={f"requests.{key}": text for key, text in _single(body, "resources").text_items().items()},
        security={
            key: text
            for key, node in (("user", body), ("privileged", config), ("readonly_rootfs", config))
            if (text := node[key].text)
        },
        mounts=[path for mount in body["volume_mount"].elements() for path in mount["destination"].texts()],
    )


def _job(evaluator: Evaluator, job: Block) -> Iterator[Finding]:
    def value(block: Block, name: str) -> sdk.Node:
        return sdk.Node(evaluator.attribute(block, name))

    groups = job.of_kind("group") or [job]
    services = [
        service
        for group in groups
        for holder in (group, *group.of_kind("task"))
        for service in holder.of_kind("service")
    ]
    yield Workload(
        path=job.path,
        source="nomad",
        kind=value(job, "type").text or "service",
        name=job.name,
        defined_at=Place(path=job.path, line=job.line),
        namespace=value(job, "namespace").text,
        environment=environment_of(job.path),
        replicas=value(groups[0], "count").integer if len(groups) == 1 else None,
        schedule=next(
            (
                text
                for block in job.of_kind("periodic")
                for key in ("cron", "crons")
                for text in value(block, key).texts()
            ),
            None,
        ),
        aliases=distinct(name for service in services for name in value(service, "name").texts()),
        containers=[_task(evaluator, group, task) for group in groups for task in group.of_kind("task")],
        volumes=[
            Volume(name=volume.name, kind=value(volume, "type").text or "host", source=value(volume, "source").text)
            for group in groups
            for volume in group.of_kind("volume")
        ],
    )
    for upstream in (
        upstream
        for service in services
        for upstream in _below(service, "connect", "sidecar_service", "proxy", "upstreams")
    ):
        for name in value(upstream, "destination_name").texts():
            yield Link(
                path=job.path,
                line=upstream.line,
                kind="consul",
                declared_by=f"job/{job.name}",
                caller=job.name,
                callee=name,
            )


def read_all(probe: sdk.Probe, findings: Findings) -> None:
    for file in probe.matching("**/*.{nomad,hcl}"):
        if ".nomad" in file.name.lower() or _JOB.search(file.text_if_readable()):
            with probe.reading(file):
                module = Module(probe, file.folder, [read_hcl(file)])
                for job in module.of_kind("job"):
                    findings.add(_job(module.evaluator, job))
                findings.add(
                    RequiredInput(path=file.path, line=variable.line, source="nomad", name=variable.name)
                    for variable in module.without_value
                )
