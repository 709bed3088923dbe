"""Which of the repository's files a build takes."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from codegenie import sdk
from codegenie.query.blast.effects import with_folders
from codegenie.query.blast.route import Image, Input
from codegenie.query.worktree import read_inside


def is_glob(source: Input) -> bool:
    return any(sign in source.pattern for sign in "*?[")


def matching(source: Input, places: Iterable[str]) -> Iterator[str]:
    regex = sdk.glob_regex(source.pattern) if is_glob(source) else None
    return (place for place in places if place == source.pattern or (regex and place != "." and regex.fullmatch(place)))


class BuildContext:
    def __init__(self, root: Path | None, image: Image) -> None:
        self._root, self._image = root, image
        in_context = (posixpath.normpath(f"{image.context}/{name}") for name in (".containerignore", ".dockerignore"))
        self.ignore_files = [f"{image.path}.dockerignore", *in_context]
        """The first that exists is the one in force. It is read as it is now."""

    @cached_property
    def _rules(self) -> list[tuple[bool, str]]:
        contents = (read_inside(self._root, path) for path in self.ignore_files if self._root)
        text = next((data for data in contents if data is not None), b"").decode("utf-8-sig", "replace")
        lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("#")]
        return [(line[0] != "!", posixpath.normpath(line.removeprefix("!").strip()).lstrip("/")) for line in lines]

    def ignores(self, path: str) -> bool:
        """The last pattern that matches the file, or a folder above it, decides."""
        places = list(with_folders(path.removeprefix(f"{self._image.context}/")))[:-1]
        verdicts = (
            ignored for ignored, pattern in reversed(self._rules) if any(sdk.matches(pattern, p) for p in places)
        )
        return next(verdicts, False)

    def takes(self, path: str) -> bool:
        """Whether the file, or what is built from it, goes into the build."""
        places = list(with_folders(path))
        return any(
            each.built_by in places if each.built_by else any(matching(each, places)) and not self.ignores(path)
            for each in self._image.inputs
        )
