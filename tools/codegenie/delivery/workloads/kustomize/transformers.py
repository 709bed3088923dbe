"""What a kustomization's own fields do to its resources: names, namespaces, labels, replicas and images."""

import re
from collections.abc import Callable
from dataclasses import replace

from codegenie import sdk
from codegenie.delivery.workloads.kustomize.resources import Resource, with_value
from codegenie.sdk.located import Located, origin

_CLUSTER_WIDE = {"Namespace", "CustomResourceDefinition", "APIService"}
_WITH_REPLICAS = {"Deployment", "StatefulSet", "ReplicaSet", "ReplicationController"}
_POD_LABELS = {
    **dict.fromkeys((*_WITH_REPLICAS, "DaemonSet", "Job"), ("spec", "template", "metadata", "labels")),
    "CronJob": ("spec", "jobTemplate", "spec", "template", "metadata", "labels"),
}
# The kind that a field refers to, by the keys of its holder and itself.
_REFERENCES = {
    **{(holder, "name"): "ConfigMap" for holder in ("configMapRef", "configMapKeyRef", "configMap")},
    **{(holder, "name"): "Secret" for holder in ("secretRef", "secretKeyRef")},
    ("secret", "secretName"): "Secret",
    ("persistentVolumeClaim", "claimName"): "PersistentVolumeClaim",
    ("spec", "serviceAccountName"): "ServiceAccount",
    ("service", "name"): "Service",
}


def _rewritten(value: object, change: Callable[[str, str, str], str], holder: str = "", key: str = "") -> object:
    if isinstance(value, dict):
        return {name: _rewritten(item, change, key, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_rewritten(item, change, holder, key) for item in value]
    return change(holder, key, value) if isinstance(value, str) else value


def in_namespace(resources: list[Resource], namespace: str) -> list[Resource]:
    return [
        replace(
            resource,
            value=with_value(resource.value, ("metadata", "namespace"), namespace),
            former_namespaces=(*resource.former_namespaces, resource.namespace),
        )
        for resource in resources
    ]


def renamed(resources: list[Resource], prefix: str, suffix: str) -> list[Resource]:
    return [
        resource
        if resource.kind in _CLUSTER_WIDE
        else replace(
            resource,
            value=with_value(resource.value, ("metadata", "name"), prefix + resource.name + suffix),
            former_names=(*resource.former_names, resource.name),
        )
        for resource in resources
    ]


def with_references_followed(resources: list[Resource]) -> list[Resource]:
    """Makes each reference to a renamed object use its new name. Of several, the one renamed alike is meant."""
    renames: dict[tuple[str, str], list[Resource]] = {}
    for resource in resources:
        for name in resource.former_names:
            renames.setdefault((resource.kind, name), []).append(resource)

    def followed(user: Resource) -> Resource:
        def change(holder: str, key: str, name: str) -> str:
            found = renames.get((_REFERENCES.get((holder, key), ""), name), [])
            return (
                max(found, key=lambda candidate: len(set(candidate.inputs) & set(user.inputs))).name if found else name
            )

        return user.changed(_rewritten(user.value, change))

    return [followed(candidate) for candidate in resources] if renames else resources


def labelled(resource: Resource, labels: dict[str, str], selectors: bool, templates: bool) -> Resource:
    places: list[tuple[str, ...]] = [("metadata", "labels")]
    places += [_POD_LABELS[resource.kind]] if resource.kind in _POD_LABELS and (selectors or templates) else []
    places += [("spec", "selector")] if resource.kind == "Service" and selectors else []
    value = resource.value
    for place in places:
        for name, label in labels.items():
            value = with_value(value, (*place, name), label)
    return resource.changed(value)


def with_replicas(resource: Resource, entry: sdk.Node) -> Resource:
    is_meant = resource.kind in _WITH_REPLICAS and entry["name"].text in (resource.name, *resource.former_names)
    return (
        resource.changed(with_value(resource.value, ("spec", "replicas"), entry["count"].value))
        if is_meant
        else resource
    )


def _image(image: str, entry: sdk.Node) -> str:
    parts = re.fullmatch(r"([^@]*?)(?::([^:/@]*))?(?:@(.*))?", image[:1000], re.DOTALL)
    if not parts or entry["name"].text not in (parts[1], f"{parts[1]}:{parts[2]}", image):
        return image
    name, tag, digest = entry["newName"].text or parts[1], parts[2], parts[3]
    if entry["newTag"].text or entry["digest"].text:
        tag, digest = entry["newTag"].text, entry["digest"].text
    elif entry["tagSuffix"].text:
        tag, digest = f"{tag or ''}{entry['tagSuffix'].text}", None
    where = origin(entry.value)
    text = name + (f":{tag}" if tag else "") + (f"@{digest}" if digest else "")
    return text if where is None else Located(text, where.path, where.line)


def with_images(resource: Resource, entries: list[sdk.Node]) -> Resource:
    def change(holder: str, key: str, image: str) -> str:
        for entry in entries if key == "image" and holder in ("containers", "initContainers") else []:
            image = _image(image, entry)
        return image

    return resource.changed(_rewritten(resource.value, change)) if entries else resource
