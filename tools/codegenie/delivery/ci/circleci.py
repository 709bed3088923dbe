"""CircleCI configurations, with their reusable commands and executors."""

from collections import defaultdict
from collections.abc import Iterator

from codegenie import sdk
from codegenie.delivery.ci.jobs import JobBuilder, Scope, combinations, first_line
from codegenie.delivery.ci.shell import expand
from codegenie.sdk.sequences import distinct
from codegenie_schemas.slices.ci import Include, Job, Pipeline, Purpose

_IMAGE_COMMANDS = {"docker/build", "docker/publish", "aws-ecr/build_and_push_image", "aws-ecr/build-and-push-image"}


def _call(entry: sdk.Node) -> tuple[str, sdk.Node]:
    """A step or a workflow's job is a name, or a mapping of its name to its arguments."""
    return next(iter(entry.items()), (entry.text or "", entry[""]))


def _defaults(definition: sdk.Node) -> dict[str, str]:
    return {
        name: text
        for name, parameter in definition["parameters"].items()
        if (text := parameter["default"].text) is not None
    }


def _use(job: JobBuilder, name: str, given: sdk.Node, scope: Scope) -> None:
    purposes: list[Purpose] = []
    if name in _IMAGE_COMMANDS:
        folder, image = given["path"].text or ".", given["image"].text or given["repo"].text
        tags = [f"{image}:{tag}" for tag in (given["tag"].text or "$CIRCLE_SHA1").split(",") if image]
        dockerfile = f"{folder}/{given['dockerfile'].text or 'Dockerfile'}"
        job.builds_image("docker", given.line, scope, given["docker-context"].text or folder, dockerfile, tags)
        purposes = ["image_build"]
    job.use(name, given.line, scope, also=purposes)


def _steps(job: JobBuilder, config: sdk.Node, steps: sdk.Node, scope: Scope, calling: tuple[str, ...] = ()) -> None:
    for name, given in map(_call, steps.elements()):
        if name in ("run", "deploy"):
            script = given if given.text else given["command"]
            parameters = {key: value for key, value in scope.variables.items() if "parameters." in key}
            inner = scope.setting(given["environment"].text_items()).inside(given["working_directory"].text)
            job.run([(expand(script.text or "", parameters), first_line(script))], inner, given["name"].text)
        elif name in ("when", "unless"):
            _steps(job, config, given["steps"], scope, calling)
        elif name in config["commands"] and name not in calling:
            command = config["commands"][name]
            inner = scope.setting(_defaults(command) | given.text_items(), "parameters.")
            job.use(name, given.line, scope)
            _steps(job, config, command["steps"], inner, (*calling, name))
        elif name:
            _use(job, name, given, scope)


def _key_of(required: str, keys: dict[str, str]) -> str:
    """A workflow can give a job another name, and a matrix adds its values to the name."""
    stems = [name for name in keys if required == name or required.startswith(f"{name}-")]
    return keys[max(stems, key=len)] if stems else required


def _job(probe: sdk.Probe, path: str, config: sdk.Node, name: str, calls: list[sdk.Node], keys: dict[str, str]) -> Job:
    node = config["jobs"][name]
    job = JobBuilder(probe, name, path, node.line if node else calls[0].line)
    executor_name = node["executor"].text or node["executor"]["name"].text
    executor = config["executors"][executor_name or ""]
    declared = node["parameters"].keys()
    for call in calls:
        given = {key: [text] for key, text in call.text_items().items() if key in declared}
        given |= {key: values.texts() for key, values in call["matrix"]["parameters"].items()}
        job.matrix += [{f"parameters.{key}": value for key, value in row.items()} for row in combinations(given) if row]
        job.secrets.update(f"context:{context}" for context in call["context"].texts())
    varied = {key for row in job.matrix for key in row}
    defaults = {key: value for key, value in _defaults(node).items() if f"parameters.{key}" not in varied}
    scope = (
        Scope()
        .setting(defaults, "parameters.")
        .setting(executor["environment"].text_items() | node["environment"].text_items())
    )
    _steps(job, config, node["steps"], scope)
    for call in [] if node else calls:
        _use(job, name, call, scope)
    job.take_secrets_from_variables()
    host = node if any(key in node for key in ("docker", "machine", "macos")) else executor
    images = [expand(image, scope.variables) for entry in host["docker"].elements() for image in entry["image"].texts()]
    runners = [
        executor_name,
        *(key for key in ("docker", "machine", "macos") if key in host),
        host["resource_class"].text,
    ]
    needs = [_call(required)[0] for call in calls for required in call["requires"].elements()]
    return job.job(
        needs=distinct(_key_of(need, keys) for need in needs),
        runners=list(filter(None, runners)),
        images=images[:1] + host["machine"]["image"].texts(),
        services=images[1:],
        uses=name if not node and "/" in name else None,
        condition="approval" if any(call["type"].text == "approval" for call in calls) else None,
    )


def read(probe: sdk.Probe, file: sdk.SourceFile) -> Iterator[Pipeline]:
    config = file.yaml()
    if "jobs" not in config and "workflows" not in config:
        return
    workflows = [workflow for _, workflow in config["workflows"].items() if workflow.is_mapping]
    calls: dict[str, list[sdk.Node]] = defaultdict(list, {name: [] for name, _ in config["jobs"].items()})
    for name, given in (_call(entry) for workflow in workflows for entry in workflow["jobs"].elements()):
        calls[name].append(given)
    keys = {call["name"].text or name: name for name, invoked in calls.items() for call in invoked}
    schedules = [trigger["schedule"] for workflow in workflows for trigger in workflow["triggers"].elements()]
    on_push = not workflows or any("triggers" not in workflow for workflow in workflows)
    yield Pipeline(
        path=file.path,
        provider="circleci",
        triggers=[name for name, starts in (("push", on_push), ("schedule", schedules)) if starts],
        branches=distinct(
            branch
            for invoked in calls.values()
            for call in invoked
            for branch in call["filters"]["branches"]["only"].texts()
        ),
        schedules=[cron for schedule in schedules for cron in schedule["cron"].texts()],
        includes=[
            Include(reference=orb.text, path=None, line=orb.line) for _, orb in config["orbs"].items() if orb.text
        ],
        jobs=[_job(probe, file.path, config, name, invoked, keys) for name, invoked in calls.items()],
    )
