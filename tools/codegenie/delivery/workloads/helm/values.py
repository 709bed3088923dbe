"""Reads a chart's values as Helm does, and lays one file over another."""

import re
from typing import Any

from codegenie import sdk
from codegenie.sdk.located import Located
from codegenie.sdk.redaction import is_secret_name, redact_variable

_OLD_BOOLEANS = {"y": True, "yes": True, "on": True, "n": False, "no": False, "off": False}


def _converted(node: sdk.Node, key: str, path: str, lines: list[str]) -> Any:
    """Helm reads YAML 1.1 by way of JSON: a bare `no` is false, and every number is a float."""
    if node.is_mapping:
        return {name: _converted(child, name, path, lines) for name, child in node.items()}
    if node.is_list:
        return [_converted(child, key, path, lines) for child in node.elements()]
    value, text = node.value, node.text or ""
    if value is None or isinstance(value, bool):
        return value
    # A template can put a value anywhere, under any name, so a secret is replaced before one sees it.
    if value and is_secret_name(key) and "existing" not in key.lower() and "{{" not in text:
        return redact_variable(key, text)
    if not isinstance(value, str):
        return float(int(text, 8) if re.fullmatch("0[0-7]+", text) else value)
    written = lines[node.line - 1] if node.line and node.line <= len(lines) else ""
    if text.lower() in _OLD_BOOLEANS and re.search(rf"[:-] +{text} *(?:$|[#,}}])", written):
        return _OLD_BOOLEANS[text.lower()]
    return Located(text, path, node.line)


def read_values(file: sdk.SourceFile) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for document in file.yaml_documents():
        if not document.is_mapping:
            raise sdk.InputError("Values must be a mapping", document.line)
        values |= _converted(document, "", file.path, file.text().split("\n"))
    return values


def laid_over(below: Any, top: Any) -> dict[str, Any]:
    """Mappings merge, null takes a key away, and anything else replaces."""
    below = below if isinstance(below, dict) else {}
    result = dict(below)
    for key, value in top.items() if isinstance(top, dict) else ():
        if value is None and key in below:
            del result[key]
        else:
            result[key] = (
                laid_over(below[key], value) if isinstance(below.get(key), dict) and isinstance(value, dict) else value
            )
    return result
