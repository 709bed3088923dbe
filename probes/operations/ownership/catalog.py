"""Reads owners and on-call references from Backstage's and Datadog's service catalogs."""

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


def read_catalog(file: sdk.SourceFile) -> Iterator[CatalogEntity | OnCall]:
    for document in file.yaml_documents():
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
