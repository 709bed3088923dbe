"""Amazon ECS task definitions: on their own, in CloudFormation, or handed over by Terraform, Pulumi and the CDK."""

from typing import Any

from codegenie import sdk
from codegenie.delivery.environments import environment_of
from codegenie.delivery.workloads.ecs_documents import task_definitions
from codegenie.delivery.workloads.findings import (
    Findings,
    container,
    docker_health_check,
    literal_variable,
    place_of,
    started_by,
)
from codegenie.sdk.located import Located, unpacked
from codegenie.sdk.paths import name_of
from codegenie_schemas.slices.deployment import Container, HealthCheck, Place, Source, Variable, Volume, Workload

_RESOURCES = {"cpu": "requests.cpu", "memory": "limits.memory", "memoryReservation": "requests.memory"}
_SECURITY = ("user", "privileged", "readonlyRootFilesystem")


def read_container(node: sdk.Node, init: bool = False) -> Container:
    variables = [
        literal_variable(variable["name"].value, variable["value"])
        for variable in node["environment"].elements()
        if variable["name"].text
    ]
    variables += [
        Variable(name=name, origin="secret", reference=secret["valueFrom"].text, set_at=place_of(secret.value))
        for secret in node["secrets"].elements()
        for name in secret["name"].texts()
    ]
    check = [word for word in node["healthCheck"]["command"].texts() if word not in ("CMD", "CMD-SHELL")]
    return container(
        node["name"].text,
        node["image"],
        variables,
        [mapping["containerPort"].integer for mapping in node["portMappings"].elements()],
        init=init,
        command=node["entryPoint"].texts() + node["command"].texts(),
        health_checks=[HealthCheck(kind="health", action="exec", target=" ".join(check))] if check else [],
        executions=started_by(
            node["entryPoint"].texts(), node["command"].texts(), node["entryPoint"] or node["command"]
        )
        + docker_health_check(node["healthCheck"]["command"]),
        resources={key: text for own, key in _RESOURCES.items() if (text := node[own].text)},
        security={key: text for key in _SECURITY if (text := node[key].text)},
        mounts=[path for mount in node["mountPoints"].elements() for path in mount["containerPath"].texts()],
    )


def read_task(task: sdk.Node, source: Source, kind: str, name: str, place: Place) -> Workload:
    definitions = [definition for definition in task["containerDefinitions"].elements() if definition.is_mapping]
    awaited = {
        needed["containerName"].text
        for definition in definitions
        for needed in definition["dependsOn"].elements()
        if needed["condition"].text in ("SUCCESS", "COMPLETE")
    }
    return Workload(
        path=place.path,
        source=source,
        kind=kind,
        name=task["family"].text or name,
        defined_at=place,
        environment=environment_of(place.path),
        containers=[read_container(definition, definition["name"].text in awaited) for definition in definitions],
        volumes=[
            Volume(name=name, kind="volume") for volume in task["volumes"].elements() for name in volume["name"].texts()
        ],
    )


def _spelled_out(node: sdk.Node, path: str) -> Any:
    """Located, and with CloudFormation's short tags in their long form."""
    value = Located(node.value, path, node.line) if isinstance(node.value, str) else node.value
    if node.is_mapping:
        value = {Located(key, path, child.line): _spelled_out(child, path) for key, child in node.items()}
    elif node.is_list:
        value = [_spelled_out(child, path) for child in node.elements()]
    return (
        {Located("Ref" if node.tag == "!Ref" else f"Fn::{node.tag[1:]}", path, node.line): value} if node.tag else value
    )


def read_all(probe: sdk.Probe, findings: Findings) -> None:
    streamed = probe.stream("task_definitions")
    tasks = [(path, task) for path, data in streamed.items() for task in unpacked(data, path) if "cdk.out/" not in path]
    for file in findings.unclaimed_yaml(r"^containerDefinitions:|AWS::ECS::TaskDefinition"):
        with probe.reading(file):
            tasks += [
                (file.path, task)
                for document in file.yaml_documents()
                for task in task_definitions(_spelled_out(document, file.path))
            ]
    for path, task in tasks:
        place = place_of(task) or Place(path=path)
        findings.add([read_task(sdk.Node(task), "ecs", "TaskDefinition", name_of(path).partition(".")[0], place)])
