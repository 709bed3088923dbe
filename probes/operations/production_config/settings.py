"""Sorts settings into those that are shown and those that are only named."""

import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from codegenie.sdk.paths import name_of
from codegenie.sdk.redaction import is_secret_name, redact_setting
from codegenie_schemas.slices.production_config import ConfigSource, Kind, Setting, WithheldSetting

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


def _shown(entry: Entry, known: Container[str]) -> str | None:
    value = entry.value
    if value is None or "\n" in value.rstrip("\n") or len(value) > _LONGEST_VALUE:
        return None
    if value in ("true", "false"):
        return value
    if is_secret_name(entry.name) or _SENSITIVE.search(entry.name) or "secret" in name_of(entry.path).lower():
        return None
    plain = redact_setting(entry.name, value, known)
    return None if plain.startswith("<REDACTED:") else plain


def source(
    path: str, kind: Kind, name: str | None, environment: str | None, entries: Iterable[Entry], known: Container[str]
) -> list[ConfigSource]:
    """A list of one, or of none if there are no entries. `known` are the names of what is deployed."""
    settings, withheld = [], []
    for entry in entries:
        if (value := _shown(entry, known)) is None:
            withheld.append(WithheldSetting(name=entry.name, path=entry.path, line=entry.line))
        else:
            settings.append(Setting(name=entry.name, value=value, path=entry.path, line=entry.line))
    found = ConfigSource(
        path=path,
        kind=kind,
        name=name,
        environment=environment,
        settings=settings,
        withheld=[setting.name for setting in withheld],
        withheld_at=withheld,
    )
    return [found] if settings or withheld else []
