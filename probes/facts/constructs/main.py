"""Finds the resources that Pulumi programs and CDK apps construct, with the arguments of those that run containers."""

import re
from typing import Any

from codegenie import sdk
from codegenie.sdk.located import packed
from codegenie.sdk.paths import nearest
from probes.facts.constructs.program import Program

_LIBRARY = re.compile(r"(?:@pulumi/|pulumi_|aws-cdk-lib\W+(?:aws[-_])?|@aws-cdk/(?:aws-)?|aws_cdk\.(?:aws_)?)(.+)")
_RUNS_CONTAINERS = re.compile(
    r"(?:Deployment|StatefulSet|DaemonSet|Job|Pod|TaskDefinition|Service|Container|Task|Image|DockerImageFunction)$"
)
_METHODS = {"addContainer", "add_container", "addPortMappings", "add_port_mappings"}
_SCOPES = ("${this}", "${self}", "${scope}", "${stack}", "${app}")
_projects: set[str] = set()


def _construct(program: Program, call: Any) -> dict[str, Any] | None:
    callee = program.callee(call)
    receiver, _, last = callee.rpartition(".")
    library = _LIBRARY.match(program.qualified(callee))
    if last in _METHODS:
        kind = "addContainer" if last.endswith("ontainer") else "addPortMappings"
    elif library and last[:1].isupper() and not last.endswith(("Args", "Props")):
        kind = re.sub(r"\W", ".", library[1].replace("-", "_"))
    else:
        return None
    positional, named = program.arguments(call)
    name = next(
        (argument for argument in positional[:2] if isinstance(argument, str) and argument not in _SCOPES), None
    )
    if name is None and kind != "addPortMappings":
        return None  # Every resource has a name, so this is a plain value.
    properties = named or next((argument for argument in positional if isinstance(argument, dict)), {})
    return {
        "type": sdk.Identifier(kind),
        "name": name and sdk.Identifier(name),
        "line": call.start_point[0] + 1,
        "variable": program.assigned_to(call),
        "receiver": receiver,
        "properties": packed(properties if last in _METHODS or _RUNS_CONTAINERS.search(last) else {}),
    }


def prepare(project_files: list[sdk.SourceFile]) -> None:
    _projects.clear()
    _projects.update(file.folder for file in project_files)


def extract(file: sdk.SourceFile) -> dict[str, object]:
    if nearest(file.path, _projects) is None or "cdk.out/" in file.path:
        return {}
    text = file.text()
    if not re.search(r"pulumi|aws[-_]cdk", text):
        return {}
    program = Program(text, file.path)
    constructs = [construct for call in program.calls if (construct := _construct(program, call))]
    return {"constructs": constructs} if constructs else {}


if __name__ == "__main__":
    sdk.run_extractor(extract, prepare)
