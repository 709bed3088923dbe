"""Which Dockerfile makes which image, as Skaffold, Bake and the CI jobs say."""

from collections.abc import Iterator
from typing import Any

from codegenie import sdk
from codegenie.delivery.ci.image_commands import path_arguments
from codegenie.delivery.workloads.findings import Findings
from codegenie.delivery.workloads.terraform_module import Module
from codegenie.sdk.paths import join
from codegenie.syntax.hcl import Evaluator, read_hcl
from codegenie_schemas.slices.ci import CiFacts
from codegenie_schemas.slices.deployment import ImageBuild, Workload, image_name

_WITHOUT_DOCKERFILE = ("jib", "buildpacks", "ko", "bazel")
_DEEPEST_INHERITANCE = 10


def _joined(folder: str | None, written: str) -> str | None:
    return None if folder is None or any(mark in written for mark in ("${", "{{", ":")) else join(folder, written)


def _skaffold(file: sdk.SourceFile) -> Iterator[ImageBuild]:
    seen = set()
    for document in file.yaml_documents():
        builds = [holder["build"] for holder in (document, *document["profiles"].elements())]
        for artifact in (artifact for build in builds for artifact in build["artifacts"].elements()):
            image, context = artifact["image"].text, _joined(file.folder, artifact["context"].text or ".")
            settings = artifact["docker"] or artifact["kaniko"]
            written = settings["dockerfile"].text or artifact["custom"]["dependencies"]["dockerfile"]["path"].text
            has_none = any(builder in artifact for builder in _WITHOUT_DOCKERFILE) or (
                "custom" in artifact and not written
            )
            dockerfile = None if has_none else _joined(context, written or "Dockerfile")
            if image and (image, context, dockerfile) not in seen:
                seen.add((image, context, dockerfile))
                yield ImageBuild(
                    path=file.path,
                    line=artifact.line,
                    source="skaffold",
                    name=image,
                    images=[image],
                    dockerfile=dockerfile,
                    context=context,
                    target=settings["target"].text,
                    arguments=path_arguments(settings["buildArgs"].text_items()),
                )


def _bake_targets(probe: sdk.Probe, file: sdk.SourceFile) -> Iterator[tuple[str, int | None, dict[str, Any]]]:
    if file.name.endswith(".json"):
        yield from ((name, node.line, node.value) for name, node in file.json()["target"].items() if node.is_mapping)
        return
    module = Module(probe, file.folder, [read_hcl(file)])
    evaluator = Evaluator(module.variables)  # Bake's variables are used by their bare names.
    for block in module.of_kind("target"):
        rows: list[dict[str, Any]] = [{}]
        for axis, values in sdk.Node(evaluator.attribute(block, "matrix")).items():
            rows = [{**row, axis: value.value} for row in rows for value in values.elements()][:256]
        for row in rows:
            body = evaluator.body(block, row)
            yield sdk.Node(body)["name"].text or block.name, block.line, body


def _bake(probe: sdk.Probe, file: sdk.SourceFile) -> Iterator[ImageBuild]:
    targets = list(_bake_targets(probe, file))
    bodies = {name: body for name, _, body in targets}
    parents = {parent for body in bodies.values() for parent in sdk.Node(body)["inherits"].texts()}
    for _ in range(_DEEPEST_INHERITANCE):
        for name, _, own in targets:
            layers = [bodies.get(parent, {}) for parent in sdk.Node(own)["inherits"].texts()]
            bodies[name] = {key: value for layer in (*layers, own) for key, value in layer.items()}
    for name, line, _ in targets:
        target = sdk.Node(bodies[name])
        context = _joined(file.folder, target["context"].text or ".")
        if target["tags"] or name not in parents:
            yield ImageBuild(
                path=file.path,
                line=line,
                source="bake",
                name=name,
                images=list(filter(None, target["tags"].texts())),
                dockerfile=None
                if "dockerfile-inline" in target
                else _joined(context, target["dockerfile"].text or "Dockerfile"),
                context=context,
                target=target["target"].text,
                contexts={
                    name: path
                    for name, text in target["contexts"].text_items().items()
                    if (path := _joined(file.folder, text))
                },
                arguments=path_arguments(target["args"].text_items()),
            )


def built_in_ci(probe: sdk.Probe, workloads: list[Workload]) -> Iterator[ImageBuild]:
    """The jobs that build, from a known Dockerfile, an image that one of the workloads runs."""
    run = {
        image_name(container.image) for workload in workloads for container in workload.containers if container.image
    }
    ci = probe.facts_of("ci", CiFacts) if run else None
    for job in (job for pipeline in (ci.pipelines if ci else []) for job in pipeline.jobs):
        for build in job.image_builds:
            if build.dockerfile and run.intersection(map(image_name, build.tags)):
                yield ImageBuild(
                    path=job.defined_in,
                    line=build.line,
                    source="ci",
                    name=job.name,
                    images=build.tags,
                    dockerfile=build.dockerfile,
                    context=build.context,
                    target=build.target,
                )


def read_all(probe: sdk.Probe, findings: Findings) -> None:
    for file in findings.unclaimed_yaml(r"""^apiVersion: *["']?skaffold/"""):
        findings.claimed.add(file.path)
        with probe.reading(file):
            findings.add(_skaffold(file))
    for file in probe.matching("**/*docker-bake*.{hcl,json}"):
        findings.claimed.add(file.path)
        with probe.reading(file):
            findings.add(_bake(probe, file))
