"""An object on its way through kustomizations, and how they select it."""

import re
from dataclasses import dataclass, replace
from typing import Any

from codegenie import sdk
from codegenie.delivery.workloads.go_regex import go_regex

_LABEL_TERM = re.compile(r"\s*(!?)([\w./-]+)\s*(?:(==?|!=|in\b|notin\b)\s*(\([^)]*\)|[\w.-]*))?\s*(?:,|$)")


@dataclass(frozen=True)
class Resource:
    value: dict[str, Any]
    inputs: tuple[str, ...] = ()
    former_names: tuple[str, ...] = ()
    former_namespaces: tuple[str, ...] = ()

    @property
    def node(self) -> sdk.Node:
        return sdk.Node(self.value)

    @property
    def kind(self) -> str:
        return self.node["kind"].text or ""

    @property
    def name(self) -> str:
        return self.node["metadata"]["name"].text or ""

    @property
    def namespace(self) -> str:
        return self.node["metadata"]["namespace"].text or "default"

    def changed(self, value: Any, *by: str) -> "Resource":
        return replace(self, value=value, inputs=(*self.inputs, *(path for path in by if path not in self.inputs)))

    def is_selected(self, selector: sdk.Node) -> bool:
        group, _, version = (self.node["apiVersion"].text or "").rpartition("/")
        candidates = {
            "kind": [self.kind],
            "group": [group],
            "version": [version],
            "name": [self.name, *self.former_names],
            "namespace": [self.namespace, *self.former_namespaces],
        }
        metadata = self.node["metadata"]
        return (
            all(
                any(_matches(pattern, built) for built in own)
                for key, own in candidates.items()
                if (pattern := selector[key].text)
            )
            and _has_labels(selector["labelSelector"].text or "", metadata["labels"].text_items())
            and _has_labels(selector["annotationSelector"].text or "", metadata["annotations"].text_items())
        )


def _matches(pattern: str, text: str) -> bool:
    if re.fullmatch(r"[\w-]+", pattern) or pattern == text:
        return pattern == text
    try:
        return go_regex(pattern).fullmatch(text) is not None
    except ValueError:
        raise sdk.InputError("A target's regex is invalid") from None


def _has_labels(selector: str, labels: dict[str, str]) -> bool:
    for negated, key, sign, values in _LABEL_TERM.findall(selector[:2000]):
        holds = labels.get(key) in re.findall(r"[\w.-]+", values) if sign else key in labels
        if holds == (bool(negated) or sign in ("!=", "notin")):
            return False
    return True


def with_value(document: object, keys: tuple[str, ...], value: object) -> Any:
    """A copy that has the value at those keys."""
    if not keys:
        return value
    holder = document if isinstance(document, dict) else {}
    return {**holder, keys[0]: with_value(holder.get(keys[0]), keys[1:], value)}
