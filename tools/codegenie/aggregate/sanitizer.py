"""The second line of defence, for a probe that wrote its output without the SDK's redaction."""

import json
import re
from typing import Any

import re2  # type: ignore[import-untyped]

from codegenie.sdk.output import to_json
from codegenie.sdk.redaction import PLACEHOLDER, redact_tokens
from codegenie.sdk.secret_patterns import TOKENS


def _looser(source: str) -> str:
    """The pattern without what RE2 lacks: lookarounds, possessive repeats and \\Z. It still matches all that it did."""
    return re.sub(r"\(\?<?[=!][^()]*\)|(?<=[*+}])\+|(?<=\()\?P<\w+>", "", source).replace(r"\Z", "$")


def _any_of(sources: list[str]) -> Any:
    options = re2.Options()
    options.encoding, options.never_capture = re2.Options.Encoding.LATIN1, True
    return re2.compile("|".join(f"(?:{_looser(source)})" for source in sources).encode(), options)


# One pass of RE2 over megabytes of facts takes a tenth of the time of a search for each pattern.
_MAYBE_A_TOKEN = _any_of([pattern.source for pattern in TOKENS])


def _scrubbed(value: Any) -> Any:
    if isinstance(value, dict):
        return {redact_tokens(key): _scrubbed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_scrubbed(item) for item in value]
    return redact_tokens(value) if isinstance(value, str) else value


def sanitized(document: bytes) -> bytes:
    """JSON without any recognizable secret. A clean document, the usual case, is searched but not parsed."""
    return to_json(_scrubbed(json.loads(document))) if _MAYBE_A_TOKEN.search(document) else document


def fingerprints(document: bytes) -> set[str]:
    """The secrets that were taken out of a document."""
    return set(PLACEHOLDER.findall(document.decode())) if b"<REDACTED:" in document else set()
