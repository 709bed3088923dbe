"""Consul's own files, in HCL or JSON: the upstreams of a service, and intentions."""

import re
from collections.abc import Iterator

from codegenie import sdk
from codegenie.delivery.kubernetes_objects import text_to_search
from codegenie.sdk.located import line_of, located
from codegenie.syntax.hcl import Evaluator, read_hcl
from codegenie_schemas.slices.deployment import Link


def _below(node: sdk.Node, *keys: str) -> list[sdk.Node]:
    """Consul takes a key in snake case or camel case, and one block or several."""
    nodes = [node]
    for key in keys:
        nodes = [
            element
            for outer in nodes
            for name, child in outer.items()
            if name.replace("_", "").lower() == key
            for element in child.one_or_many()
        ]
    return nodes


def _pairs(root: sdk.Node) -> Iterator[tuple[sdk.Node, sdk.Node, str]]:
    for service in _below(root, "service") + _below(root, "services"):
        upstreams = _below(service, "connect", "sidecarservice", "proxy", "upstreams", "destinationname")
        for caller in _below(service, "proxy", "destinationservicename") or _below(service, "name"):
            yield from (
                (caller, upstream, "upstreams")
                for upstream in upstreams + _below(service, "proxy", "upstreams", "destinationname")
            )
    if any(kind.text == "service-intentions" for kind in _below(root, "kind")):
        for source in _below(root, "sources"):
            if not any(action.text == "deny" for action in _below(source, "action")):
                yield from (
                    (caller, callee, "service-intentions")
                    for caller in _below(source, "name")
                    for callee in _below(root, "name")
                )


def links(probe: sdk.Probe) -> list[Link]:
    found = []
    for file in probe.matching("**/*.{hcl,json}"):
        if re.search(r"(?i)upstreams|service-intentions", text_to_search(file)):
            with probe.reading(file):
                is_json = file.name.lower().endswith(".json")
                root = sdk.Node(located(file.json(), file.path) if is_json else Evaluator({}).body(read_hcl(file)))
                found += [
                    Link(
                        path=file.path,
                        line=line_of((callee if what == "upstreams" else caller).value),
                        kind="consul",
                        declared_by=what,
                        caller=caller.text,
                        callee=callee.text,
                    )
                    for caller, callee, what in _pairs(root)
                    if caller.text and callee.text and "*" not in (caller.text, callee.text)
                ]
    return found
