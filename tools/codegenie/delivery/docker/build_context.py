"""Follows a Dockerfile's COPY instructions between an image and the repository."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise
from typing import NamedTuple

from codegenie.sdk.paths import ancestors, join, name_of
from codegenie_schemas.route import IgnoreRule
from codegenie_schemas.slices.dockerfile import Copy, Dockerfile, Stage

_WILDCARDS = frozenset("*?[")
_NOT_A_PATH = re.compile(r"<<|\w+://|git@")
# Folders that hold a project's Dockerfile or sources, and say nothing of its name.
GENERIC_FOLDERS = {"src", "docker", ".docker", "build", "deploy", "container", "containers", "image", "images"}


class Tree:
    """The repository's files and folders."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = set(files)
        self._children: dict[str, set[str]] = {}
        for path in self.files:
            for child, folder in pairwise([path, *ancestors(path)]):
                self._children.setdefault(folder, set()).add(child)
        self.folders = self._children.keys()

    def find(self, folder: str, pattern: str) -> list[str]:
        """The files and folders that a COPY source selects. As in Docker, it cannot leave `folder`."""
        found = [folder]
        for part in filter(None, posixpath.normpath("/" + pattern).split("/")):
            if _WILDCARDS.isdisjoint(part):
                found = [
                    path
                    for candidate in found
                    if (path := join(candidate, part) or "") in self._children.get(candidate, ())
                ]
            else:
                inside = (path for candidate in found for path in self._children.get(candidate, ()))
                found = sorted(path for path in inside if fnmatchcase(name_of(path), part))
        return found


def absolute(workdir: str | None, path: str) -> str:
    """A working folder that the base image sets is taken to be the root."""
    return "/" + posixpath.normpath(posixpath.join("/", workdir or "", path)).lstrip("/")


def _local_sources(copy: Copy) -> list[str]:
    return [] if copy.from_ else [source for source in copy.sources if not _NOT_A_PATH.match(source)]


class ContextSource(NamedTuple):
    source: str
    line: int
    context: str | None = None  # The name of a stage, an image or a further context; None for the main one.
    excludes: Sequence[str] = ()


def stage_sources(stage: Stage) -> Iterator[ContextSource]:
    """What it copies or mounts."""
    for copy in stage.copy_:
        paths = (source for source in copy.sources if not _NOT_A_PATH.match(source))
        yield from (ContextSource(source, copy.line, copy.from_, copy.excludes) for source in paths)
    for step in stage.run_steps:
        for mount in step.mounts:
            options = {key: value for key, _, value in (option.partition("=") for option in mount.split(","))}
            if options.get("type", "bind") == "bind":
                yield ContextSource(options.get("source") or options.get("src") or ".", step.line, options.get("from"))


def context_sources(dockerfile: Dockerfile) -> list[str]:
    """What it takes from the main build context."""
    return [found.source for stage in dockerfile.stages for found in stage_sources(stage) if not found.context]


def ignore_files(dockerfile: str, context: str) -> list[str]:
    """The first that exists is the one in force."""
    in_context = (posixpath.normpath(f"{context}/{name}") for name in (".containerignore", ".dockerignore"))
    return [f"{dockerfile}.dockerignore", *in_context]


def ignore_rules(text: str) -> list[IgnoreRule]:
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("#")]
    return [
        IgnoreRule(posixpath.normpath(line.removeprefix("!").strip()).lstrip("/"), not line.startswith("!"))
        for line in lines
    ]


def _likely_context(dockerfile: Dockerfile, tree: Tree) -> str:
    """The nearest folder, from the Dockerfile's upward, in which most of its sources are found."""
    sources = set(context_sources(dockerfile))
    folders = list(ancestors(dockerfile.path))
    if name_of(folders[0]) in GENERIC_FOLDERS - {"src"}:
        folders[:2] = reversed(folders[:2])  # `COPY . .` in docker/Dockerfile means the project.
    return max(folders, key=lambda folder: sum(bool(tree.find(folder, source)) for source in sources))


class BuildContext:
    """A Dockerfile does not name its context, so without `folder` the likeliest is taken."""

    def __init__(self, dockerfile: Dockerfile, tree: Tree, folder: str | None = None) -> None:
        self._dockerfile, self._tree = dockerfile, tree
        self.folder = folder or _likely_context(dockerfile, tree)
        self._origins: dict[tuple[int, str], str | None] = {}
        self._called: dict[str | None, list[Stage]] = {}  # By name and by number.
        for stage in dockerfile.stages:
            for name in (stage.name, str(stage.index)):
                self._called.setdefault(name, []).append(stage)

    def sources_of(self, copy: Copy) -> list[str]:
        return [path for source in _local_sources(copy) for path in self._tree.find(self.folder, source)]

    def origin_of(self, image_path: str, stage: Stage) -> str | None:
        """The repository's file that was last copied to this absolute path, through earlier stages too."""
        key = (stage.index, image_path)
        if key not in self._origins:
            copies = [copy for earlier in self._dockerfile.lineage(stage) for copy in earlier.copy_]
            for copy in reversed(copies):
                self._origins[key] = self._origin_by(copy, image_path, stage)
                if self._origins[key] or _names_exactly(copy, image_path):
                    break
        return self._origins.get(key)

    def _origin_by(self, copy: Copy, image_path: str, stage: Stage) -> str | None:
        if not copy.from_:
            paths = (join(self.folder, path[1:]) for path in _before(copy, image_path, self._named_sources(copy)))
            return next((path for path in paths if path in self._tree.files), None)
        for earlier in reversed(self._called.get(copy.from_, [])):
            if earlier.index < stage.index:
                paths = (self.origin_of(path, earlier) for path in _before(copy, image_path, copy.sources))
                return next(filter(None, paths), None)
        return None

    def _named_sources(self, copy: Copy) -> list[str]:
        return [posixpath.relpath(f"/{path}", f"/{self.folder}") for path in self.sources_of(copy)]


def _names_exactly(copy: Copy, image_path: str) -> bool:
    """Whether it surely replaces that file, wherever its own comes from."""
    destination = absolute(copy.workdir, copy.dest)
    return image_path in (destination, *(absolute(destination, posixpath.basename(source)) for source in copy.sources))


def _before(copy: Copy, image_path: str, sources: list[str]) -> Iterator[str]:
    """Where a file may have been before the copy, as an absolute path in the context or the earlier stage."""
    destination = absolute(copy.workdir, copy.dest)
    if not f"{image_path}/".startswith(destination.rstrip("/") + "/"):
        return
    inner = image_path[len(destination) :].lstrip("/")
    for source in (absolute(None, source) for source in reversed(sources)):
        if not inner:
            yield source
        elif copy.flags.get("parents") == "true":
            if f"/{inner}/".startswith(source.rstrip("/") + "/"):
                yield f"/{inner}"
        else:
            if "/" not in inner and fnmatchcase(inner, posixpath.basename(source)):
                yield posixpath.join(posixpath.dirname(source), inner)
            yield posixpath.join(source, inner)
