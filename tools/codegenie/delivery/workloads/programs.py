"""Pulumi projects and CDK apps: the resources that their programs construct with literal arguments."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from codegenie import sdk
from codegenie.delivery.environments import environment_of
from codegenie.delivery.workloads import ecs
from codegenie.delivery.workloads.cloud_resources import camel_cased, read_resource, runs_containers
from codegenie.delivery.workloads.findings import Findings, container, literal_variable, place_of
from codegenie.sdk.located import located, unpacked
from codegenie.sdk.paths import folder_of, join, nearest
from codegenie_schemas.slices.deployment import Container, Place, Stack, Variable, Workload

_TERRAFORM_PREFIXES = {
    "gcp.cloudrun": "google_cloud_run",
    "gcp.cloudrunv2": "google_cloud_run_v2",
    "aws.lambda_": "aws_lambda",
}
_READ_RUNTIMES = ("nodejs", "bun", "python", "yaml")
_UNREAD_APP = re.compile(r"\b(?:mvn|gradlew?|dotnet|go)\b")


class _Construct(NamedTuple):
    type: str
    name: str
    place: Place
    properties: dict[str, Any]
    variable: str | None = None
    receiver: str = ""


def _terraform_name(kind: str) -> str:
    module, _, name = kind.rpartition(".")
    prefix = (
        "kubernetes" if module.startswith("kubernetes") else _TERRAFORM_PREFIXES.get(module, module.replace(".", "_"))
    )
    return prefix + re.sub(r"[A-Z]", lambda found: "_" + found[0].lower(), name)


def _pulumi_workload(construct: _Construct) -> Workload | None:
    if construct.type.startswith("awsx.ecs."):
        body = sdk.Node(camel_cased(construct.properties))
        task = body["taskDefinitionArgs"] or body
        containers = [
            {"name": name, **settings.value} for name, settings in task["containers"].items() if settings.is_mapping
        ]
        definitions = {"containerDefinitions": [*containers, task["container"].value]}
        workload = ecs.read_task(sdk.Node(definitions), "pulumi", construct.type, construct.name, construct.place)
        return workload if workload.containers else None
    kind = _terraform_name(construct.type)
    found = (
        read_resource(kind, construct.name, construct.properties, "pulumi", construct.place)
        if runs_containers(kind)
        else None
    )
    return found and found.model_copy(update={"kind": construct.type if found.kind == kind else found.kind})


def _with_build(found: Container, images: dict[str, _Construct], folder: str) -> Container:
    """Adds the Dockerfile, if the image is an output of a resource that builds one."""
    output = re.fullmatch(r"\$\{([\w-]+)\.\w+\}", found.image or "")
    if not output or output[1] not in images:
        return found
    properties = sdk.Node(images[output[1]].properties)
    build = properties["build"] or properties
    context, dockerfile = (build[key].text or build[key]["location"].text for key in ("context", "dockerfile"))
    context = context or build.text or build["path"].text or "."
    paths = {"context": context, "dockerfile": dockerfile or f"{context}/Dockerfile"}
    return found.model_copy(update={key: None if "${" in path else join(folder, path) for key, path in paths.items()})


def _cdk_container(
    name: str, options: sdk.Node, more_ports: list[sdk.Node], construct: _Construct, folder: str
) -> Container:
    image = options["image"] or options["code"]
    asset = (image["asset"].text or "${}").replace("${__dirname}/", "\0")
    start = folder_of(construct.place.path) if asset.startswith("\0") else folder
    context = None if "${" in asset else join(start, asset.lstrip("\0"))
    variables = [literal_variable(key, value) for key, value in options["environment"].items()]
    variables += [
        Variable(name=str(key), origin="secret", set_at=place_of(key)) for key, _ in options["secrets"].items()
    ]
    return container(
        options["containerName"].text or name,
        image,
        variables,
        [mapping["containerPort"].integer for mapping in (options, *options["portMappings"].elements(), *more_ports)],
        context=context,
        dockerfile=context and join(context, image["file"].text or "Dockerfile"),
        command=options["command"].texts(),
    )


def _cdk_workloads(constructs: list[_Construct], folder: str) -> Iterator[Workload]:
    called_on = defaultdict(list)
    for construct in constructs:
        called_on[construct.place.path, construct.receiver, construct.type].append(construct)

    def calls(target: _Construct, method: str) -> list[_Construct]:
        return called_on.get((target.place.path, target.variable or "\0", method), [])

    def options(construct: _Construct) -> sdk.Node:
        return sdk.Node(camel_cased(construct.properties))

    for construct in constructs:
        body = options(construct)
        own = body["taskImageOptions"] or body["scheduledFargateTaskImageOptions"] or body
        containers = [
            _cdk_container(
                added.name, options(added), [options(call) for call in calls(added, "addPortMappings")], added, folder
            )
            for added in calls(construct, "addContainer")
        ]
        if (own["image"] or own["code"]) and construct.type != "addContainer":
            containers.append(_cdk_container(construct.name, own, [], construct, folder))
        if containers:
            yield Workload(
                path=construct.place.path,
                source="cdk",
                kind=construct.type,
                name=body["family"].text or body["serviceName"].text or body["functionName"].text or construct.name,
                defined_at=construct.place,
                environment=environment_of(construct.place.path),
                replicas=body["desiredCount"].integer,
                containers=containers,
            )


def _resource_counts(constructs: list[_Construct]) -> dict[str, int]:
    return dict(sorted(Counter(construct.type for construct in constructs if "." in construct.type).items()))


def _pulumi(probe: sdk.Probe, file: sdk.SourceFile, constructs: list[_Construct]) -> Iterator[Workload | Stack]:
    project = file.yaml()
    runtime = project["runtime"].text or project["runtime"]["name"].text
    if runtime not in _READ_RUNTIMES:
        probe.warn(
            "unsupported_language",
            "Only Pulumi programs in TypeScript, JavaScript, Python and YAML are read",
            file.path,
        )
    for name, resource in project["resources"].items():
        kind = (
            re.sub(r"(?:/[a-z]\w*(?<!v1))?:", ".", resource["type"].text or "")
            .replace("/", ".")
            .replace(".index.", ".")
        )
        properties = located(resource["properties"], file.path) if resource["properties"].is_mapping else {}
        constructs.append(_Construct(kind, name, Place(path=file.path, line=resource.line), properties))
    images = {
        construct.variable or construct.name: construct for construct in constructs if construct.type.endswith(".Image")
    }
    for workload in filter(None, map(_pulumi_workload, constructs)):
        if not workload.containers:
            message = "The containers of this resource are only known once the program runs"
            probe.warn("not_evaluated", message, workload.path, workload.defined_at.line)
        yield workload.model_copy(
            update={"containers": [_with_build(container, images, file.folder) for container in workload.containers]}
        )
    stacks = [
        candidate.name.split(".")[1]
        for candidate in probe.matching("**/Pulumi.*.{yaml,yml}")
        if candidate.folder == file.folder
    ]
    counts = _resource_counts(constructs)
    yield Stack(
        path=file.path,
        source="pulumi",
        name=project["name"].text,
        runtime=runtime,
        providers=sorted({kind.partition(".")[0] for kind in counts}),
        environments=sorted({environment_of(name) or name for name in stacks}),
        resource_counts=counts,
    )


def _cdk(probe: sdk.Probe, file: sdk.SourceFile, constructs: list[_Construct]) -> Iterator[Workload | Stack]:
    app = file.jsonc()["app"].text
    if _UNREAD_APP.search(app or ""):
        probe.warn("unsupported_language", "Only CDK apps in TypeScript, JavaScript and Python are read", file.path)
    yield from _cdk_workloads(constructs, file.folder)
    yield Stack(
        path=file.path, source="cdk", runtime=app, providers=["aws"], resource_counts=_resource_counts(constructs)
    )


def read_all(probe: sdk.Probe, findings: Findings) -> None:
    projects = {file.folder: file for file in probe.matching("**/cdk.json", "**/Pulumi.{yaml,yml}")}
    constructs: dict[str | None, list[_Construct]] = defaultdict(list)
    for path, found in probe.stream("constructs").items():
        constructs[nearest(path, projects)] += [
            _Construct(
                construct["type"],
                construct["name"] or "",
                Place(path=path, line=construct["line"]),
                unpacked(construct["properties"], path),
                construct["variable"],
                construct["receiver"],
            )
            for construct in found
        ]
    for folder, file in projects.items():
        with probe.reading(file):
            findings.add((_cdk if file.name.lower() == "cdk.json" else _pulumi)(probe, file, constructs[folder]))
