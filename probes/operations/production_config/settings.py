"""Sorts settings into those that are shown and those that are only named."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from codegenie import sdk
from codegenie_schemas.slices.production_config import ConfigSource, Kind, Setting

# Wider than redaction's rule, since the values of these files are listed one by one.
_SENSITIVE = re.compile(
    r"(?i)secret|password|credential|private|dsn$|salt$|pepper$|webhook|connection_?strings?|(?:^|\.)key$|license"
)
_LONGEST_VALUE = 500


class Entry(NamedTuple):
    name: str
    value: str | None
    path: str
    line: int | None


def _is_shown(entry: Entry) -> bool:
    value = entry.value
    if value is None or "\n" in value.rstrip("\n") or len(value) > _LONGEST_VALUE:
        return False
    is_secret = (
        sdk.is_secret_name(entry.name) or _SENSITIVE.search(entry.name) or "secret" in sdk.name_of(entry.path).lower()
    )
    return value in ("true", "false") or not (is_secret or value.startswith(("ENC[", "ENC(", "<REDACTED:")))


def source(
    path: str, kind: Kind, name: str | None, environment: str | None, entries: Iterable[Entry]
) -> list[ConfigSource]:
    """A list of one, or of none if there are no entries."""
    judged = [(entry, _is_shown(entry)) for entry in entries]
    settings = [
        Setting(name=each.name, value=each.value or "", path=each.path, line=each.line)
        for each, shown in judged
        if shown
    ]
    withheld = [each.name for each, shown in judged if not shown]
    return (
        [ConfigSource(path=path, kind=kind, name=name, environment=environment, settings=settings, withheld=withheld)]
        if judged
        else []
    )
