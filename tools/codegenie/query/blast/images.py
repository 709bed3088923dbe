"""From affected files to images, to the workloads that run them, and to the services that call those."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from codegenie.query.answer import a_few
from codegenie.query.blast.build_context import BuildContext, is_glob, matching
from codegenie.query.blast.effects import ByPlace, Effect, Effects
from codegenie.query.blast.route import Image, Route, Workload
from codegenie_schemas.confidence import AdapterConfidence, Degraded, Trusted

# By name and context. Each is also under the context None, for whoever does not know it.
Rebuilt = dict[tuple[str, str | None], Effect]


def _image_causes(
    image: Image, context: BuildContext, files: ByPlace, built: Mapping[str, Effect]
) -> Iterator[tuple[Effect, str]]:
    for path in (image.path, *context.ignore_files):
        yield from ((cause, f"{path} defines the image") for cause in files.at(path) if not cause.cause)
    for source in image.inputs:
        at = f"{image.path}:{source.line}" if source.line else image.path
        if source.built_by and source.built_by in built:
            yield built[source.built_by], f"{at} copies {source.pattern}, which is built in that package"
        for place in matching(source, files.places) if is_glob(source) else [source.pattern]:
            yield from (
                (cause, f"{at} copies {cause.path}") for cause in files.at(place) if not context.ignores(cause.path)
            )


def follow_images(
    root: Path | None, route: Route, files: ByPlace, built: Mapping[str, Effect], effects: Effects
) -> Rebuilt:
    """`files` are what an image could copy, and `built` the packages whose output changes, by folder."""
    rebuilt: Rebuilt = {}
    pending = [
        (image, *found)
        for image in route.images
        if (found := next(_image_causes(image, BuildContext(root, image), files, built), None))
    ]
    for image, cause, reason in pending:
        if (image.name, image.context) not in rebuilt:
            rebuilt[image.name, image.context] = effect = Effect("image", image.name, image.path, reason, cause)
            rebuilt[image.name, None] = effects.add(*effect)
            pending += [
                (each, effect, f"{each.path} builds on that image") for each in route.images if image.name in each.bases
            ]
    return rebuilt


def _workload_causes(workload: Workload, changes: ByPlace, rebuilt: Rebuilt) -> Iterator[tuple[Effect, str]]:
    for path in workload.definitions:
        yield from ((change, f"{path} defines {workload.name}") for change in changes.at(path))
    for runs in workload.runs:
        if image := rebuilt.get((runs.image, runs.context)):
            yield image, f"{workload.name} runs {runs.evidence}"
    for path in workload.mounts:
        yield from ((change, f"{workload.name} is given {path} as it starts") for change in changes.at(path))


def follow_workloads(route: Route, changes: ByPlace, rebuilt: Rebuilt, effects: Effects) -> AdapterConfidence:
    workloads, unknown = {}, set()
    for each in route.workloads:
        if found := next(_workload_causes(each, changes, rebuilt), None):
            workloads[each.name, each.path] = effects.add("workload", each.name, each.path, found[1], found[0])
        elif each.has_unknown_image and rebuilt:
            unknown.add(f"{each.name} in {each.path}")
    for caller in route.callers:
        if callee := workloads.get((caller.workload, caller.workload_path)):
            effects.add(
                "service", caller.name, caller.path, f"{caller.name} calls {callee.name} ({caller.said_in})", callee
            )
    return (
        Degraded(f"which image is run is decided at deployment for {a_few(sorted(unknown))}") if unknown else Trusted()
    )
