"""One Python dependency: a PEP 508 string, or the table that Poetry, Pipenv and uv write."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from codegenie import sdk
from codegenie.sdk.paths import join, name_of
from codegenie_schemas.slices.manifests import Dependency, Scope, Source

_NAME = r"[A-Za-z0-9][A-Za-z0-9._-]*+"
_CLAUSE = r"(?:===?|[<>]=?|[~!]=)\s*+[\w.*+!-]++"
_REQUIREMENT = re.compile(
    rf"""({_NAME}) \s*+ (?:\[[^\]]*+\])? \s*+
    (?: @ \s*+ (?P<url>\S+?) (?=;?\s|$) | \(? \s*+ (?P<range>{_CLAUSE} (?:\s*+,\s*+{_CLAUSE})*+)? [\s,]*+ \)? )
    \s*+ (?: ; \s*+ (?P<marker>.*) )?""",
    re.VERBOSE | re.DOTALL,
)
_LOCATION = re.compile(
    r"[\w+]+://|file:|git(?:\+git)?@|[./~$]|[\w.-]+/|[^\s@;\[]+\.(?:whl|zip|tar\.\w+|tgz)(?:\[[^\]]*\])?\s*(?:;|$)"
)
_PROJECT_ROOT = re.compile(r"^file:(?://)?(?:/?\$\{PROJECT_ROOT\}/?)?|^\{root:uri\}/?")
_ARCHIVE = re.compile(r"([A-Za-z][\w.-]*?)-\d[^/]*\.(?:whl|zip|tar\.\w+|tgz)(?:\[[^\]]*\])?")


def normalized(name: str) -> str:
    """As PEP 503 has it."""
    return re.sub(r"[-_.]+", "-", name).lower()


def _locate(location: str, folder: str) -> tuple[Source, str | None]:
    if location.startswith(("git+", "git@", "git:")):
        return "git", None
    path = re.split(r"[#\[]", _PROJECT_ROOT.sub("", location))[0]
    if "://" in path or path.endswith((".whl", ".zip", ".tar.gz")):
        return "url", None
    return "path", join(folder, unquote(path))


def _from_location(text: str, folder: str, scope: Scope, line: int | None) -> Dependency | None:
    """A bare address or folder. A folder's name stays empty until its own manifest has been read."""
    location, _, marker = (
        part.strip() for part in text.partition("; " if "://" in text else ";")
    )  # As pip splits them.
    source, target = _locate(location, folder)
    named = re.search(rf"[#&]egg=({_NAME})", location) or _ARCHIVE.fullmatch(
        unquote(name_of(re.split("[#?]", location)[0]))
    )
    if not named and not target:
        return None
    name = normalized(named[1]) if named else ""
    return Dependency(
        name=name, constraint=location, scope=scope, line=line, source=source, folder=target, condition=marker or None
    )


def parse(text: str, folder: str, scope: Scope, line: int | None) -> Dependency | None:
    """None if it is no requirement, or does not say which package it is."""
    text, is_editable = re.subn(r"^(?:-e|--editable[ =])\s*", "", text.strip())
    if _LOCATION.match(text) or (is_editable and "@" not in text):
        return _from_location(text, folder, scope, line)
    found = _REQUIREMENT.fullmatch(text)
    if not found:
        return None
    source, target = _locate(found["url"], folder) if found["url"] else ("registry", None)
    return Dependency(
        name=normalized(found[1]),
        constraint=found["url"] or found["range"] or "",
        scope=scope,
        line=line,
        source=source,
        folder=target,
        condition=found["marker"] or None,
    )


def source_of(table: sdk.Node, folder: str) -> tuple[Source, str | None]:
    if table["workspace"].boolean:
        return "workspace", None
    if "git" in table:
        return "git", None
    location = table["path"].text or table["url"].text or table["file"].text
    return _locate(location, folder) if location else ("registry", None)


def from_table(name: str, entry: sdk.Node, folder: str, scope: Scope) -> Iterator[Dependency]:
    for table in entry.one_or_many():  # Poetry takes a list, with one constraint for each environment.
        source, target = source_of(table, folder)
        written = (table[key].text for key in ("version", "git", "path", "url", "file"))
        conditions = (f"{key} {text}" for key in ("python", "platform", "sys_platform") if (text := table[key].text))
        yield Dependency(
            name=normalized(name),
            constraint=table.text or next(filter(None, written), ""),
            scope="optional" if table["optional"].boolean and scope == "runtime" else scope,
            line=entry.line,
            source=source,
            folder=target,
            condition=table["markers"].text or " and ".join(conditions) or None,
        )


def scope_of_group(name: str) -> Scope:
    return "test" if re.search(r"(?<![a-z])test(?:s|ing)?(?![a-z])", name.lower()) else "dev"
