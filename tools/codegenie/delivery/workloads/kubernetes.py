"""Reads Kubernetes objects, however they were made. Their strings are located."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from codegenie import sdk
from codegenie.delivery.kubernetes_objects import descendants
from codegenie.delivery.workloads.findings import (
    Finding,
    container,
    execution,
    literal_variable,
    place_of,
    settings_of,
    started_by,
)
from codegenie.delivery.workloads.links import links_among
from codegenie.sdk.sequences import distinct
from codegenie_schemas.slices.deployment import (
    Attachment,
    ConfigMap,
    Container,
    Execution,
    HealthCheck,
    Place,
    Service,
    Source,
    Variable,
    Volume,
    Workload,
)

_POD_TEMPLATES = (("spec", "template"), ("spec", "jobTemplate", "spec", "template"))
_NOT_WORKLOADS = {"PodTemplate", "AnalysisTemplate", "ScaledObject"}
# The kind of object that each key of a pod names, itself or with its own `name`.
_NAMED_BY = {
    **dict.fromkeys(("configMap", "configMapRef", "configMapKeyRef"), "ConfigMap"),
    **dict.fromkeys(("secret", "secretName", "secretRef", "secretKeyRef", "imagePullSecrets"), "Secret"),
    "claimName": "PersistentVolumeClaim",
    "serviceAccountName": "ServiceAccount",
}
_VOLUME_SOURCES = ("claimName", "secretName", "name", "path")


class Rendering(NamedTuple):
    """What a set of objects came from."""

    path: str
    source: Source
    environment: str | None
    inputs: Sequence[str] = ()


def _variable(entry: sdk.Node) -> Variable:
    name, source = entry["name"].text or "", entry["valueFrom"]
    if not source:
        found = literal_variable(name, entry["value"])
        return found.model_copy(update={"set_at": found.set_at or place_of(entry.value)})
    kind, selector = next(iter(source.items()), ("", source))
    parts = [text for key in ("name", "key", "fieldPath", "resource") for text in selector[key].texts()]
    return Variable(
        name=name,
        origin="secret" if kind == "secretKeyRef" else "config_map" if kind == "configMapKeyRef" else "platform",
        reference="/".join(parts) or None,
        set_at=place_of(entry.value),
    )


def _health_checks(node: sdk.Node) -> Iterator[HealthCheck]:
    named_ports = {port["name"].text: port["containerPort"].integer for port in node["ports"].elements()}
    for kind in ("liveness", "readiness", "startup"):
        for key, action in (("httpGet", "http"), ("tcpSocket", "tcp"), ("grpc", "grpc"), ("exec", "exec")):
            if check := node[kind + "Probe"][key]:
                port = check["port"].integer or named_ports.get(check["port"].text or "")
                target = check["path"].text or " ".join(check["command"].texts()) or None
                yield HealthCheck.model_validate({"kind": kind, "action": action, "target": target, "port": port})


def _executions(node: sdk.Node) -> Iterator[Execution]:
    yield from started_by(node["command"].texts(), node["args"].texts(), node["command"] or node["args"])
    for probe in ("livenessProbe", "readinessProbe", "startupProbe"):
        yield from execution("healthcheck", node[probe]["exec"]["command"].texts(), node[probe]["exec"]["command"])
    for _, hook in node["lifecycle"].items():
        yield from execution("hook", hook["exec"]["command"].texts(), hook["exec"]["command"])


def _used_by(pod: sdk.Node) -> list[str]:
    named = ((key, entry) for key, child in descendants(pod) if key in _NAMED_BY for entry in child.one_or_many())
    return distinct(f"{_NAMED_BY[key]}/{name}" for key, entry in named if (name := entry.text or entry["name"].text))


def _targets(spec: sdk.Node) -> Iterator[str]:
    for key, child in descendants(spec):
        if key in ("scaleTargetRef", "targetRef", "workloadRef") and child["name"].text:
            yield f"{child['kind'].text or 'Deployment'}/{child['name'].text}"
        elif key in ("backend", "defaultBackend", "backendRefs", "destination", "to"):
            for entry in child.one_or_many():
                names = (entry["service"]["name"], entry["serviceName"], entry["name"], entry["host"])
                yield from (f"Service/{name.text.partition('.')[0]}" for name in names if name.text)


def read_attachment(node: sdk.Node, rendering: Rendering) -> Attachment:
    kind, spec = node["kind"].text or "", node["spec"]
    selector = spec["selector"] or spec["podSelector"] or spec["workloadSelector"]
    return Attachment(
        path=rendering.path,
        source=rendering.source,
        kind="Secret" if kind in ("SealedSecret", "ExternalSecret") else kind,
        name=spec["target"]["name"].text or _name(node),
        namespace=node["metadata"]["namespace"].text,
        files=distinct([_defined_at(node, rendering).path, *rendering.inputs]),
        selector=(selector["matchLabels"] or selector["labels"] or selector).text_items(),
        targets=distinct(_targets(spec)),
    )


def read_container(node: sdk.Node, pod: sdk.Node, init: bool = False) -> Container:
    return container(
        node["name"].text,
        node["image"],
        [_variable(entry) for entry in node["env"].elements() if entry["name"].text],
        [port["containerPort"].integer for port in node["ports"].elements()],
        init=init,
        command=node["command"].texts() + node["args"].texts(),
        env_from=[
            f"{kind}:{name}"
            for entry in node["envFrom"].elements()
            for key, kind in (("configMapRef", "config_map"), ("secretRef", "secret"))
            for name in entry[key]["name"].texts()
        ],
        health_checks=list(_health_checks(node)),
        executions=list(_executions(node)),
        resources=settings_of(node["resources"]),
        security={key: "true" for key in ("hostNetwork", "hostPID", "hostIPC") if pod[key].boolean}
        | settings_of(pod["securityContext"])
        | settings_of(node["securityContext"]),
        mounts=[path for mount in node["volumeMounts"].elements() for path in mount["mountPath"].texts()],
    )


def _volume(node: sdk.Node) -> Volume:
    kind, settings = next(((key, child) for key, child in node.items() if key != "name"), ("emptyDir", node[""]))
    holders = [
        settings,
        *(projection for projected in settings["sources"].elements() for _, projection in projected.items()),
    ]
    source = next(filter(None, (holder[key].text for holder in holders for key in _VOLUME_SOURCES)), None)
    return Volume(name=node["name"].text or "", kind=str(kind), source=source)


def pod_template(node: sdk.Node) -> sdk.Node | None:
    """Any kind whose spec holds a pod in a usual place counts, such as Argo's Rollout or Knative's Service."""
    candidates = [node] if node["kind"].text == "Pod" else []
    for path in _POD_TEMPLATES:
        candidates.append(node)
        for key in path:
            candidates[-1] = candidates[-1][key]
    return next((candidate for candidate in candidates if candidate["spec"]["containers"].is_list), None)


def _name(node: sdk.Node) -> str:
    return node["metadata"]["name"].text or node["metadata"]["generateName"].text or ""


def _defined_at(node: sdk.Node, rendering: Rendering) -> Place:
    return place_of(node["kind"].value) or Place(path=rendering.path)


def read_workload(node: sdk.Node, rendering: Rendering) -> Workload | None:
    template = pod_template(node)
    if template is None or not node["kind"].text or node["kind"].text in _NOT_WORKLOADS:
        return None
    pod, spec = template["spec"], node["spec"]
    claims = [
        Volume(name=_name(claim), kind="volumeClaimTemplate") for claim in spec["volumeClaimTemplates"].elements()
    ]
    return Workload(
        path=rendering.path,
        source=rendering.source,
        kind=node["kind"].text or "",
        name=_name(node),
        defined_at=_defined_at(node, rendering),
        inputs=list(rendering.inputs),
        namespace=node["metadata"]["namespace"].text,
        environment=rendering.environment,
        replicas=spec["replicas"].integer,
        schedule=spec["schedule"].text,
        service_account=pod["serviceAccountName"].text,
        labels=template["metadata"]["labels"].text_items(),
        containers=[
            read_container(entry, pod, key == "initContainers")
            for key in ("containers", "initContainers")
            for entry in pod[key].elements()
            if entry.is_mapping
        ],
        volumes=[_volume(volume) for volume in pod["volumes"].elements()] + claims,
        uses=_used_by(pod),
    )


def _service(node: sdk.Node, rendering: Rendering) -> Service:
    return Service(
        path=rendering.path,
        name=_name(node),
        defined_at=_defined_at(node, rendering),
        namespace=node["metadata"]["namespace"].text,
        type=node["spec"]["type"].text or "ClusterIP",
        ports=distinct(number for port in node["spec"]["ports"].elements() if (number := port["port"].integer)),
        selector=node["spec"]["selector"].text_items(),
        external_name=node["spec"]["externalName"].text,
    )


def read_objects(objects: list[Any], rendering: Rendering) -> Iterator[Finding]:
    """A Secret is never read."""
    nodes = [sdk.Node(resource) for resource in objects]
    for node in nodes:
        if workload := read_workload(node, rendering):
            yield workload
            continue
        if rendering.source != "kustomize" and _name(node):  # An overlay knows more of what each is made from.
            yield read_attachment(node, rendering._replace(inputs=()))
        if node["kind"].text == "Service" and "/" not in (node["apiVersion"].text or ""):
            yield _service(node, rendering)
        elif node["kind"].text == "ConfigMap":
            yield ConfigMap(
                path=rendering.path,
                name=_name(node),
                defined_at=_defined_at(node, rendering),
                environment=rendering.environment,
                variables=[literal_variable(name, value) for name, value in node["data"].items()],
            )
    yield from links_among(nodes)
