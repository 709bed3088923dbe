"""Turns SARIF's locations into places in the repository (SARIF 2.1.0, sections 3.4 and 3.14.14)."""

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property
from urllib.parse import unquote

from codegenie import sdk
from codegenie_schemas.scan import Place

_ABSOLUTE = re.compile(r"(?i)(?:file:(?://[^/]*)?)?(?:/?[a-z]:)?(?=/)")
_OTHER_SCHEME = re.compile(r"(?i)[a-z][a-z0-9+.-]+:")
_OTHERS_CODE = re.compile(r"/(?:node_modules|(?:site|dist)-packages|pkg/mod|\.cargo|\.m2|vendor|usr/(?:include|lib))/")


class Files:
    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = set(paths)

    def __contains__(self, path: str) -> bool:
        return path in self._paths

    def root_of(self, absolute: str) -> str | None:
        """The shortest start of the path that leaves a file of the repository."""
        slashes = (found.end() for found in re.finditer("/", absolute))
        return next((absolute[:end] for end in slashes if absolute[end:] in self._paths), None)


def _as_path(uri: str) -> str | None:
    """Absolute ones start with a slash, whatever their drive or host. None if it is no file."""
    text = unquote(uri).replace("\\", "/")
    if absolute := _ABSOLUTE.match(text):
        return posixpath.normpath("/" + text[absolute.end() :].lstrip("/"))
    return None if _OTHER_SCHEME.match(uri) and not uri.lower().startswith("file:") else text.removeprefix("file:")


class Locations:
    """Those of one run."""

    def __init__(self, run: sdk.Node, files: Files) -> None:
        self._run, self._files = run, files
        self.lines_unknown = 0

    def _full_path(self, location: sdk.Node) -> str | None:
        """With each base put in front, as far as the log defines them."""
        if not location["uri"] and (index := location["index"].integer) is not None:
            location = self._run["artifacts"][index]["location"]
        path, base, seen = _as_path(location["uri"].text or ""), location["uriBaseId"].text, set()
        while path and not path.startswith("/") and base and base not in seen:
            seen.add(base)
            defined = self._run["originalUriBaseIds"][base]
            path = posixpath.join(_as_path(defined["uri"].text or "") or "", path)
            base = defined["uriBaseId"].text
        return posixpath.normpath(path) if path else None

    @cached_property
    def _root(self) -> str | None:
        """Where the repository was on the machine that made the log: the folder that fits most of its sinks.

        One root for all, so that `node_modules/x/index.js` is not taken for the repository's own `index.js`.
        """
        votes: dict[str, int] = {}
        for result in self._run["results"].elements():
            path = self._full_path(result["locations"][0]["physicalLocation"]["artifactLocation"]) or ""
            if path.startswith("/") and (root := self._files.root_of(path)) and not _OTHERS_CODE.search(root):
                votes[root] = votes.get(root, 0) + 1
        return min(votes, key=lambda root: (-votes[root], len(root), root), default=None)

    def path(self, location: sdk.Node) -> str | None:
        path = self._full_path(location)
        if path and path.startswith("/"):
            path = path.removeprefix(self._root) if self._root and path.startswith(self._root) else None
        return path if path and path in self._files else None

    def place(self, location: sdk.Node) -> Place | None:
        """None unless it is in a file of the repository. A location without a region means the whole file."""
        physical = location["physicalLocation"]
        path = self.path(physical["artifactLocation"])
        if not path:
            return None
        line = physical["region"]["startLine"].value
        if isinstance(line, (int, float)) and 1 <= line < 2**31:
            return Place(path=path, line=int(line))
        self.lines_unknown += bool(physical["region"])
        return Place(path=path, line=1)
