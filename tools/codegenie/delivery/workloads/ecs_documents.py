"""Finds ECS task definitions in a document, and keeps the fields that are reported."""

from typing import Any

from codegenie import sdk
from codegenie.sdk.located import Located

_TASK_FIELDS = {"family", "containerDefinitions", "volumes"}
_CONTAINER_FIELDS = {
    *("name", "image", "entryPoint", "command", "portMappings", "environment", "secrets", "healthCheck", "dependsOn"),
    *("cpu", "memory", "memoryReservation", "user", "privileged", "readonlyRootFilesystem", "mountPoints"),
}


def _from_cloudformation(value: Any) -> Any:
    if isinstance(value, list):
        return [_from_cloudformation(item) for item in value]
    if not isinstance(value, dict) or not value:
        return value
    key, first = next(iter(value.items()))
    if key == "Ref" or key.startswith("Fn::"):
        text = first if key == "Fn::Sub" and isinstance(first, str) else f"${{{first if key == 'Ref' else '…'}}}"
        return Located(text, key.path, key.line)
    return {
        Located(name[:1].lower() + name[1:], name.path, name.line): _from_cloudformation(item)
        for name, item in value.items()
    }


def task_definitions(document: Any) -> list[dict[str, Any]]:
    """A task definition, the answer of `describe-task-definition`, or a CloudFormation template. Values are located."""
    root = sdk.Node(document)
    tasks = [root.value, root["taskDefinition"].value]
    for name, resource in root["Resources"].items():
        if resource["Type"].text == "AWS::ECS::TaskDefinition" and resource["Properties"].is_mapping:
            tasks.append({"family": name, **_from_cloudformation(resource["Properties"].value)})
    found = [
        {key: value for key, value in task.items() if key in _TASK_FIELDS}
        for task in tasks
        if sdk.Node(task)["containerDefinitions"].is_list
    ]
    for task in found:
        task["containerDefinitions"] = [
            {key: value for key, value in container.items() if key in _CONTAINER_FIELDS}
            for container in task["containerDefinitions"]
            if isinstance(container, dict)
        ]
    return found
