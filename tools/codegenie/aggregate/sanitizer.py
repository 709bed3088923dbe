"""The second line of defence, for a probe that wrote its output without the SDK's redaction."""

import json
from typing import Any

from codegenie.sdk.output import to_json
from codegenie.sdk.redaction import PLACEHOLDER, redact_tokens
from codegenie.sdk.token_search import may_hold_token


def _scrubbed(value: Any) -> Any:
    if isinstance(value, dict):
        return {redact_tokens(key): _scrubbed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_scrubbed(item) for item in value]
    return redact_tokens(value) if isinstance(value, str) else value


def sanitized(document: bytes) -> bytes:
    """JSON without any recognizable secret. A clean document, the usual case, is searched but not parsed."""
    return to_json(_scrubbed(json.loads(document))) if may_hold_token(document) else document


def fingerprints(document: bytes) -> set[str]:
    """The secrets that were taken out of a document."""
    return set(PLACEHOLDER.findall(document.decode())) if b"<REDACTED:" in document else set()
