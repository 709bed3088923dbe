"""The fields that all formats have: a target, queries and runbook links."""

import re
from collections.abc import Iterator

from codegenie import sdk
from codegenie.delivery.kubernetes_objects import descendants
from codegenie_schemas.slices.slo import Runbook

_RUNBOOK_KEY = re.compile(r"(?i)(?:.*[/.])?(?:runbooks?(?:[-_]?(?:url|link))?|playbook[-_]?url)")
_URL = r"https?://[^\s<>()\"']*[^\s<>()\"'.,]"
_RUNBOOK_IN_TEXT = re.compile(rf"(?i)runbook[^\n]{{0,40}}?({_URL})")


def percent(node: sdk.Node, scale: int = 1) -> float | None:
    if not re.fullmatch(r"\d{0,3}\.?\d{1,15}", text := (node.text or "").removesuffix("%").strip()):
        return None
    value = round(float(text) * scale, 10)
    return value if value <= 100 else None


def texts_under(node: sdk.Node, key_pattern: str) -> list[str]:
    return [
        " ".join(child.text.split())
        for key, child in descendants(node)
        if child.text and re.fullmatch(key_pattern, key)
    ]


def runbook_urls(text: str) -> list[str]:
    """In prose: a link shortly after the word."""
    return _RUNBOOK_IN_TEXT.findall(text)


def runbooks_in(path: str, node: sdk.Node, subject: str | None = None) -> Iterator[Runbook]:
    """Under a key such as `runbook_url`, in a description, or as a link with that word in its title."""
    subject = node["alert"].text or node["metadata"]["name"].text or node["name"].text or subject
    is_titled = "runbook" in f"{node['title'].text} {node['type'].text} {node['name'].text}".lower()
    for key, child in node.items() or [("", element) for element in node.elements()]:
        if _RUNBOOK_KEY.fullmatch(key) or (is_titled and key == "url"):
            urls = [text.strip() for text in child.texts() if re.match(r"https?://|\S+\.md\b", text.strip())]
        else:
            urls = runbook_urls(child.text or "") if key == "description" else []
        yield from (Runbook(path=path, line=child.line, subject=subject, url=url) for url in urls)
        yield from runbooks_in(path, child, subject)


def runbook_links(*nodes: sdk.Node) -> list[str]:
    return list(dict.fromkeys(runbook.url for node in nodes for runbook in runbooks_in("", node)))
