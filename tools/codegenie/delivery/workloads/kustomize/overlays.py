"""Builds each kustomization as `kustomize build` would."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from codegenie import sdk
from codegenie.delivery.environments import environment_of
from codegenie.delivery.kubernetes_objects import parse_manifests, unlisted
from codegenie.delivery.workloads.findings import Findings
from codegenie.delivery.workloads.kubernetes import Rendering, read_attachment, read_objects, read_workload
from codegenie.delivery.workloads.kustomize import transformers
from codegenie.delivery.workloads.kustomize.patches import json_patch, strategic_merge
from codegenie.delivery.workloads.kustomize.replacements import with_replacement
from codegenie.delivery.workloads.kustomize.resources import Resource, with_value
from codegenie.sdk.located import Located, converted, line_of, located
from codegenie.sdk.paths import join, name_of
from codegenie.sdk.yaml_reader import parse_yaml_documents
from codegenie.syntax.dotenv import parse_dotenv

_NOT_APPLIED = ("generators", "helmCharts", "transformers", "vars")
_REMOTE = ("://", "git@", "github.com/", "?ref=")
_MOST_RESOURCES = 10_000
_MOST_BUILDS = 1_000
_DEEPEST = 32


class _Builder:
    def __init__(self, probe: sdk.Probe, files: list[sdk.SourceFile]) -> None:
        self._probe = probe
        self._by_folder = {file.folder: file for file in files}
        self._documents: dict[str, list[Any]] = {}
        self._built: dict[str, list[Resource]] = {}
        self._building: list[str] = []
        self._builds = 0

    def documents(self, file: sdk.SourceFile) -> list[Any]:
        if file.path not in self._documents:
            nodes = [file.json()] if file.name.endswith(".json") else file.parse(parse_manifests)
            self._documents[file.path] = [located(node, file.path) for node in nodes]
        return self._documents[file.path]

    def settings(self, file: sdk.SourceFile) -> sdk.Node:
        return sdk.Node(self.documents(file))[0]

    def _file(self, by: sdk.SourceFile, entry: sdk.Node) -> sdk.SourceFile:
        path = join(by.folder, entry.text or "")
        return self._by_folder.get(path or "") or self._probe.referenced(path, by, line_of(entry.value))

    @contextmanager
    def _entered(self, file: sdk.SourceFile) -> Iterator[None]:
        self._builds = self._builds + 1 if self._building else 0
        if file.path in self._building or len(self._building) > _DEEPEST or self._builds > _MOST_BUILDS:
            raise sdk.InputError("Its resources or components go round in a circle, or are nested too deep")
        self._building.append(file.path)
        try:
            yield
        finally:
            self._building.pop()

    def _resources(self, by: sdk.SourceFile, entry: sdk.Node, given: list[Resource]) -> list[Resource]:
        """`given`, with what the entry adds or, for a component, makes of them."""
        if any(mark in (entry.text or "") for mark in _REMOTE):
            message = "It uses a resource from outside the repository, which is unknown"
            self._probe.warn("remote_dependency", message, by.path, line_of(entry.value))
            return given
        file = self._file(by, entry)
        if file is not self._by_folder.get(file.folder):
            return given + [Resource(document.value) for document in unlisted(map(sdk.Node, self.documents(file)))]
        return self.build(file, given) if self.settings(file)["kind"].text == "Component" else given + self.built(file)

    def _generated(self, by: sdk.SourceFile, entry: sdk.Node, kind: str, resources: list[Resource]) -> list[Resource]:
        """The name has no hash after it. A Secret's content is not read."""
        data: dict[str, Any] = {}
        written = [*entry["envs"].texts(), *entry["env"].texts(), *entry["files"].texts()]
        files = [path for name in written if (path := join(by.folder, name.rpartition("=")[2]))]
        if kind == "ConfigMap":
            for name in entry["envs"].elements() + entry["env"].one_or_many():
                with self._probe.reading(by):
                    file = self._file(by, name)
                    data |= parse_dotenv(file.text(), file.path)
            for literal in entry["literals"].elements():
                key, _, value = (literal.text or "").partition("=")
                data[key] = Located(
                    value[1:-1] if value[:1] + value[-1:] in ('""', "''") else value, by.path, line_of(literal.value)
                )
            data |= {name_of(name.partition("=")[0]): None for name in entry["files"].texts()}
        for index, old in enumerate(resources):
            if (
                old.kind == kind
                and entry["name"].text in (old.name, *old.former_names)
                and entry["behavior"].text in ("merge", "replace")
            ):
                kept = (
                    old.node["data"].value if entry["behavior"].text == "merge" and old.node["data"].is_mapping else {}
                )
                new = _made_from(old.changed({**old.value, "data": kept | data}), files)
                return [*resources[:index], new, *resources[index + 1 :]]
        made = {
            "apiVersion": "v1",
            "kind": Located(kind, by.path, line_of(entry.value)),
            "metadata": {"name": entry["name"].text},
        }
        return [*resources, _made_from(Resource({**made, "data": data}), files)]

    def _patches(self, by: sdk.SourceFile, entry: sdk.Node) -> tuple[str, list[Any]]:
        inline = entry["patch"] or (entry if "\n" in (entry.text or "") else None)
        if not inline:
            file = self._file(by, entry["path"] or entry)
            return file.path, self.documents(file)
        start = line_of(inline.value) or 0
        try:
            nodes = parse_yaml_documents(inline.text or "")
        except sdk.InputError as error:
            raise sdk.InputError(error.message, start + (error.line or 0), error.code) from None
        return by.path, [
            converted(node, lambda text, line: Located(text, by.path, start + (line or 0))) for node in nodes
        ]

    def _patched(self, by: sdk.SourceFile, entry: sdk.Node, resources: list[Resource]) -> list[Resource]:
        path, patches = self._patches(by, entry)
        for patch in patches:
            own = Resource(patch) if isinstance(patch, dict) else Resource({})
            target = entry["target"] or sdk.Node(
                {"kind": own.kind or "none", "name": own.name, "namespace": own.node["metadata"]["namespace"].text}
            )
            patched = (
                _with_patch(resource, patch, path, line_of(entry.value)) if resource.is_selected(target) else resource
                for resource in resources
            )
            resources = list(filter(None, patched))
        return resources

    def _transformed(self, file: sdk.SourceFile, settings: sdk.Node, resources: list[Resource]) -> list[Resource]:
        def patched(resources: list[Resource], *keys: str) -> list[Resource]:
            for entry in (entry for key in keys for entry in settings[key].elements()):
                with self._probe.reading(file):
                    resources = self._patched(file, entry, resources)
            return resources

        resources = patched(resources, "patchesStrategicMerge", "patches")
        if namespace := settings["namespace"].text:
            resources = transformers.in_namespace(resources, namespace)
        if settings["namePrefix"] or settings["nameSuffix"]:
            resources = transformers.renamed(
                resources, settings["namePrefix"].text or "", settings["nameSuffix"].text or ""
            )
        for entry in [
            *settings["labels"].elements(),
            sdk.Node({"pairs": settings["commonLabels"].value, "includeSelectors": True}),
        ]:
            options = bool(entry["includeSelectors"].boolean), bool(entry["includeTemplates"].boolean)
            resources = [
                transformers.labelled(resource, entry["pairs"].text_items(), *options) for resource in resources
            ]
        resources = patched(resources, "patchesJson6902")
        for entry in settings["replicas"].elements():
            resources = [transformers.with_replicas(resource, entry) for resource in resources]
        resources = [transformers.with_images(resource, settings["images"].elements()) for resource in resources]
        for entry in settings["replacements"].elements():
            with self._probe.reading(file):
                listed = sdk.Node(self.documents(self._file(file, entry["path"])))[0] if entry["path"] else entry
                for replacement in listed.one_or_many():
                    resources = with_replacement(resources, replacement, line_of(entry.value))
        return resources

    def build(self, file: sdk.SourceFile, resources: list[Resource]) -> list[Resource]:
        settings = self.settings(file)
        for key in (key for key in _NOT_APPLIED if settings[key].value):
            self._probe.warn(
                "not_evaluated",
                f"`{key}` is not applied, so its effect is unknown",
                file.path,
                line_of(settings[key].value),
            )
        with self._entered(file):
            for key in ("resources", "bases", "configMapGenerator", "secretGenerator", "components"):
                for entry in settings[key].elements():
                    with self._probe.reading(file):
                        if key.endswith("Generator"):
                            resources = self._generated(
                                file, entry, "Secret" if key[0] == "s" else "ConfigMap", resources
                            )
                        else:
                            resources = self._resources(file, entry, resources)
                    if len(resources) > _MOST_RESOURCES:
                        raise sdk.InputError(f"It builds more than {_MOST_RESOURCES:,} objects", code="limit_exceeded")
        return [
            resource.changed(resource.value, file.path) for resource in self._transformed(file, settings, resources)
        ]

    def built(self, file: sdk.SourceFile) -> list[Resource]:
        if file.path not in self._built:
            self._built[file.path] = self.build(file, [])
        return self._built[file.path]


