"""Renders a chart and its subcharts as `helm template` would."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from codegenie import sdk
from codegenie.delivery.workloads.helm.engine import Engine
from codegenie.delivery.workloads.helm.go_values import UNKNOWN, copied, to_text
from codegenie.delivery.workloads.helm.output import objects_of
from codegenie.delivery.workloads.helm.syntax import Body
from codegenie.delivery.workloads.helm.values import laid_over
from codegenie.sdk.paths import folder_of, join, name_of
from codegenie_schemas.slices.deployment import RequiredInput

_RELEASE = {
    "Name": "release-name",
    "Namespace": "default",
    "Service": "Helm",
    "IsInstall": True,
    "IsUpgrade": False,
    "Revision": 1,
}
_KUBERNETES = {"Version": "v1.36.0", "GitVersion": "v1.36.0", "Major": "1", "Minor": "36"}
_BUILT_IN_GROUPS = {"v1", "apps", "autoscaling", "batch", "extensions", "policy"}
_ADDED_GROUPS = ("gateway.", "autoscaling.", "snapshot.")
_METADATA = {"apiVersion": "APIVersion", "appVersion": "AppVersion"}
_MOST_SUBCHARTS = 200


@dataclass
class ChartFiles:
    path: str
    metadata: dict[str, Any]
    values: dict[str, Any] = field(default_factory=dict)
    templates: dict[str, Body] = field(default_factory=dict)
    subcharts: list[tuple["ChartFiles", sdk.Node]] = field(default_factory=list)  # Each with its dependency entry.

    @property
    def name(self) -> str:
        return to_text(self.metadata.get("name", ""))


def _has_api(version: object = "") -> bool:
    """Without a cluster, Helm knows the built-in groups, and no kinds."""
    group, _, rest = to_text(version).partition("/")
    is_built_in = group in _BUILT_IN_GROUPS or (group.endswith(".k8s.io") and not group.startswith(_ADDED_GROUPS))
    return is_built_in and "/" not in rest and not rest[:1].isupper()


def _is_enabled(dependency: sdk.Node, values: dict[str, Any], tags: sdk.Node) -> bool:
    for condition in (dependency["condition"].text or "").split(","):
        node = sdk.Node(values)
        for key in condition.strip().split("."):
            node = node[key]
        if isinstance(node.value, bool):
            return node.value
    chosen = [tags[tag].value for tag in dependency["tags"].texts() if tags[tag]]
    return any(chosen) or not chosen


def _imported(dependency: sdk.Node, child_values: dict[str, Any]) -> dict[str, Any]:
    """What `import-values` takes from a subchart. A plain name is a key of its `exports`."""
    imported: dict[str, Any] = {}
    for entry in dependency["import-values"].elements():
        node = sdk.Node(child_values)
        for key in (entry["child"].text or f"exports.{entry.text}").split("."):
            node = node[key]
        value = copied(node.value)
        for key in reversed(list(filter(None, (entry["parent"].text or ".").split(".")))):
            value = {key: value}
        imported = laid_over(value, imported) if node.is_mapping else imported
    return imported


class Release:
    def __init__(self, probe: sdk.Probe, chart: ChartFiles, overriding: str | None, overrides: dict[str, Any]) -> None:
        self._probe, self._overriding = probe, overriding
        self._engine = Engine()
        self._charts: list[tuple[ChartFiles, dict[str, Any]]] = []
        self.required: list[RequiredInput] = []
        values = copied(laid_over(chart.values, overrides))
        self._add(chart, chart.name, values, sdk.Node(values)["tags"], (chart.path,))

    def _add(
        self, chart: ChartFiles, name: str, values: dict[str, Any], tags: sdk.Node, above: tuple[str, ...]
    ) -> dict[str, Any]:
        subcharts = {}
        for subchart, dependency in chart.subcharts:
            alias = dependency["alias"].text or subchart.name
            own = values[alias] = laid_over(copied(subchart.values), values.get(alias))
            own["global"] = laid_over(own.get("global"), values.get("global"))
            if (
                _is_enabled(dependency, values, tags)
                and subchart.path not in above
                and len(self._charts) < _MOST_SUBCHARTS
            ):
                subcharts[alias] = self._add(subchart, alias, own, tags, (*above, subchart.path))
                values.update(laid_over(_imported(dependency, own), values))
        metadata = {
            _METADATA.get(key, key[:1].upper() + key[1:]): to_text(value) if isinstance(value, float) else value
            for key, value in chart.metadata.items()
        }
        context = {
            "Values": values,
            "Chart": {"AppVersion": "", **metadata, "Name": name, "IsRoot": len(above) == 1},
            "Release": dict(_RELEASE),
            "Capabilities": {
                "KubeVersion": dict(_KUBERNETES),
                "APIVersions": {"Has": _has_api},
                "HelmVersion": {"Version": "v4.2.0"},
            },
            "Files": UNKNOWN,
            "Subcharts": subcharts,
        }
        for path, body in sorted(chart.templates.items(), reverse=True):  # In Helm's order, where the last wins.
            self._engine.definitions[path] = body
            self._engine.define(body)
        self._charts.append((chart, context))
        return context

    def _render(self, path: str, body: Body, context: dict[str, Any]) -> list[object]:
        pieces = self._engine.render(body, context)
        self.required += [
            RequiredInput(path=path, line=line, source="helm", name=name) for name, line in self._engine.required
        ]
        objects = objects_of(pieces, path, self._overriding)
        if self._engine.gaps and (not objects or any("containers:" in piece.text for piece in pieces)):
            message = f"Part of what it renders is unknown: {'; '.join(sorted(self._engine.gaps))}"
            self._probe.warn("template_partly_rendered", message, path)
        return objects

    def objects(self) -> Iterator[Any]:
        """Without the chart's tests, which are not deployed."""
        for chart, context in self._charts:
            base = join(folder_of(chart.path), "templates")
            for path, body in chart.templates.items():
                if not name_of(path).startswith("_"):
                    found = []
                    with self._probe.reading(self._probe.by_path[path]):
                        found = self._render(path, body, {**context, "Template": {"Name": path, "BasePath": base}})
                    hooks = [
                        sdk.Node(rendered)["metadata"]["annotations"]["helm.sh/hook"].text or "" for rendered in found
                    ]
                    yield from (
                        rendered for rendered, hook in zip(found, hooks, strict=True) if not hook.startswith("test")
                    )
