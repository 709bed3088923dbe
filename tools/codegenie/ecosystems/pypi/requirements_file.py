"""pip's requirements files."""

import re
from collections.abc import Iterator
from itertools import pairwise

from codegenie import sdk
from codegenie.ecosystems.pypi.draft import Draft
from codegenie.sdk.paths import folder_of, join, name_of
from codegenie_schemas.slices.manifests import Scope

_NAME = re.compile(
    r"(?i)(?:^|/)(?:(?:[^/]*[-_.])?requirements(?:[-_.\d][^/]*)?|requirements/(?:[^/]+/)?[^/]+)\.(?:txt|in)$"
)
_SPECIFICATION = re.compile(r"(?i)(?:^|/)docs?/requirements/[^/]+/(?![^/]*requirements)")  # Prose, sorted by topic.
_INCLUDE = re.compile(r"(?:-r|--requirement[ =])\s*(.+)")
_ASKED_BY_FILE = re.compile(r"\s-r\s|\((?:\S*/)?(?:pyproject\.toml|setup\.py|setup\.cfg)")
_SCOPE_WORDS: dict[Scope, str] = {
    "dev": "dev develop development local lint linting doc docs ci typing mypy",
    "test": "test tests testing",
    "build": "build",
    "optional": "optional extra extras",
}


def is_requirements_file(path: str) -> bool:
    if _SPECIFICATION.search(path):
        return False
    return _NAME.search(path) is not None and not name_of(path).startswith("constraints")


def _scope(path: str) -> Scope | None:
    words = set(re.split(r"[^a-z]+", name_of(path).lower()))
    return next((scope for scope, names in _SCOPE_WORDS.items() if words.intersection(names.split())), None)


def _logical_lines(text: str) -> Iterator[tuple[str, int]]:
    pending: list[str] = []
    for number, raw in enumerate([*text.split("\n"), ""], start=1):
        continues = raw.endswith("\\") and not raw.lstrip().startswith("#")
        pending.append(raw[:-1] if continues else f" {raw}" if raw.startswith("#") else raw)
        if not continues:
            if content := re.split(r"(?:^|\s)#", "".join(pending))[0].strip():
                yield content, number - len(pending) + 1
            pending = []


def _indirect_lines(text: str) -> set[int]:
    """pip-compile and uv write after each pin what asked for it: packages, or the project's own files."""
    if "# via" not in text:
        return set()
    lines = text.split("\n")
    starts = [number for _, number in _logical_lines(text)]
    entries = {start: "\n".join(lines[start - 1 : end - 1]) for start, end in pairwise([*starts, len(lines) + 1])}
    return {start for start, entry in entries.items() if "# via" in entry and not _ASKED_BY_FILE.search(entry)}


def include(draft: Draft, file: sdk.SourceFile, scope: Scope, group: str | None = None) -> None:
    """Adds a file's requirements, and those of the files that it includes with `-r`."""
    pending, seen = [(file.path, file.text(), scope)], {file.path}
    for path, content, own_scope in pending:
        current, indirect = draft.probe.by_path[path], _indirect_lines(content)
        for text, line in _logical_lines(content):
            if included := _INCLUDE.fullmatch(text):
                with draft.probe.reading(current):
                    target = None if "://" in included[1] else join(current.folder, included[1].strip("\"'"))
                    other = draft.probe.referenced(target, current, line)
                    if other.path not in seen:
                        seen.add(other.path)
                        pending.append(
                            (other.path, other.text(), _scope(other.path) or (scope if group else "runtime"))
                        )
            elif not text.startswith("-") or text.startswith(("-e", "--editable")):
                declared_in = None if path == draft.path else path
                without_options = re.split(r"\s-(?:-[a-zA-Z]|C)", text)[0]
                draft.require(without_options, own_scope, line, group, declared_in, line in indirect)


def read(probe: sdk.Probe, file: sdk.SourceFile) -> Draft:
    holders = [file.folder] if "requirements" in file.name.lower() else [file.folder, folder_of(file.folder)]
    own_folder = next((holder for holder in holders if name_of(holder).lower() == "requirements"), None)
    draft = Draft(probe, file.path, folder_of(own_folder) if own_folder else file.folder)
    include(draft, file, _scope(file.path) or "runtime")
    return draft
