"""Buildkite pipelines. What starts one is set in Buildkite, not in the file."""

import re
from collections.abc import Iterator

from codegenie import sdk
from codegenie.delivery.ci.jobs import JobBuilder, Scope, combinations
from codegenie.sdk.sequences import distinct
from codegenie_schemas.slices.ci import Job, PathFilter, Pipeline, Purpose

_SECRET_COMMAND = re.compile(r"""buildkite-agent secret get ["']?(\w+)""")


def _first(step: sdk.Node, *keys: str) -> str | None:
    return next(filter(None, (step[key].text for key in keys)), None)


def _plugins(step: sdk.Node) -> list[tuple[str, sdk.Node]]:
    entries = step["plugins"].one_or_many()
    return [plugin for entry in entries for plugin in entry.items() or [(entry.text or "", entry)]]


def _needs(step: sdk.Node) -> list[str]:
    return [text for needed in step["depends_on"].one_or_many() if (text := needed.text or needed["step"].text)]


def _job(probe: sdk.Probe, path: str, pipeline: sdk.Node, group: sdk.Node, step: sdk.Node) -> Job | None:
    if step["command"].is_mapping:
        step = step["command"]
    scripts = step["command"].one_or_many() + step["commands"].one_or_many() + step["script"].one_or_many()
    key, label = _first(step, "key", "id", "identifier"), _first(step, "label", "name", "block", "input")
    if not (scripts or "plugins" in step or "trigger" in step or (key and ("block" in step or "input" in step))):
        return None
    job = JobBuilder(probe, key or label or f"step at line {step.line}", path, step.line)
    matrix = step["matrix"]["setup"] or step["matrix"]
    axes = {f"matrix.{name}": values.texts() for name, values in matrix.items()} or {"matrix": matrix.texts()}
    job.matrix = [row for row in combinations(axes) if row]
    scope, images = (
        Scope().setting(pipeline["env"].text_items()).setting(step["env"].text_items()),
        step["image"].texts(),
    )
    for reference, settings in _plugins(step):
        plugin, purposes = reference.partition("#")[0].rpartition("/")[2], list[Purpose]()
        if plugin == "docker-compose" and "build" in settings:
            for config in settings["config"].texts() or ["docker-compose.yml"]:
                job.builds_from("compose", settings.line, scope, config)
            purposes = ["image_build"]
        images += settings["image"].texts() if plugin == "docker" else []
        job.use(reference, settings.line, scope, also=purposes)
    job.run_nodes(scripts, scope, label)
    for holder in (pipeline, step):
        job.secrets.update(holder["secrets"].texts(), holder["secrets"].text_items().values())
    job.secrets.update(_SECRET_COMMAND.findall("\n".join(job.commands)))
    job.take_secrets_from_variables()
    agents, changed = step["agents"] or pipeline["agents"], step["if_changed"]
    include, exclude = changed.texts() + changed["include"].texts(), changed["exclude"].texts()
    return job.job(
        title=label,
        stage=_first(group, "group", "label"),
        needs=distinct(_needs(group) + _needs(step)),
        runners=agents.texts() + [f"{name}={value}" for name, value in agents.text_items().items()],
        images=images,
        uses=step["trigger"].text,
        condition=step["if"].text
        or (step["branches"].texts() and "branches: " + " ".join(step["branches"].texts()))
        or None,
        path_filters=[PathFilter(include=include, exclude=exclude)] if changed else [],
    )


def read(probe: sdk.Probe, file: sdk.SourceFile) -> Iterator[Pipeline]:
    document = file.yaml()
    entries = document.elements() or document["steps"].elements()
    jobs = [
        _job(probe, file.path, document, entry if "steps" in entry else sdk.Node(None), step)
        for entry in entries
        for step in (entry["steps"].elements() if "steps" in entry else [entry])
    ]
    if any(jobs):
        yield Pipeline(path=file.path, provider="buildkite", jobs=list(filter(None, jobs)))
