"""Drone pipelines: one for each document, with a job for each step."""

from collections.abc import Iterator

from codegenie import sdk
from codegenie.delivery.ci.jobs import JobBuilder, Scope
from codegenie.delivery.kubernetes_objects import descendants
from codegenie_schemas.slices.ci import Job, PathFilter, Pipeline, Purpose

_IMAGE_PLUGINS = ("/docker", "/ecr", "/gcr", "/gar", "/acr", "/kaniko", "docker-buildx", "/buildx")


def _included(condition: sdk.Node) -> list[str]:
    return condition.texts() + condition["include"].texts()


def _path_filters(conditions: sdk.Node) -> list[PathFilter]:
    paths = conditions["paths"]
    return [PathFilter(include=_included(paths), exclude=paths["exclude"].texts())] if paths else []


def _job(probe: sdk.Probe, path: str, pipeline: sdk.Node, step: sdk.Node) -> Job:
    job = JobBuilder(probe, step["name"].text or f"step at line {step.line}", path, step.line)
    scope = Scope().setting(pipeline["environment"].text_items() | step["environment"].text_items())
    image, settings = step["image"].text or "", step["settings"]
    if "commands" in step:
        job.run_nodes(step["commands"].one_or_many(), scope)
    elif image:
        purposes: list[Purpose] = []
        if image.partition(":")[0].endswith(_IMAGE_PLUGINS):
            repo, names = settings["repo"].text, ",".join(settings["tags"].texts() + settings["tag"].texts())
            tags = [f"{repo}:{tag.strip()}" if tag else repo for tag in names.split(",") if repo]
            context, dockerfile = settings["context"].text or ".", settings["dockerfile"].text or "Dockerfile"
            job.builds_image("docker", step.line, scope, context, dockerfile, tags, settings["target"].text)
            purposes = ["image_build"] if settings["dry_run"].boolean else ["image_build", "publish"]
        job.use(image, step.line, scope, also=purposes)
    job.secrets.update(node.text for key, node in descendants(step) if key == "from_secret" and node.text)
    platform = "/".join(pipeline["platform"]["os"].texts() + pipeline["platform"]["arch"].texts())
    return job.job(
        stage=pipeline["name"].text,
        needs=step["depends_on"].texts(),
        runners=[pipeline["type"].text or "docker", *filter(None, [platform])],
        images=[image] if image else [],
        services=[name for service in pipeline["services"].elements() for name in service["image"].texts()],
        condition="; ".join(
            f"{key}: {', '.join(values)}" for key, node in step["when"].items() if (values := _included(node))
        )
        or None,
        path_filters=_path_filters(step["when"]),
    )


def read(probe: sdk.Probe, file: sdk.SourceFile) -> Iterator[Pipeline]:
    for document in file.yaml_documents():
        if document["kind"].text == "pipeline":
            trigger = document["trigger"]
            yield Pipeline(
                path=file.path,
                provider="drone",
                name=document["name"].text,
                line=document.line,
                triggers=_included(trigger["event"]),
                branches=_included(trigger["branch"]),
                schedules=_included(trigger["cron"]),
                path_filters=_path_filters(trigger),
                jobs=[_job(probe, file.path, document, step) for step in document["steps"].elements()],
            )
