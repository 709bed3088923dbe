"""GitLab CI pipelines, and the child pipelines that they start."""

import re

from codegenie import sdk
from codegenie.delivery.ci.gitlab_config import Configuration, Merged
from codegenie.delivery.ci.gitlab_starts import job_starts
from codegenie.delivery.ci.jobs import JobBuilder, Scope, combinations, first_line
from codegenie.delivery.ci.shell import expand
from codegenie.sdk.sequences import distinct
from codegenie_schemas.slices.ci import Job, PathFilter, Pipeline

_GLOBAL_DEFAULTS = {"image", "services", "cache", "before_script", "after_script"}
_KEYWORDS = _GLOBAL_DEFAULTS | {"default", "include", "stages", "types", "variables", "workflow", "spec"}
_SOURCE = re.compile(r"""\$CI_PIPELINE_SOURCE\s*==\s*["'](\w+)["']""")
_BRANCH = re.compile(r"""\$CI_COMMIT_(?:BRANCH|REF_NAME)\s*==\s*["']?([^\s"')]+)""")
_SOURCES_OF_ONLY = {
    "merge_requests": "merge_request_event",
    "schedules": "schedule",
    "web": "web",
    "api": "api",
    "triggers": "trigger",
    "pipelines": "pipeline",
}


def _variables(config: Configuration, variables: Merged) -> dict[str, str]:
    variables = config.dereferenced(variables)
    values = {name: config.dereferenced(variables[name]).node for name in variables.names()}
    return {name: text for name, node in values.items() if (text := node.text or node["value"].text) is not None}


def _rules(config: Configuration, holder: Merged) -> list[sdk.Node]:
    """Those that can make it run."""
    return [rule for _, rule in config.flattened(holder["rules"]) if rule["when"].text != "never"]


def _path_filters(config: Configuration, holder: Merged) -> list[PathFilter]:
    changes = [rule["changes"] for rule in _rules(config, holder)] + [holder["only"]["changes"].node]
    include = distinct(glob for change in changes for glob in change["paths"].texts() or change.texts())
    exclude = holder["except"]["changes"].node.texts()
    return [PathFilter(include=include, exclude=exclude)] if include or exclude else []


def _sources(condition: str) -> list[str]:
    implied = {"$CI_MERGE_REQUEST_I": "merge_request_event", "$CI_COMMIT_BRANCH": "push", "$CI_COMMIT_TAG": "push"}
    return _SOURCE.findall(condition) or [source for variable, source in implied.items() if variable in condition]


def _job(probe: sdk.Probe, config: Configuration, name: str, parents: list[str]) -> Job:
    node, path = config.extended(name), config.top[name].layers[-1].path

    def inherits(what: str, key: str) -> bool:
        choice = node["inherit"][what].node
        return key in choice.texts() if choice.is_list else choice.boolean is not False

    def setting(key: str) -> Merged:
        fallbacks = [config.top["default"][key], *([config.top[key]] if key in _GLOBAL_DEFAULTS else [])]
        candidates = [node[key], *(fallbacks if inherits("default", key) else [])]
        return next((candidate for candidate in candidates if candidate.layers), node[key])

    def named(key: str, field: str) -> list[str]:
        return [text for _, entry in config.flattened(setting(key)) if (text := entry.text or entry[field].text)]

    shared = {
        key: value for key, value in _variables(config, config.top["variables"]).items() if inherits("variables", key)
    }
    scope = Scope(shared | _variables(config, node["variables"]))
    job = JobBuilder(probe, name, path, config.top[name].node.line)
    for entry in node["parallel"]["matrix"].node.elements()[:200]:
        job.matrix += combinations({axis: values.texts() for axis, values in entry.items()})[: 200 - len(job.matrix)]
    shells = [] if node["trigger"].layers else [("before_script", "script"), ("after_script",)]
    for keys in shells:
        scripts = [script for key in keys for script in config.flattened(setting(key))]
        job.run([(script.text or "", first_line(script) if file == path else None) for file, script in scripts], scope)
    job.secrets.update(node["secrets"].names() + setting("id_tokens").names())
    job.take_secrets_from_variables()
    trigger = node["trigger"].node
    children = [included.text or included["local"].text for included in trigger["include"].one_or_many()]
    conditions = [text for rule in _rules(config, node) if (text := rule["if"].text)]
    return job.job(
        stage=node["stage"].node.text or "test",
        needs=named("needs", "job"),
        runners=named("tags", "name"),
        images=[expand(image, scope.variables) for image in named("image", "name")],
        services=[expand(image, scope.variables) for image in named("services", "name")],
        uses=trigger.text or trigger["project"].text or next(filter(None, children), None),
        condition=" || ".join(f"({condition})" if len(conditions) > 1 else condition for condition in conditions)
        or None,
        environment=node["environment"].node.text or node["environment"]["name"].node.text,
        starts=job_starts(config, node, _variables(config, config.top["variables"]), scope.variables, parents),
        path_filters=_path_filters(config, node),
    )


def _pipeline(probe: sdk.Probe, file: sdk.SourceFile, parents: list[str]) -> Pipeline:
    config, jobs = Configuration(probe, file), []
    for name in config.top.names():
        if name not in _KEYWORDS and not name.startswith(".") and config.top[name].node.is_mapping:
            with probe.reading(probe.by_path[config.top[name].layers[-1].path]):
                jobs.append(_job(probe, config, name, parents))
    workflow = config.top["workflow"]
    conditions = [rule["if"].text or "" for rule in _rules(config, workflow)]
    triggers = [source for condition in conditions for source in _sources(condition)]
    if not conditions or not all(conditions):  # The workflow lets anything through, so the jobs decide.
        triggers += ["push", *(source for job in jobs for source in _sources(job.condition or ""))]
        only = [config.extended(job.name)["only"].node for job in jobs]
        refs = [ref for entry in only for ref in entry["refs"].texts() or entry.texts()]
        triggers += [_SOURCES_OF_ONLY[ref] for ref in refs if ref in _SOURCES_OF_ONLY]
    return Pipeline(
        path=file.path,
        provider="gitlab",
        name=workflow["name"].node.text,
        triggers=distinct(triggers),
        branches=distinct(branch for condition in conditions for branch in _BRANCH.findall(condition)),
        path_filters=_path_filters(config, workflow),
        includes=config.includes,
        jobs=jobs,
    )


def read_all(probe: sdk.Probe) -> list[Pipeline]:
    """A file of the usual name is a pipeline, unless one nearer to the root includes it."""
    pending = sorted(probe.matching("**/.gitlab-ci.{yml,yaml}"), key=lambda file: -file.path.count("/"))
    pipelines, seen = [], set()
    parents: dict[str, list[str]] = {}
    while pending:
        file = pending.pop()
        if file.path not in seen:
            seen.add(file.path)
            with probe.reading(file):
                pipeline = _pipeline(probe, file, parents.get(file.path, []))
                seen.update(include.path or "" for include in pipeline.includes)
                for job in pipeline.jobs:
                    if (child := (job.uses or "").removeprefix("./").lstrip("/")) in probe.by_path:
                        parents.setdefault(child, []).append(f"{pipeline.path}#{job.name}")
                        pending.append(probe.by_path[child])
                pipelines += [pipeline] if pipeline.jobs or pipeline.includes else []
    return pipelines
