"""The packages that Dockerfiles install by name."""

import re

from codegenie.query.store.raw import RawFiles
from codegenie_schemas.slices.dockerfile import DockerfileFacts

_INSTALL = re.compile(
    r"\b(?:(?:pip[3x]?|uv tool|gem|cargo|go) install|(?:p?npm|yarn|bun)(?: global)? (?:i|install|add)) (.+)"
)
_WITHOUT_VERSION = re.compile(r"@?[\w./-]+")


def installed_by_name(raw: RawFiles) -> list[tuple[str, str, int]]:
    """Each with its Dockerfile and line."""
    facts = raw.facts(DockerfileFacts)
    return [
        (name[0], file.path, step.line)
        for file in (facts.dockerfiles if facts else ())
        for stage in file.stages
        for step in stage.run_steps
        for install in filter(None, map(_INSTALL.search, step.commands))
        for word in install[1].split()
        if (name := _WITHOUT_VERSION.match(word.strip("\"'")))
    ]
