"""The routes and permissions between services that ingresses and service meshes declare."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from codegenie import sdk
from codegenie.delivery.kubernetes_objects import descendants
from codegenie.sdk.located import origin
from codegenie_schemas.slices.deployment import Link, LinkKind


class _Pair(NamedTuple):
    caller: str | None
    callee: sdk.Node
    from_gateway: bool = False


_Reader = Callable[[sdk.Node, list[sdk.Node]], Iterator[_Pair]]


def _app(labels: sdk.Node) -> sdk.Node:
    return labels["app"] or labels["app.kubernetes.io/name"]


def _below(node: sdk.Node, wanted: str) -> list[sdk.Node]:
    return [element for key, child in descendants(node) if key == wanted for element in child.one_or_many()]


def _named(objects: list[sdk.Node], kind: str, name: str | None) -> list[sdk.Node]:
    return [
        resource["spec"]
        for resource in objects
        if resource["kind"].text == kind and resource["metadata"]["name"].text == name
    ]


def _ingress(node: sdk.Node, _: list[sdk.Node]) -> Iterator[_Pair]:
    for backend in _below(node["spec"], "backend") + _below(node["spec"], "defaultBackend"):
        yield _Pair(
            f"ingress/{node['metadata']['name'].text}", backend["service"]["name"] or backend["serviceName"], True
        )


def _route(node: sdk.Node, _: list[sdk.Node]) -> Iterator[_Pair]:
    for parent in node["spec"]["parentRefs"].elements():
        is_gateway, name = parent["kind"].text in (None, "Gateway"), parent["name"].text
        for backend in _below(node["spec"], "backendRefs"):
            yield _Pair(f"gateway/{name}" if is_gateway else name, backend["name"], is_gateway)


def _virtual_service(node: sdk.Node, _: list[sdk.Node]) -> Iterator[_Pair]:
    spec = node["spec"]
    gateways = spec["gateways"].texts() or ["mesh"]
    for rule in (rule for protocol in ("http", "tcp", "tls") for rule in spec[protocol].elements()):
        sources = [name for labels in _below(rule, "sourceLabels") for name in _app(labels).texts()]
        for host in (destination["host"] for destination in _below(rule, "destination")):
            yield from (_Pair(f"gateway/{name.rpartition('/')[2]}", host, True) for name in gateways if name != "mesh")
            if "mesh" in gateways:
                yield from (_Pair(caller, host) for caller in sources or spec["hosts"].texts() if "*" not in caller)


def _service_entry(node: sdk.Node, _: list[sdk.Node]) -> Iterator[_Pair]:
    return (_Pair(None, host) for host in node["spec"]["hosts"].elements())


def _sidecar(node: sdk.Node, _: list[sdk.Node]) -> Iterator[_Pair]:
    for caller in _app(node["spec"]["workloadSelector"]["labels"]).texts():
        yield from (_Pair(caller, host) for host in _below(node["spec"]["egress"], "hosts"))


def _istio_policy(node: sdk.Node, _: list[sdk.Node]) -> Iterator[_Pair]:
    if node["spec"]["action"].text in (None, "ALLOW"):
        for principal in _below(node["spec"], "principals"):
            if "/sa/" in (principal.text or "") and "*" not in (account := (principal.text or "").rpartition("/")[2]):
                yield _Pair(account, _app(node["spec"]["selector"]["matchLabels"]))


def _linkerd_policy(node: sdk.Node, objects: list[sdk.Node]) -> Iterator[_Pair]:
    spec = node["spec"]
    references = spec["requiredAuthenticationRefs"].elements()
    authentications = [
        authentication
        for reference in references
        for authentication in _named(objects, "MeshTLSAuthentication", reference["name"].text)
    ]
    references += [ref for authentication in authentications for ref in authentication["identityRefs"].elements()]
    accounts = [reference["name"] for reference in references if reference["kind"].text == "ServiceAccount"]
    accounts += [account["name"] for account in spec["client"]["meshTLS"]["serviceAccounts"].elements()]
    accounts += [
        identity
        for holder in (spec["client"]["meshTLS"], *authentications)
        for identity in holder["identities"].elements()
    ]
    for server in _named(objects, "Server", spec["server"]["name"].text or spec["targetRef"]["name"].text):
        for account in (name.partition(".")[0] for listed in accounts for name in listed.texts() if "*" not in name):
            yield _Pair(account, _app(server["podSelector"]["matchLabels"]))


def _linkerd_split(node: sdk.Node, _: list[sdk.Node]) -> Iterator[_Pair]:
    spec = node["spec"]
    for backend in spec["backends"].elements() + spec["dstOverrides"].elements():
        yield _Pair(spec["service"].text or node["metadata"]["name"].text, backend["service"] or backend["authority"])


def _intentions(node: sdk.Node, _: list[sdk.Node]) -> Iterator[_Pair]:
    for source in node["spec"]["sources"].elements():
        if source["action"].text != "deny" and source["name"].text != "*":
            yield _Pair(source["name"].text, node["spec"]["destination"]["name"])


def _consul_upstreams(node: sdk.Node, _: list[sdk.Node]) -> Iterator[_Pair]:
    upstreams = node["spec"]["template"]["metadata"]["annotations"]["consul.hashicorp.com/connect-service-upstreams"]
    for upstream in (upstreams.text or "").split(","):
        yield _Pair(node["metadata"]["name"].text, sdk.Node(upstream.strip().partition(":")[0]))


# By the end of the API group, and the kind.
_READERS: list[tuple[str, tuple[str, ...], LinkKind, _Reader]] = [
    ("", ("Ingress",), "ingress", _ingress),
    ("", ("HTTPRoute", "GRPCRoute", "TCPRoute", "TLSRoute"), "gateway_api", _route),
    ("istio.io", ("VirtualService",), "istio", _virtual_service),
    ("istio.io", ("ServiceEntry",), "istio", _service_entry),
    ("istio.io", ("Sidecar",), "istio", _sidecar),
    ("istio.io", ("AuthorizationPolicy",), "istio", _istio_policy),
    ("linkerd.io", ("AuthorizationPolicy", "ServerAuthorization"), "linkerd", _linkerd_policy),
    ("", ("TrafficSplit", "ServiceProfile"), "linkerd", _linkerd_split),
    ("consul.hashicorp.com", ("ServiceIntentions",), "consul", _intentions),
    ("apps", ("Deployment", "StatefulSet", "DaemonSet"), "consul", _consul_upstreams),
]


def links_among(objects: list[sdk.Node]) -> Iterator[Link]:
    for node in objects:
        group, kind = (node["apiVersion"].text or "").partition("/")[0], node["kind"].text
        for ending, kinds, link_kind, read in _READERS:
            for pair in read(node, objects) if kind in kinds and group.endswith(ending) else ():
                callee = (pair.callee.text or "").rpartition("/")[2].partition(":")[0]
                where = origin(pair.callee.value) or origin(node["kind"].value)
                if callee and callee != "*" and where is not None:
                    yield Link(
                        path=where.path,
                        line=where.line,
                        kind=link_kind,
                        declared_by=f"{kind}/{node['metadata']['name'].text}",
                        caller=pair.caller,
                        callee=callee,
                        caller_is_gateway=pair.from_gateway,
                    )