def _made_from(resource: Resource, files: list[str]) -> Resource:
    for path in files:
        resource = resource.changed(resource.value, path)
    return resource


def _patch_files(file: sdk.SourceFile, settings: sdk.Node) -> list[str]:
    """They look like manifests, but are not."""
    entries = [
        entry for key in ("patchesStrategicMerge", "patches", "patchesJson6902") for entry in settings[key].elements()
    ]
    return [join(file.folder, entry["path"].text or entry.text or "") or "" for entry in entries]


def _with_patch(resource: Resource, patch: Any, path: str, line: int | None) -> Resource | None:
    if resource.kind == "CustomResourceDefinition":
        return resource  # Its spec was not read.
    if isinstance(patch, list):
        return resource.changed(json_patch(resource.value, patch, line), path)
    if sdk.Node(patch)["$patch"].text == "delete":
        return None
    group = (resource.node["apiVersion"].text or "").rpartition("/")[0]
    merged = strategic_merge(resource.value, patch, has_schema="." not in group)
    for key in ("name", "namespace"):  # With a `target`, the patch's own identity is a stand-in.
        merged = with_value(merged, ("metadata", key), resource.node["metadata"][key].value)
    merged |= {key: resource.value.get(key) for key in ("apiVersion", "kind")}
    return resource.changed(merged, path)


def read_all(probe: sdk.Probe, findings: Findings) -> None:
    files = [file for file in probe.matching("**/kustomization{,.yaml,.yml}") if file.path not in findings.claimed]
    builder = _Builder(probe, files)
    for file in files:
        with probe.reading(file):
            settings = builder.settings(file)
            if "toolkit.fluxcd.io" in (settings["apiVersion"].text or ""):
                continue  # Flux has an unrelated kind of the same name.
            findings.claimed.add(file.path)
            findings.claimed.update(_patch_files(file, settings))
            if settings["kind"].text == "Component":
                continue
            rendering, others = Rendering(file.path, "kustomize", environment_of(file.path)), []
            for resource in transformers.with_references_followed(builder.built(file)):
                inputs = [path for path in resource.inputs if path != file.path]
                workload = read_workload(resource.node, rendering._replace(inputs=inputs))
                findings.add([workload or read_attachment(resource.node, rendering._replace(inputs=inputs))])
                others += [] if workload else [resource.value]
            findings.add(read_objects(others, rendering))
