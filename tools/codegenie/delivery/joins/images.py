"""What goes into each image."""

import re
from collections.abc import Iterator

from codegenie.delivery.docker.build_context import BuildContext, context_sources, ignore_files, ignore_rules
from codegenie.delivery.joins.known import VARIABLE, Known
from codegenie.delivery.joins.names import Build, ImageNames, plain_name
from codegenie.sdk.paths import join, nearest
from codegenie_schemas.route import ImageInput, RouteImage
from codegenie_schemas.slices.dockerfile import Dockerfile

# In a usual output folder, an archive, or with no extension, as a compiled program has none.
_BUILD_OUTPUT = re.compile(
    r"(?:^|/)(?:dist|build|target|out|bin|lib|publish|\.next|\.output)(?:/|$)|\.(?:[jwe]ar|whl|tgz|dll)$|(?:^|/)[a-z][\w-]*/?$"
)


def _inputs(known: Known, dockerfile: Dockerfile, context: str) -> Iterator[ImageInput]:
    for written, line in context_sources(dockerfile):
        source = VARIABLE.sub("*", written).lstrip("/")
        if pattern := join(context, source):
            yield ImageInput(pattern, line)
            is_output = _BUILD_OUTPUT.search(source) and not known.existing(pattern)
            if is_output and (package := nearest(pattern, known.packages)):
                yield ImageInput(pattern, line, built_by=package)


def _bases(file: Dockerfile, names: ImageNames) -> list[str]:
    pulled = {stage.base_image for stage in file.stages}
    pulled |= {copy.from_ for stage in file.stages for copy in stage.copy_ if copy.from_}
    pulled -= {stage.name for stage in file.stages}
    return sorted({use.image for image in pulled for use in names.declared(image, file.path)} - {file.path})


def join_images(known: Known, builds: list[Build], names: ImageNames) -> Iterator[RouteImage]:
    for file in known.dockerfiles:
        contexts = sorted({build.context for build in builds if build.dockerfile == file.path and build.context})
        for context in contexts or [BuildContext(file, known.tree).folder]:
            candidates = ignore_files(file.path, context)
            in_force = next((known.texts[path] for path in candidates if path in known.texts), "")
            inputs = list(_inputs(known, file, context))
            yield RouteImage(
                file.path, file.path, context, inputs, _bases(file, names), candidates, ignore_rules(in_force)
            )
    for build in builds:  # Jib, ko and buildpacks use no Dockerfile.
        if not build.dockerfile and build.context:
            for name in map(plain_name, build.names):
                yield RouteImage(name, build.said_in, build.context, [ImageInput(build.context)])
    for target in known.targets.values():
        if target.is_image:
            yield RouteImage(target.id, target.path, target.module, [])
