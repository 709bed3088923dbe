"""Argo Workflows. A job is a task of a DAG, a step, or a template that neither of those runs."""

import re
from collections.abc import Iterator

from codegenie import sdk
from codegenie.delivery.ci.container_steps import add_container, secret_names
from codegenie.delivery.ci.jobs import JobBuilder, Scope
from codegenie.delivery.kubernetes_objects import named_values
from codegenie.sdk.sequences import distinct
from codegenie_schemas.slices.ci import Job, Pipeline

_KINDS = ("Workflow", "WorkflowTemplate", "ClusterWorkflowTemplate", "CronWorkflow")
_DEPENDENCY = re.compile(r"([\w-]+)(?:\.\w+)?")


def _calls(template: sdk.Node) -> Iterator[tuple[sdk.Node, list[str]]]:
    """The tasks or steps of a template, each with what it waits for."""
    for task in template["dag"]["tasks"].elements():
        yield task, distinct(task["dependencies"].texts() + _DEPENDENCY.findall(task["depends"].text or ""))
    earlier: list[str] = []
    for group in template["steps"].elements():
        yield from ((step, earlier) for step in group.one_or_many())
        earlier = [name for step in group.one_or_many() for name in step["name"].texts()]


def _job(probe: sdk.Probe, path: str, call: sdk.Node, template: sdk.Node, needs: list[str], outer: Scope) -> Job:
    job = JobBuilder(probe, call["name"].text or "template", path, call.line)
    inputs = named_values(template["inputs"]["parameters"], "value", "default") | named_values(
        call["arguments"]["parameters"]
    )
    containers = template["container"].one_or_many() + template["script"].one_or_many()
    containers += template["containerSet"]["containers"].elements()
    for container in containers:
        add_container(job, container, outer.setting(inputs, "inputs.parameters."))
    job.secrets = secret_names(template)
    reference = "/".join(call["templateRef"]["name"].texts() + call["templateRef"]["template"].texts())
    return job.job(
        needs=needs,
        images=distinct(image for container in containers for image in container["image"].texts()),
        services=[image for sidecar in template["sidecars"].elements() for image in sidecar["image"].texts()],
        uses=call["template"].text or reference or None,
        condition=call["when"].text,
    )


def _pipeline(probe: sdk.Probe, path: str, node: sdk.Node) -> Pipeline:
    spec = node["spec"]["workflowSpec"] or node["spec"]
    templates = {template["name"].text or "": template for template in spec["templates"].elements()}
    scope = Scope().setting(named_values(spec["arguments"]["parameters"]), "workflow.parameters.")
    jobs = [
        _job(probe, path, call, templates.get(call["template"].text or "", call["inline"]), needs, scope)
        for template in templates.values()
        for call, needs in _calls(template)
    ]
    called = {job.uses for job in jobs}
    jobs += [
        _job(probe, path, template, template, [], scope)
        for name, template in templates.items()
        if name not in called and "dag" not in template and "steps" not in template
    ]
    schedules = node["spec"]["schedule"].texts() + node["spec"]["schedules"].texts()
    return Pipeline(
        path=path,
        provider="argo",
        name=node["metadata"]["name"].text or node["metadata"]["generateName"].text,
        line=node.line,
        triggers=["schedule"] if schedules else [],
        schedules=schedules,
        jobs=jobs,
    )


def read_all(probe: sdk.Probe, objects: list[tuple[sdk.SourceFile, sdk.Node]]) -> list[Pipeline]:
    pipelines = []
    for file, node in objects:
        if (node["apiVersion"].text or "").startswith("argoproj.io/") and node["kind"].text in _KINDS:
            with probe.reading(file):
                pipelines.append(_pipeline(probe, file.path, node))
    return pipelines
