"""Tekton pipelines, with the tasks that they refer to anywhere in the repository."""

import re

from codegenie import sdk
from codegenie.delivery.ci.container_steps import add_container, secret_names
from codegenie.delivery.ci.jobs import JobBuilder, Scope
from codegenie.delivery.kubernetes_objects import descendants, named_values
from codegenie.sdk.sequences import distinct
from codegenie_schemas.slices.ci import Job, PathFilter, Pipeline, Purpose

_Object = tuple[sdk.SourceFile, sdk.Node]
_RESULT = re.compile(r"\$\(tasks\.([\w-]+)\.results\.")


def _reference(task: sdk.Node) -> str | None:
    return task["taskRef"]["name"].text or named_values(task["taskRef"]["params"]).get("name")


def _job(probe: sdk.Probe, path: str, task: sdk.Node, definition: tuple[str, sdk.Node], outer: Scope) -> Job:
    """`definition` is the task's spec, and the file that it is in."""
    spec_path, spec = definition
    job = JobBuilder(probe, task["name"].text or task["metadata"]["name"].text or "task", path, task.line)
    given = named_values(task["params"])
    scope = outer.setting(named_values(spec["params"], "default") | given, "params.")
    for step in spec["steps"].elements():
        add_container(job, step, scope if spec_path == path else scope.called(task.line))
    reference = _reference(task)
    if reference and not spec:
        purposes: list[Purpose] = []
        if reference.startswith(("kaniko", "buildah")):
            context = given.get("CONTEXT", ".")
            tags = [given["IMAGE"]] if "IMAGE" in given else []
            job.builds_image(reference, task.line, scope, context, given.get("DOCKERFILE"), tags)
            purposes = ["image_build"]
        job.use(reference, task.line, scope, also=purposes)
    job.secrets = secret_names(spec) | secret_names(task)
    results = [name for _, node in descendants(task) for name in _RESULT.findall(node.text or "")]
    finished = job.job(
        needs=distinct(task["runAfter"].texts() + results),
        images=distinct(image for step in spec["steps"].elements() for image in step["image"].texts()),
        services=[image for sidecar in spec["sidecars"].elements() for image in sidecar["image"].texts()],
        uses=reference,
    )
    return finished.model_copy(update={"commands": [command for step in finished.steps for command in step.commands]})


def _pipeline(file: sdk.SourceFile, node: sdk.Node, jobs: list[Job]) -> Pipeline:
    def annotated(name: str) -> list[str]:
        text = node["metadata"]["annotations"][f"pipelinesascode.tekton.dev/{name}"].text or ""
        return [item.strip() for item in text.strip("[] ").split(",") if item.strip()]

    include, exclude = annotated("on-path-change"), annotated("on-path-change-ignore")
    return Pipeline(
        path=file.path,
        provider="tekton",
        name=node["metadata"]["name"].text or node["metadata"]["generateName"].text,
        line=node.line,
        triggers=annotated("on-event"),
        branches=annotated("on-target-branch"),
        path_filters=[PathFilter(include=include, exclude=exclude)] if include or exclude else [],
        jobs=jobs,
    )


def read_all(probe: sdk.Probe, objects: list[_Object]) -> list[Pipeline]:
    """A task that no pipeline uses is reported as a pipeline of one job."""
    own = [(file, node) for file, node in objects if (node["apiVersion"].text or "").startswith("tekton.dev/")]
    tasks = [(file, node) for file, node in own if node["kind"].text in ("Task", "ClusterTask")]
    pipelines: list[Pipeline] = []
    used: set[str | None] = set()
    for file, node in own:
        spec = node["spec"] if node["kind"].text == "Pipeline" else node["spec"]["pipelineSpec"]
        scope = Scope().setting(
            named_values(spec["params"], "default") | named_values(node["spec"]["params"]), "params."
        )
        nearest_last = sorted(tasks, key=lambda task: (task[0].folder == file.folder, task[0] is file))
        known = {task["metadata"]["name"].text: (where.path, task["spec"]) for where, task in nearest_last}
        with probe.reading(file):
            jobs = [
                _job(probe, file.path, task, known.get(_reference(task) or "", (file.path, task["taskSpec"])), scope)
                for task in spec["tasks"].elements() + spec["finally"].elements()
            ]
            used.update(job.uses for job in jobs)
            pipelines += [_pipeline(file, node, jobs)] if jobs else []
    for file, node in tasks:
        if node["metadata"]["name"].text not in used:
            with probe.reading(file):
                pipelines.append(
                    _pipeline(file, node, [_job(probe, file.path, node, (file.path, node["spec"]), Scope())])
                )
    return pipelines
