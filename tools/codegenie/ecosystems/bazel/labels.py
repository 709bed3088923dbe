"""Labels, by https://bazel.build/concepts/labels."""

import re
from typing import NamedTuple

_LABEL = re.compile(r"(?:@@?(?P<repository>[\w.+~-]*))?(?://(?P<package>[^:\s]*))?(?::(?P<name>[^:\n]+))?")


class Label(NamedTuple):
    repository: str  # Empty for the module's own.
    package: str
    name: str

    def __str__(self) -> str:
        return f"{'@' if self.repository else ''}{self.repository}//{self.package}:{self.name}"


def is_marked(text: str) -> bool:
    """Whether it could be nothing but a label."""
    return text.startswith(("//", "@", ":"))


def parse_label(text: str, package: str) -> Label | None:
    """`package` is the one in which it is written."""
    if not is_marked(text):
        return Label("", package, text) if text and "\n" not in text and ":" not in text else None
    found = _LABEL.fullmatch(text)
    if not found or text in ("@", "//"):
        return None
    repository = found["repository"] or ""
    if found["package"] is None:
        return Label(repository, "", repository) if repository else Label("", package, found["name"] or "")
    return Label(repository, found["package"], found["name"] or found["package"].rpartition("/")[2])
