"""A kustomization's `replacements`, which copy a field of one object into others."""

import re
from typing import Any

from codegenie import sdk
from codegenie.delivery.workloads.kustomize.resources import Resource
from codegenie.sdk.located import Located, origin


def _steps(field_path: str) -> list[str]:
    return [step.replace("\\.", ".") for step in re.findall(r"\[[^\]]*\]|(?:\\\.|[^.\[])+", field_path)]


def _keys(value: object, step: str) -> list[Any]:
    if isinstance(value, dict):
        return [step.strip("[]")]
    key, _, wanted = step.strip("[]").partition("=")
    return [
        index
        for index, item in enumerate(sdk.Node(value).elements())
        if step in ("*", str(index)) or item[key].text == wanted
    ]


def _read(value: Any, steps: list[str]) -> Any:
    for step in steps:
        value = next((sdk.Node(value)[key].value for key in _keys(value, step)), None)
    return value


def _written(value: Any, steps: list[str], new: Any, options: sdk.Node) -> Any:
    if not steps:
        delimiter, index, where = options["delimiter"].text, options["index"].integer or 0, origin(new)
        if not delimiter:
            return new
        parts = (sdk.Node(value).text or "").split(delimiter)
        parts[max(index, 0) : max(index + 1, 0)] = [sdk.Node(new).text or ""]
        return delimiter.join(parts) if where is None else Located(delimiter.join(parts), where.path, where.line)
    copy = value.copy() if isinstance(value, (dict, list)) else {}
    for key in _keys(copy, steps[0]):
        if isinstance(copy, list) or key in copy or options["create"].boolean:
            copy[key] = _written(sdk.Node(copy)[key].value, steps[1:], new, options)
    return copy


def with_replacement(resources: list[Resource], entry: sdk.Node, line: int | None) -> list[Resource]:
    source, value = entry["source"], entry["sourceValue"].value
    if value is None:
        found = next((resource for resource in resources if resource.is_selected(source)), None)
        value = found and _read(found.value, _steps(source["fieldPath"].text or "metadata.name"))
        value = (
            "${…}" if found and found.kind == "Secret" and "data" in (source["fieldPath"].text or "").lower() else value
        )
    if value is None:
        raise sdk.InputError("A replacement's source was not found", line)
    if (delimiter := source["options"]["delimiter"].text) and isinstance(value, str):
        value = sdk.Node(value.split(delimiter))[source["options"]["index"].integer or 0].value
    result = []
    for resource in resources:
        document = resource.value
        for target in entry["targets"].elements():
            if resource.is_selected(target["select"]) and not any(
                map(resource.is_selected, target["reject"].elements())
            ):
                for field_path in target["fieldPaths"].texts() or ["metadata.name"]:
                    document = _written(document, _steps(field_path), value, target["options"])
        result.append(resource.changed(document))
    return result
