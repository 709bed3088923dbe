"""What goes into each image."""

import re
from collections.abc import Iterator

from codegenie.delivery.docker.build_context import BuildContext, ignore_files, ignore_rules, stage_sources
from codegenie.delivery.docker.final_stage import installed_in_final_stage, ships_documents
from codegenie.delivery.joins.builds import Build, with_arguments
from codegenie.delivery.joins.known import VARIABLE, Known
from codegenie.delivery.joins.names import ImageNames, plain_name
from codegenie.sdk.paths import ROOT, join, nearest
from codegenie_schemas.route import ImageInput, RouteImage
from codegenie_schemas.slices.dockerfile import Dockerfile

# In a usual output folder, an archive, or with no extension, as a compiled program has none.
_BUILD_OUTPUT = re.compile(
    r"(?:^|/)(?:dist|build|target|out|bin|lib|publish|\.next|\.output)(?:/|$)|\.(?:[jwe]ar|whl|tgz|dll)$|(?:^|/)[a-z][\w-]*/?$"
)


def _inputs(known: Known, dockerfile: Dockerfile, build: Build) -> Iterator[ImageInput]:
    final = {stage.index for stage in dockerfile.final_lineage()}
    for stage in dockerfile.stages:
        for written, line, origin, excludes in stage_sources(stage):
            folder = build.contexts.get(origin) if origin else build.context
            source = VARIABLE.sub("*", with_arguments(written, dockerfile, build.arguments)).lstrip("/")
            if folder and (pattern := join(folder, source)):
                yield ImageInput(pattern, line, None, list(excludes), bool(origin), stage.index in final)
                is_output = (_BUILD_OUTPUT.search(source) or folder not in known.folders) and not known.existing(
                    pattern
                )
                if is_output and (package := nearest(pattern, known.packages)):
                    yield ImageInput(pattern, line, built_by=package, in_final_stage=stage.index in final)


def _has_triggers(known: Known, file: Dockerfile, bases: list[str]) -> bool:
    """Whether a base image's ONBUILD may copy any file of the context. A third party's says so in its name."""
    own = (stage for base in known.dockerfiles if base.path in bases for stage in base.final_lineage())
    is_named_so = any("onbuild" in stage.base_image.lower() for stage in file.stages)
    return is_named_so or any({"COPY", "ADD", "RUN"}.intersection(stage.onbuild) for stage in own)


def _ways_to_build(known: Known, file: Dockerfile, builds: list[Build]) -> list[Build]:
    ways: dict[tuple[str, str], Build] = {}
    for build in (build for build in builds if build.dockerfile == file.path and build.context):
        earlier = ways.get((build.context or "", build.variant), build)
        ways[build.context or "", build.variant] = build._replace(contexts={**earlier.contexts, **build.contexts})
    return [ways[key] for key in sorted(ways)] or [
        Build(file.path, BuildContext(file, known.tree).folder, [], file.path)
    ]


def _bases(file: Dockerfile, names: ImageNames) -> list[str]:
    pulled = {stage.base_image for stage in file.stages}
    pulled |= {copy.from_ for stage in file.stages for copy in stage.copy_ if copy.from_}
    pulled -= {stage.name for stage in file.stages}
    return sorted({use.image for image in pulled for use in names.declared(image, file.path)} - {file.path})


def join_images(known: Known, builds: list[Build], names: ImageNames, guessed: set[str]) -> Iterator[RouteImage]:
    """`guessed` are the images that some workload is matched with by its name alone."""
    for file in known.dockerfiles:
        bases = _bases(file, names)
        has_triggers = _has_triggers(known, file, bases)
        for build in _ways_to_build(known, file, builds):
            triggered = [ImageInput(build.context or ROOT, file.stages[0].line)] if has_triggers else []
            candidates = ignore_files(file.path, build.context or ROOT)
            in_force = next((known.text_of(path) for path in candidates if path in known.readable), None)
            yield RouteImage(
                name=file.path,
                path=file.path,
                context=build.context or ROOT,
                inputs=[*_inputs(known, file, build), *triggered],
                bases=bases,
                ignore_files=candidates,
                ignore_rules=ignore_rules(in_force or ""),
                variant=build.variant,
                installed=installed_in_final_stage(file),
                ships_documents=ships_documents(file),
                is_named=file.path in names.named or file.path in guessed,
            )
    for build in builds:  # Jib, ko and buildpacks use no Dockerfile.
        if not build.dockerfile and (folder := build.context):
            inputs = [ImageInput(folder), *([ImageInput(folder, built_by=folder)] if folder in known.packages else [])]
            for name in map(plain_name, build.names):
                yield RouteImage(name, build.said_in, folder, inputs, is_named=True)
    for target in known.targets.values():
        if target.is_image:
            yield RouteImage(target.id, target.path, target.module, [], is_named=target.id in names.named)
