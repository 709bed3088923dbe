"""From affected files to images, to the workloads that run them, and to the services that call those."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping

from codegenie import sdk
from codegenie.query.blast.effects import ByPlace, Effect, Effects, with_folders
from codegenie.query.blast.route import Image, Input, Route
from codegenie.query.snapshot import Snapshot
from codegenie.query.worktree import read_inside


def _ignore_files(image: Image, context: str) -> list[str]:
    """The first that exists is the one in force."""
    return [
        f"{image.path}.dockerignore",
        *(posixpath.normpath(f"{context}/{n}") for n in (".containerignore", ".dockerignore")),
    ]


class BuildContexts:
    """Tells which files a build takes. Ignore files are read as they are now."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._root = snapshot.root
        self._rules: dict[tuple[str, str], list[tuple[bool, str]]] = {}

    def _ignore_rules(self, image: Image, context: str) -> list[tuple[bool, str]]:
        if (image.name, context) not in self._rules:
            contents = (read_inside(self._root, path) for path in _ignore_files(image, context) if self._root)
            text = next((data for data in contents if data is not None), b"").decode("utf-8-sig", "replace")
            lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("#")]
            self._rules[image.name, context] = [
                (not line.startswith("!"), posixpath.normpath(line.removeprefix("!").strip()).lstrip("/"))
                for line in lines
            ]
        return self._rules[image.name, context]

    def is_ignored(self, image: Image, context: str, path: str) -> bool:
        """The last pattern that matches the file, or a folder above it, decides."""
        places = list(with_folders(path.removeprefix(f"{context}/")))[:-1]
        rules = reversed(self._ignore_rules(image, context))
        return next((ignores for ignores, pattern in rules if any(sdk.matches(pattern, p) for p in places)), False)

    def takes(self, image: Image, path: str) -> bool:
        """Whether the file, or what is built from it, goes into the image's build."""
        places = list(with_folders(path))
        return any(
            each.built_by in places
            if each.built_by
            else any(_matching(each, places)) and not self.is_ignored(image, each.context, path)
            for each in image.inputs
        )


def _is_glob(source: Input) -> bool:
    return any(sign in source.pattern for sign in "*?[")


def _matching(source: Input, places: Iterable[str]) -> Iterator[str]:
    regex = sdk.glob_regex(source.pattern) if _is_glob(source) else None
    return (place for place in places if place == source.pattern or (regex and place != "." and regex.fullmatch(place)))


def _causes(
    image: Image, contexts: BuildContexts, files: ByPlace, packages: Mapping[str, Effect]
) -> Iterator[tuple[Effect, str]]:
    for path in (image.path, *_ignore_files(image, image.context)):
        yield from ((cause, f"{path} defines the image") for cause in files.at(path) if not cause.cause)
    for source in image.inputs:
        at = f"{image.path}:{source.line}" if source.line else image.path
        if source.built_by and source.built_by in packages:
            yield packages[source.built_by], f"{at} copies {source.pattern}, which is built in that package"
        for place in _matching(source, files.places) if _is_glob(source) else [source.pattern]:
            kept = (cause for cause in files.at(place) if not contexts.is_ignored(image, source.context, cause.path))
            yield from ((cause, f"{at} copies {cause.path}") for cause in kept)


def follow_images(
    snapshot: Snapshot, route: Route, sources: list[Effect], built: Mapping[str, Effect], effects: Effects
) -> None:
    """`sources` are what an image could copy, and `built` the packages whose output changes, by folder."""
    contexts, files = BuildContexts(snapshot), ByPlace(sources)
    images: dict[str, Effect] = {}
    for image in route.images:
        if found := next(_causes(image, contexts, files, built), None):
            images[image.name] = effects.add("image", image.name, image.path, found[1], found[0])
    pending = list(images)
    for base in pending:
        for image in (each for each in route.images if base in each.bases and each.name not in images):
            images[image.name] = effects.add(
                "image", image.name, image.path, f"{image.path} builds on that image", images[base]
            )
            pending.append(image.name)


def follow_workloads(route: Route, changes: list[Effect], effects: Effects) -> None:
    changed = {change.path: change for change in changes}
    images = {image.name: image for image in effects.of("image")}
    for workload in route.workloads:
        name = workload.name
        causes = [(changed[path], f"{path} defines {name}") for path in workload.definitions if path in changed]
        causes += [
            (images[runs.image], f"{name} runs {runs.evidence}") for runs in workload.runs if runs.image in images
        ]
        for cause, reason in causes[:1]:
            effects.add("workload", name, workload.path, reason, cause)
    workloads = {(each.name, each.path): each for each in effects.of("workload")}
    for caller in route.callers:
        if callee := workloads.get((caller.workload, caller.workload_path)):
            effects.add(
                "service", caller.name, caller.path, f"{caller.name} calls {callee.name} ({caller.said_in})", callee
            )
