"""The stream `convention_matches`: for each file, what each convention that covers it finds there.

A fault in a rule is for the probe `conventions` to report, so here it is passed over.
"""

import re
from contextlib import suppress

from codegenie import sdk
from codegenie.delivery.convention_search import UNREADABLE, Search
from codegenie.delivery.docker.dockerfile_names import is_dockerfile
from codegenie.sdk.text import line_at
from codegenie.sdk.user_regex import UserRegex

_MOST_LINES = 20
_FROM = re.compile(r"(?m)^FROM\s")
_COMMENT = re.compile(r"(?m)^[ \t]*+#.*")


def _lines(search: Search, regex: UserRegex, text: str) -> list[int]:
    """Only a forbidden match has a place that matters. Any other is written as 0, so that few edits change it."""
    if search.kind.startswith("dockerfile") and "#" not in (search.pattern or ""):
        text = _COMMENT.sub("", text)
    if search.kind != "dockerfile_pattern_inverted":
        return [] if regex.find(text) is None else [0]
    lines: list[int] = []
    position = 0
    while len(lines) < _MOST_LINES and (start := regex.find(text, position)) is not None:
        lines.append(line_at(text, start))
        if not (position := text.find("\n", start) + 1):
            break
    return lines


class _Conventions:
    def __init__(self) -> None:
        self._regexes: dict[Search, UserRegex | None] = {}
        self._places: dict[Search, str] = {}

    def prepare(self, files: list[sdk.SourceFile]) -> None:
        for file in files:
            with suppress(sdk.InputError):
                for rule in (rule for document in file.yaml_documents() for rule in document["rules"].elements()):
                    search = Search(rule["kind"].text or "", rule["pattern"].text, rule["file_glob"].text)
                    self._places[search] = f"{file.path}:{rule.line}"
                    with suppress(ValueError):
                        self._regexes[search] = UserRegex(search.pattern) if search.pattern else None

    def extract(self, file: sdk.SourceFile) -> dict[str, object]:
        covering = {search: regex for search, regex in self._regexes.items() if search.covers(file.path)}
        found: dict[str, list[int] | str] = {search.key: [] for search, regex in covering.items() if not regex}
        patterns = {search: regex for search, regex in covering.items() if regex}
        try:
            text = file.text() if patterns else ""
        except sdk.InputError as error:
            if error.code in ("limit_exceeded", "unreadable_file"):
                found |= {search.key: UNREADABLE for search in patterns}
            patterns = {}  # Pictures, and links that lead to no file here, have no text to hold to a rule.
        for search, regex in patterns.items():
            if search.kind.startswith("dockerfile") and is_dockerfile(file.name) != "yes" and not _FROM.search(text):
                continue  # Dockerfile.java may be a Java class.
            try:
                found[search.key] = _lines(search, regex, text)
            except sdk.TransientFailure as failure:
                message = f"{self._places[search]}: {failure.message} in {file.path}"
                raise sdk.TransientFailure(failure.reason, message) from None
        return {"convention_matches": found} if found else {}


if __name__ == "__main__":
    conventions = _Conventions()
    sdk.run_extractor(conventions.extract, conventions.prepare)
