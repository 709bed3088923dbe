"""Reads owners and on-call references from the service catalogs of Backstage, Datadog, OpsLevel and Cortex."""

from collections.abc import Iterator

from codegenie import sdk
from codegenie.sdk.redaction import redact
from codegenie_schemas.slices.ownership import CatalogEntity, OnCall

_PROVIDERS = (
    "pagerduty",
    "opsgenie",
    "splunk",
    "victorops",
    "ilert",
    "incident.io",
    "firehydrant",
    "rootly",
    "squadcast",
)
_ON_CALL_WORDS = ("oncall", "on-call", "on_call", "on call")


def _provider(text: str) -> str | None:
    """Splunk is also a log service, so it counts only with one of the words."""
    text = text.lower()
    says_so = any(word in text for word in _ON_CALL_WORDS)
    named = next((name for name in _PROVIDERS if name in text and (says_so or name != "splunk")), None)
    return named or ("other" if says_so else None)


def _on_call(path: str, document: sdk.Node, entity: str | None) -> Iterator[OnCall]:
    settings = [*document["metadata"]["annotations"].items(), *document["integrations"].items()]
    for key, node in settings:
        if provider := _provider(key):
            reference = node.text or node["service-url"].text or node["serviceURL"].text
            # An integration key lets anyone page the team.
            yield OnCall(
                path=path,
                line=node.line,
                provider=provider,
                reference=None if key.endswith("key") else reference and redact(reference),
                entity=entity,
            )
    for link in [*document["metadata"]["links"].elements(), *document["links"].elements()]:
        if provider := _provider(" ".join(link[key].text or "" for key in ("url", "title", "name", "type"))):
            url = link["url"].text
            yield OnCall(path=path, line=link.line, provider=provider, reference=url and redact(url), entity=entity)


def _entity(
    path: str, name: str, owner: sdk.Node, system: str | None = None, lifecycle: str | None = None
) -> CatalogEntity:
    return CatalogEntity(
        path=path, line=owner.line, kind="Component", name=name, owner=owner.text, system=system, lifecycle=lifecycle
    )


def _opslevel(path: str, service: sdk.Node) -> Iterator[CatalogEntity | OnCall]:
    if name := service["name"].text:
        yield _entity(path, name, service["owner"], service["system"].text, service["lifecycle"].text)
        for tool in service["tools"].elements():
            if tool["category"].text == "incidents":
                provider = _provider(f"{tool['name'].text} {tool['url'].text}") or "other"
                yield OnCall(path=path, line=tool.line, provider=provider, reference=tool["url"].text, entity=name)


def _cortex(path: str, info: sdk.Node) -> Iterator[CatalogEntity | OnCall]:
    if name := info["x-cortex-tag"].text:
        for owner in info["x-cortex-owners"].elements() or [info["x-cortex-owners"]]:
            yield _entity(path, name, owner["name"] or owner["email"])
        for provider, rota in info["x-cortex-oncall"].items():
            yield OnCall(path=path, line=rota.line, provider=provider, reference=rota["id"].text, entity=name)


def read_catalog(file: sdk.SourceFile) -> Iterator[CatalogEntity | OnCall]:
    for document in file.yaml_documents():
        yield from _opslevel(file.path, document["service"] or document["component"])
        yield from _cortex(file.path, document["info"])
        kind, spec = document["kind"].text, document["spec"]
        name = document["metadata"]["name"].text or document["dd-service"].text
        if not name or kind in ("Location", "User", "Template"):
            continue
        yield CatalogEntity(
            path=file.path,
            line=(spec["owner"] or document["team"] or document["metadata"]["name"]).line,
            kind="Component" if kind in (None, "service") else kind or "",
            name=name,
            owner=(spec["owner"] or document["team"] or document["metadata"]["owner"]).text,
            system=(spec["system"] or document["application"]).text,
            lifecycle=(spec["lifecycle"] or document["lifecycle"]).text,
        )
        yield from _on_call(file.path, document, name)
