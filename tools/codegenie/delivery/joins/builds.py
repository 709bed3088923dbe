"""Everything that says how an image is built, in one shape."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from codegenie.delivery.ci.image_commands import images_built_by
from codegenie.delivery.docker.build_context import context_sources
from codegenie.delivery.joins.known import Known
from codegenie.delivery.joins.local import Task
from codegenie.sdk.paths import ancestors, folder_of, name_of
from codegenie_schemas.slices.ci import BuiltImage
from codegenie_schemas.slices.deployment import ImageBuild
from codegenie_schemas.slices.dockerfile import Dockerfile

_GRADLE_NAME = re.compile(
    r"""(?:\bto\s*\{[^{}]*?\bimage|\bto\.image|\bimageName|\bdocker\s*\{[^{}]*?\bname|\bimages)"""
    r"""(?:\.set|\.add)?\s*[=(]?\s*\[?(["'])(.+?)\1"""
)
_GRADLE_COMMAND = re.compile(r"""\bcommandLine\b[ =(\[]*((?:(["'])[^\n]*?\2\s*,?\s*)+)""")
_GRADLE_FOR_ALL = re.compile(r"\b(?:subprojects|allprojects|configure)\b")


class Build(NamedTuple):
    """What some file says of how an image is built."""

    dockerfile: str | None  # Or the id of a Bazel target.
    context: str | None
    names: list[str]
    said_in: str
    contexts: Mapping[str, str] = {}
    arguments: Mapping[str, str] = {}  # Only those that choose what is copied.

    @property
    def variant(self) -> str:
        return " ".join(map("=".join, sorted(self.arguments.items())))


def with_arguments(source: str, dockerfile: Dockerfile, arguments: Mapping[str, str]) -> str:
    """An argument with a default is already applied, so there the default itself is replaced."""
    declared = [dockerfile.args, *(stage.args for stage in dockerfile.stages)]
    defaults = {name: value for args in declared for name, value in args.items() if value}
    for name, value in arguments.items():
        default = rf"|(?<![^/]){re.escape(defaults[name])}(?![^/.])" if defaults.get(name, ".").strip("./") else ""
        source = re.sub(rf"\$\{{{re.escape(name)}\}}|\${re.escape(name)}\b{default}", value, source)
    return source


def build_of(known: Known, found: BuiltImage | ImageBuild, said_in: str) -> Build:
    file = next((file for file in known.dockerfiles if file.path == found.dockerfile), None)
    choosing = {
        name: value
        for name, value in found.arguments.items()
        if file and any(with_arguments(source, file, {name: "\0"}) != source for source in context_sources(file))
    }
    names = found.tags if isinstance(found, BuiltImage) else found.images
    # These always use a Dockerfile. Where it is not known which, the context says nothing of what goes in.
    is_lost = isinstance(found, BuiltImage) and not found.dockerfile and found.tool not in ("jib", "ko", "buildpacks")
    return Build(
        found.dockerfile,
        None if is_lost else known.known_folder(found.context),
        names,
        said_in,
        found.contexts,
        choosing,
    )


def _gradle_builds(known: Known, script: str) -> Iterator[Build]:
    text, top = known.text_of(script) or "", folder_of(script)
    names = [name for _, name in _GRADLE_NAME.findall(text)]
    commands = [re.findall(r"""["']([^"']*)["']""", written) for written, _ in _GRADLE_COMMAND.findall(text)]
    members = [
        path for path, package in known.packages.items() if package.manager == "gradle" and top in ancestors(path)
    ]
    for folder in (members if _GRADLE_FOR_ALL.search(text) else [top]) if names or commands else ():
        values = {
            r"(?:project\.)?name": name_of(folder)
            if folder != top or folder not in known.packages
            else re.split("[:/]", known.packages[folder].name)[-1],
            r"(?:project\.)?projectDir": f"$GITHUB_WORKSPACE/{folder}",
            r"rootDir|rootProject\.projectDir": f"$GITHUB_WORKSPACE/{top}",
        }
        filled = [names, *commands]
        for pattern, value in values.items():
            regex = re.compile(rf"\$\{{(?:{pattern})\}}|\$(?:{pattern})\b")
            filled = [[value.join(regex.split(word)) for word in words] for words in filled]
        own = f"{folder}/Dockerfile".removeprefix("./")
        if names:
            uses_none = re.search(r"\bjib\b|[bB]ootBuildImage", text) or own not in known.files
            yield Build(None if uses_none else own, folder, filled[0], script)
        yield from (
            build_of(known, built, script) for words in filled[1:] for built in images_built_by(words, folder, ())
        )


def _bazel_builds(known: Known) -> Iterator[Build]:
    for pusher in (target for target in known.targets.values() if target.image_names):
        # An index of images, or a rule that changes an image's platform, may stand between the two.
        needed = [known.targets[name] for name in pusher.needs]
        images = [target for target in needed if target.is_image] or [
            known.targets[name] for between in needed for name in between.needs if known.targets[name].is_image
        ]
        yield from (Build(image.id, None, pusher.image_names, pusher.path) for image in images)


def declared_builds(known: Known, tasks: Iterable[Task]) -> Iterator[Build]:
    yield from (build_of(known, build, build.path) for build in known.deployment.image_builds)
    for workload in (workload for workload in known.deployment.workloads if workload.source != "compose"):
        for container in (container for container in workload.containers if container.dockerfile):
            yield Build(container.dockerfile, known.known_folder(container.context), [], workload.path)
    for job in (job for pipeline in known.pipelines for job in pipeline.jobs):
        yield from (build_of(known, built, job.defined_in) for built in job.image_builds)
    for run in (run for task in tasks for run in task.runs):
        found = (
            built for built in images_built_by(run.words, run.folder, known.files) if built.dockerfile in known.files
        )
        yield from (build_of(known, built, run.path) for built in found)
    for manifest in known.manifests:
        for image in manifest.images:
            yield Build(image.dockerfile, known.known_folder(image.context), image.names, manifest.path)
    for script in sorted(path for path in known.readable if path.endswith((".gradle", ".gradle.kts"))):
        yield from _gradle_builds(known, script)
    yield from _bazel_builds(known)
