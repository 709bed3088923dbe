"""Tells the files that the repository's authors did not write."""

import re
from collections import defaultdict
from contextlib import suppress
from typing import TYPE_CHECKING

from codegenie.sdk.paths import ancestors, name_of
from codegenie_schemas.slices.language_detection import Reason

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_VENDORED = re.compile(
    r"""(?:^|/)(?:_?vendors?|vendored|(?:third|3rd)[-_]?party|node_modules|bower_components|jspm_packages|site-packages
        |\.venv|\.yarn|Pods|Carthage|wwwroot/lib|\.mvn/wrapper)/
    | (?:^|/)(?:(?:gradlew|mvnw)(?:\.bat|\.cmd)?|jquery(?:-ui)?(?:-[\d.]+)?\.js|bootstrap(?:\.bundle)?\.(?:js|css))$""",
    re.VERBOSE,
)
# A folder that has such a name under these is a package of the repository's own, such as com/acme/vendor.
_JVM_SOURCES = re.compile(r"(?:^|/)src/\w+/(?:java|kotlin|scala)/")
_GENERATED_FOLDER = re.compile(r"(?:^|/)(?:dist|__generated__|generated|\.next|\.nuxt|\.svelte-kit)/")
_GENERATED_NAME = re.compile(
    r"""(?:\.pb(?:\.gw)?\.(?:go|cc|h|dart|swift)|_pb2(?:_grpc)?\.pyi?|_pb\.(?:js|ts|d\.ts|rb)|\.(?:gen|generated)\.\w+
    |\.(?:g|freezed)\.dart|\.(?:[dD]esigner|g)\.cs|-lock\.(?:json|yaml)|\.lock\.json|^npm-shrinkwrap\.json
    |^\.pnp\.[\w.]+)$""",
    re.VERBOSE,
)
_MINIFIED_ENDINGS = (".min.js", ".min.mjs", ".min.css", "-min.js", ".bundle.js")
_ATTRIBUTES: dict[Reason, str] = {"vendored": "linguist-vendored", "generated": "linguist-generated"}


class Attributes:
    """The `linguist-*` attributes in .gitattributes files."""

    def __init__(self) -> None:
        self._rules: dict[str, list[tuple[GitIgnoreSpec, dict[str, str]]]] = defaultdict(list)

    def add(self, folder: str, text: str) -> None:
        for line in text.split("\n"):
            if "linguist-" not in line or line.lstrip().startswith("#"):
                continue
            from pathspec import GitIgnoreSpec  # On demand: most repositories have no such line.

            pattern, *words = line.split()
            values = {word.lstrip("-!").partition("=")[0]: _value(word) for word in words}
            with suppress(ValueError):  # Git too passes over a malformed pattern.
                self._rules[folder].append((GitIgnoreSpec.from_lines([pattern]), values))

    def of(self, path: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for folder in reversed(list(ancestors(path))) if self._rules else ():
            for pattern, values in self._rules.get(folder, ()):
                if pattern.match_file(path.removeprefix(folder + "/")):
                    found.update(values)
        return found


def _value(word: str) -> str:
    return {"-": "false", "!": ""}.get(word[0], word.partition("=")[2] or "true")


def reason_for(path: str, attributes: dict[str, str], by_content: Reason | None) -> Reason | None:
    """An attribute decides either way; failing that, the path does, and then the content."""
    for reason, attribute in _ATTRIBUTES.items():
        if attributes.get(attribute) == "true":
            return reason
    name = name_of(path)
    if attributes.get("linguist-vendored") != "false" and _VENDORED.search(_JVM_SOURCES.split(path)[0]):
        return "vendored"
    if attributes.get("linguist-generated") == "false":
        return None
    if name.endswith(_MINIFIED_ENDINGS):
        return "minified"
    return "generated" if _GENERATED_NAME.search(name) or _GENERATED_FOLDER.search(path) else by_content
