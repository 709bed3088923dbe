"""The resources of Terraform's providers that run containers. Pulumi has the same ones, in other spellings."""

import re
from typing import Any

from codegenie import sdk
from codegenie.delivery.environments import environment_of
from codegenie.delivery.workloads import ecs
from codegenie.delivery.workloads.findings import container, literal_variable
from codegenie.delivery.workloads.kubernetes import Rendering, read_container, read_workload
from codegenie.sdk.json_reader import parse_json
from codegenie.sdk.located import Located, Unknown, converted, origin
from codegenie.syntax.hcl_functions import Encoded
from codegenie_schemas.slices.deployment import Container, Place, Source, Variable, Workload

_KUBERNETES = re.compile(
    r"kubernetes_(deployment|stateful_?set|daemon_?set|cron_?job|job|pod|replication_controller)(?:_v1)?"
)
_KINDS = {
    kind.lower(): kind
    for kind in ("Deployment", "StatefulSet", "DaemonSet", "CronJob", "Job", "Pod", "ReplicationController")
}
_LISTS = {
    **{
        name: name + "s"
        for name in ("container", "initContainer", "port", "volume", "volumeMount", "volumeClaimTemplate")
    },
    "envs": "env",
    "env": "env",
    "envFrom": "envFrom",
}
_USERS_KEYS = {
    "labels",
    "annotations",
    "matchLabels",
    "environment",
    "secrets",
    "environmentVariables",
    "variables",
    "runtimeEnvironmentVariables",
}


def camel_cased(value: object, key: str = "") -> Any:
    """With the API's spelling of keys, and without the lists around blocks that occur once."""
    if isinstance(value, list):
        items = [camel_cased(item, key) for item in value]
        is_list = (
            key in _LISTS
            or (key.endswith("s") and key not in ("resources", "capabilities"))
            or key in ("environment", "dependsOn")
        )
        return items[0] if len(items) == 1 and isinstance(items[0], dict) and not is_list else items
    if not isinstance(value, dict) or (key in _USERS_KEYS and not {"name", "variables"} & value.keys()):
        return value
    result = {}
    for written, item in value.items():
        name = re.sub(r"_([a-z])", lambda found: found[1].upper(), written)
        spelled = _LISTS.get(name, name) if isinstance(item, list) else name
        result[Located(spelled, written.path, written.line) if isinstance(written, Located) else spelled] = camel_cased(
            item, name
        )
    return result


def _decoded(definitions: object) -> object:
    """A list of container definitions, which the resource takes as JSON text."""
    if isinstance(definitions, Encoded):
        return definitions.value
    if isinstance(definitions, dict):
        return definitions.get("fn::toJSON")  # In Pulumi's YAML.
    if not isinstance(definitions, Located) or isinstance(definitions, Unknown):
        return definitions
    path, first_line = definitions.path, definitions.line or 1
    quoted = re.sub(
        r'"(?:\$\{[^{}]*\}|[^"\\]|\\.)*+"|(\$\{[^{}]*\})',
        lambda found: (
            '"' + found[0].strip('"').replace('\\"', "'").replace('"', "'") + '"' if "${" in found[0] else found[0]
        ),
        definitions,
    )
    try:
        return converted(parse_json(quoted), lambda text, line: Located(text, path, first_line + (line or 1) - 1))
    except sdk.InputError:
        return None


def _variables(mapping: sdk.Node) -> list[Variable]:
    return [literal_variable(name, value) for name, value in mapping.items()]


def _containers(kind: str, body: sdk.Node, name: str) -> list[Container]:
    template = body["template"]["template"] or body["template"]["spec"] or body["template"]
    if kind.startswith("google_cloud_run") or kind in ("azurerm_container_app", "azurerm_container_app_job"):
        return [read_container(container, template) for container in template["containers"].one_or_many()]
    if kind == "azurerm_container_group":
        return [
            container(
                listed["name"].text,
                listed["image"],
                _variables(listed["environmentVariables"]),
                [port["port"].integer for port in listed["ports"].elements()],
            )
            for listed in body["containers"].elements()
        ]
    if kind == "aws_lambda_function" and body["imageUri"]:
        return [
            container(
                name,
                body["imageUri"],
                _variables(body["environment"].one_or_many()[0]["variables"])
                if body["environment"].one_or_many()
                else [],
                [],
            )
        ]
    if kind == "aws_apprunner_service" and (repository := body["sourceConfiguration"]["imageRepository"]):
        settings = repository["imageConfiguration"]
        return [
            container(
                name,
                repository["imageIdentifier"],
                _variables(settings["runtimeEnvironmentVariables"]),
                [settings["port"].integer],
            )
        ]
    if kind == "docker_container":
        pairs = [entry.partition("=") for entry in body["env"].texts()]
        variables = [literal_variable(key, sdk.Node(value)) for key, _, value in pairs]
        return [
            container(name, body["image"], variables, [port["internal"].integer for port in body["ports"].elements()])
        ]
    return []


def runs_containers(kind: str) -> bool:
    return bool(_KUBERNETES.fullmatch(kind)) or kind.startswith(
        (
            "aws_ecs_task_definition",
            "google_cloud_run",
            "azurerm_container_",
            "aws_lambda_function",
            "aws_apprunner_service",
            "docker_container",
            "kubernetes_manifest",
        )
    )


def read_resource(kind: str, label: str, arguments: dict[str, Any], source: Source, place: Place) -> Workload | None:
    """`kind` is Terraform's name for the resource. A task whose containers cannot be evaluated has none."""
    environment = environment_of(place.path)
    if kind == "kubernetes_manifest":
        return read_workload(sdk.Node(arguments.get("manifest")), Rendering(place.path, source, environment))
    body = camel_cased(arguments)
    if found := _KUBERNETES.fullmatch(kind):
        manifest = {**body, "kind": Located(_KINDS[found[1].replace("_", "")], place.path, place.line)}
        workload = read_workload(sdk.Node(manifest), Rendering(place.path, source, environment))
        return workload and workload.model_copy(update={"name": workload.name or label})
    if kind == "aws_ecs_task_definition":
        definitions = _decoded(body.get("containerDefinitions"))
        workload = ecs.read_task(sdk.Node({**body, "containerDefinitions": definitions}), source, kind, label, place)
        elsewhere = origin(definitions)
        return workload.model_copy(
            update={"inputs": [elsewhere.path] if elsewhere and elsewhere.path != place.path else []}
        )
    node = sdk.Node(body)
    name = node["name"].text or node["functionName"].text or node["serviceName"].text or label
    containers = _containers(kind, node, name)
    workload = Workload(
        path=place.path,
        source=source,
        kind=kind,
        name=name,
        defined_at=place,
        environment=environment,
        containers=containers,
    )
    return workload if containers else None
