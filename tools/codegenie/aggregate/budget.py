"""Writes repo-context.yaml within its size, by cutting the longest lists first."""

from typing import Any

import yaml

MOST_BYTES = 100_000
_LIST_LIMITS = (100, 70, 50, 35, 25, 15, 10, 5, 3, 2, 1, 0)
_MOST_WARNINGS = 10
_MOST_FIELDS = 40  # A mapping with more keys than this holds data, not a model's fields.
_HEADER = b"# Written by rules_codegenie. A list that is cut has NAME_total beside it; raw/ has everything.\n"


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    """Also quotes what only YAML 1.2 reads as a number, such as 1e5, so that every reader agrees."""

    def ignore_aliases(self, _: object) -> bool:
        return True

    def represent_text(self, text: str) -> Any:
        numeric = text[:1] in "0123456789+-." and not text.strip("0123456789+-.eEo") and text.count(".") < 2
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="'" if numeric and text != "." else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def _cut(value: Any, limit: int) -> Any:
    if isinstance(value, str):
        longest = 200 + 20 * limit
        return value if len(value) <= longest else value[:longest] + "…"
    if isinstance(value, list):
        return [_cut(item, limit) for item in value]
    if not isinstance(value, dict):
        return value
    cut = {}
    for key, item in value.items():
        kept = item
        if isinstance(item, list):
            kept = item[: min(limit, _MOST_WARNINGS) if key == "warnings" else limit]
        elif isinstance(item, dict) and len(item) > max(limit, _MOST_FIELDS):
            kept = dict(list(item.items())[:limit])
        cut[_cut(key, limit)] = _cut(kept, limit)
        if kept is not item and len(kept) < len(item):
            cut[f"{key}_total"] = len(item)
    return cut


def dump_yaml(data: dict[str, Any]) -> bytes:
    text: str = yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
    return text.encode()


def to_yaml(context: dict[str, Any]) -> bytes:
    # Every probe keeps its status, however many probes there are.
    for limit in _LIST_LIMITS:
        probes = {name: _cut(status, limit) for name, status in context["probes"].items()}
        failures = {"probe_failures": context["probe_failures"]} if "probe_failures" in context else {}
        cut = {**_cut({**context, "probes": {}, **dict.fromkeys(failures)}, limit), "probes": probes, **failures}
        if limit and len(repr(cut)) > 1.3 * MOST_BYTES:
            continue  # Dumping is slow, and this would not fit.
        document = _HEADER + dump_yaml(cut)
        if len(document) <= MOST_BYTES:
            break
    return document
