"""What a dependency's specifier in package.json refers to."""

import re
from typing import NamedTuple

from codegenie.sdk.paths import join
from codegenie_schemas.slices.manifests import Source

_FOLDER = re.compile(r"(?:file|link|portal):(.*)|(\.\.?(?:/.*)?)")
_GIT = re.compile(
    r"(?:git|git\+\w+|github|gitlab|bitbucket|gist|ssh):|git@|[\w.-]+/[\w.-]+(?:#|$)|https?:.*\.git(?:#|$)"
)
_RANGE_START = re.compile(r"$|[\^~<>=*]|[vV]?\d+(?:$|[. ])|[xX]$|(?:latest|next)$")
_ARCHIVES = (".tgz", ".tar.gz", ".tar")


class Specifier(NamedTuple):
    name: str
    constraint: str
    source: Source
    folder: str | None = None
    is_alias: bool = False


def split_at(text: str) -> tuple[str, str]:
    """Splits `name@rest`, where the name may start with a scope's `@`."""
    name, _, rest = text[1:].partition("@")
    return text[:1] + name, rest


def resolve(name: str, text: str, folder: str) -> Specifier:
    protocol, _, rest = text.partition(":")
    if protocol == "npm":
        real_name, constraint = (name, rest) if _RANGE_START.match(rest) else split_at(rest)
        return Specifier(real_name, constraint, "registry", is_alias=True)
    if protocol == "workspace":
        if rest.startswith(".") or ("/" in rest and not rest.startswith("@")):
            return Specifier(name, text, "workspace", join(folder, rest))
        real_name, constraint = split_at(rest)
        if constraint:
            return Specifier(real_name, f"workspace:{constraint}", "workspace", is_alias=True)
        return Specifier(name, text, "workspace")
    if local := _FOLDER.fullmatch(text):
        if text.endswith(_ARCHIVES):
            return Specifier(name, text, "url")
        return Specifier(name, text, "path", join(folder, local[1] or local[2] or "."))
    if _GIT.match(text):
        return Specifier(name, text, "git")
    return Specifier(name, text, "url" if protocol in ("http", "https") else "registry")
