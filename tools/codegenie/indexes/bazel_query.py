"""Reads the output of `bazel query --output=streamed_jsonproto`: one `Target` of Bazel's build.proto on each line."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from codegenie import sdk


class QueriedRule(NamedTuple):
    label: str
    rule: str
    line: int | None
    inputs: list[str]
    outputs: list[str]
    srcs: list[str]
    tags: list[str]


def _own(label: str) -> str:
    return label.lstrip("@") if label.lstrip("@").startswith("//") else label


def _rule(rule: dict[str, Any]) -> QueriedRule:
    lists = {attribute["name"]: attribute.get("stringListValue", []) for attribute in rule.get("attribute", [])}
    line = re.search(r":(\d+):\d+$", rule.get("location", ""))
    return QueriedRule(
        label=_own(rule["name"]),
        rule=rule["ruleClass"],
        line=int(line[1]) if line else None,
        inputs=list(map(_own, rule.get("ruleInput", []))),
        outputs=list(map(_own, rule.get("ruleOutput", []))),
        srcs=list(map(_own, lists.get("srcs", []))),
        tags=lists.get("tags", []),
    )


def read_rules(text: str) -> Iterator[QueriedRule]:
    """Those of the main repository."""
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            target: dict[str, Any] = json.loads(line) if line.strip() else {"type": None}
            rule = _rule(target["rule"]) if target["type"] == "RULE" else None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise sdk.InputError("Expected the output of `bazel query --output=streamed_jsonproto`", number) from None
        if rule and rule.label.startswith("//"):
            yield rule
