"""GitHub Actions workflows, with the repository's own actions and reusable workflows."""

import re
from collections.abc import Iterator
from functools import cache

from codegenie import sdk
from codegenie.delivery.ci.expressions import Expression, Open, Value
from codegenie.delivery.ci.github_starts import JobStarts
from codegenie.delivery.ci.jobs import JobBuilder, Scope, combinations
from codegenie.delivery.ci.shell import expand
from codegenie.delivery.kubernetes_objects import descendants
from codegenie.sdk.paths import ROOT, join
from codegenie.sdk.sequences import distinct
from codegenie_schemas.conditions import NEVER
from codegenie_schemas.slices.ci import Include, Job, PathFilter, Pipeline, Purpose

_EXPRESSION = re.compile(r"\$\{\{((?:(?!\}\}|\$\{\{).)*+)\}\}", re.DOTALL)
_SECRET = re.compile(r"(?<![\w.-])secrets(?:\.([\w-]+)|\[\s*'([\w-]+)'\s*\])")
_EXPORT = re.compile(r"""echo ["']?(\w+)=([^"'\n>]*)["']? *>> *"?\$\{?GITHUB_(ENV|OUTPUT)""")
_FOLDER_INPUTS = ("working-directory", "workdir", "charts_dir", "src", "package", "publish_dir", "folder")
_IMAGE_INPUTS = ("image", "images", "image-name", "image-names", "image_name", "tags")
_LIST_ITEM = re.compile(r"(?:\$\{\{[^$}]*+\}\}|[^,\s])+")


def _secrets(node: sdk.Node) -> set[str]:
    expressions = [
        expression
        for key, child in descendants(node)
        for expression in ([child.text or ""] if key == "if" else _EXPRESSION.findall(child.text or ""))
    ]
    return {dotted or indexed for expression in expressions for dotted, indexed in _SECRET.findall(expression)}


def _matrix(matrix: sdk.Node) -> list[dict[str, str]]:
    def flat(name: str, value: sdk.Node) -> dict[str, str]:
        nested = {f"matrix.{name}.{key}": text for key, text in value.text_items().items()}
        return nested if value.text is None else {f"matrix.{name}": value.text}

    def row(values: list[tuple[str, sdk.Node]]) -> dict[str, str]:
        return {key: text for name, value in values for key, text in flat(name, value).items()}

    axes = {name: values.elements() for name, values in matrix.items() if name not in ("include", "exclude")}
    excluded = [row(entry.items()) for entry in matrix["exclude"].elements()]
    rows = [row(list(combination.items())) for combination in combinations(axes) if combination]
    rows = [row for row in rows if not any(unwanted.items() <= row.items() for unwanted in excluded)]
    original, added = {key for row in rows for key in row}, []
    for extra in (row(entry.items()) for entry in matrix["include"].elements()[:256]):
        fitting = [row for row in rows if all(row.get(key) == extra[key] for key in original & extra.keys())]
        for fit in fitting:
            fit.update(extra)
        added += [] if fitting else [extra]
    return rows + added


def _list(node: sdk.Node) -> list[str]:
    return _LIST_ITEM.findall(node.text or "")


def _inputs(declared: sdk.Node, given: sdk.Node, caller: Scope) -> dict[str, str]:
    defaults = {name: text for name, variable in declared.items() if (text := variable["default"].text) is not None}
    return defaults | {name: expand(value, caller.variables) for name, value in given.text_items().items()}


def _may_hold(text: str, scope: Scope) -> bool:
    """For an action's switch, which may be an expression of the workflow's inputs."""

    def look_up(name: str) -> Value:
        value = scope.variables.get(name, "$")
        return Open() if "$" in value else {"true": True, "false": False}.get(value.lower(), value)

    found = _EXPRESSION.fullmatch(text.strip())
    return (
        Expression(found[1], look_up, is_loose=True).condition() != NEVER
        if found
        else sdk.Node(text).boolean is not False
    )


def _exported(step: sdk.Node) -> dict[str, str]:
    """What it hands to later steps, where that takes no command to tell."""
    return {
        name if file == "ENV" else f"steps.{step['id'].text}.outputs.{name}": value.strip()
        for name, value, file in _EXPORT.findall(step["run"].text or "")
        if "$(" not in value and not re.search(r"\$(?!\{\{)", value)
    }


def _images_built_elsewhere(job: JobBuilder, node: sdk.Node, scope: Scope) -> None:
    """Another repository's workflow cannot be read, but one that is given an image and where it lies builds it."""
    given, uses = node["with"], node["uses"].text or ""
    tags = [tag for key in _IMAGE_INPUTS for tag in _list(given[key]) if "=" not in tag]
    context, file = given["context"].text, given["dockerfile"].text or given["file"].text
    if tags and (context or file or re.search(r"(?i)(?:docker|image)\W?build|build\W?(?:docker|image)", uses)):
        job.builds_image("docker", node.line, scope, context or ".", file, tags)
        job.use(
            uses,
            node.line,
            scope,
            also=["image_build"] if given["push"].boolean is False else ["image_build", "publish"],
        )


class _Workflow:
    def __init__(self, probe: sdk.Probe, file: sdk.SourceFile) -> None:
        self._probe, self._file = probe, file
        self._calling = [file.path]
        self._load = cache(lambda path: probe.by_path[path].yaml())
        self.includes: dict[str, Include] = {}

    def _local(self, uses: sdk.Node, scope: Scope, *names: str) -> str | None:
        """The file of a `./` reference, unless that would be a cycle."""
        reference, line = uses.text or "", scope.called_at or uses.line
        candidates = [join(ROOT, f"{reference}/{name}") for name in names]
        path = next((candidate for candidate in candidates if candidate in self._probe.by_path), None)
        self.includes.setdefault(reference, Include(reference=reference, path=path, line=line))
        is_readable = False
        with self._probe.reading(self._file):
            self._load(self._probe.referenced(path or candidates[0], self._file, line).path)
            is_readable = True
        return path if is_readable and path not in self._calling else None

    def _image_action(self, job: JobBuilder, step: sdk.Node, scope: Scope, steps: sdk.Node) -> list[Purpose]:
        action, given = (step["uses"].text or "").partition("@")[0].lower(), step["with"]
        context = (given["context"].text or ".").replace("{{defaultContext}}:", "").replace("{{defaultContext}}", ".")
        if action == "docker/bake-action":
            for name in _list(given["files"]) or ["docker-bake.hcl"]:
                job.builds_from("bake", step.line, scope, name)
        elif action.endswith("/build-push-action"):
            tags = [image for tag in _list(given["tags"]) for image in _metadata_images(tag, steps) or [tag]]
            options = [
                f"{flag}={line.strip()}"
                for key, flag in (("build-contexts", "--build-context"), ("build-args", "--build-arg"))
                for line in (given[key].text or "").splitlines()
            ]
            file, target = given["file"].text, given["target"].text
            job.builds_image("docker", step.line, scope, context, file, tags, target, options)
        elif action == "redhat-actions/buildah-build":
            image = given["image"].text
            tags = [f"{image}:{tag}" if image else tag for tag in _list(given["tags"]) or ["latest"]]
            file = next(iter(_list(given["containerfiles"]) + _list(given["dockerfiles"])), None)
            job.builds_image("buildah", step.line, scope, context, file, tags)
        else:
            return []
        return ["image_build", "publish"] if _may_hold(given["push"].text or "false", scope) else ["image_build"]

    def _steps(self, job: JobBuilder, steps: sdk.Node, outer: Scope) -> None:
        for step in steps.elements():
            scope = outer.setting(step["env"].text_items()).inside(step["working-directory"].text)
            if "run" in step:
                job.run_nodes([step["run"]], scope, step["name"].text)
                outer = outer.setting(_exported(step))
            elif uses := step["uses"].text:
                given = step["with"]
                if uses.startswith("actions/checkout@") and "repository" not in given:
                    folder = join(ROOT, expand(given["path"].text or ".", scope.variables))
                    job.checkout = folder if folder != ROOT else None
                folders = [folder for key in _FOLDER_INPUTS for folder in given[key].texts()]
                job.use(uses, step.line, scope, step["name"].text, self._image_action(job, step, scope, steps), folders)
                if uses.startswith("./") and (path := self._local(step["uses"], scope, "action.yml", "action.yaml")):
                    action = self._load(path)
                    inner = scope.setting(_inputs(action["inputs"], step["with"], scope), "inputs.")
                    self._calling.append(path)
                    self._steps(job, action["runs"]["steps"], inner.inside(ROOT).called(step.line))
                    self._calling.pop()

    def _fill(self, job: JobBuilder, workflow: sdk.Node, node: sdk.Node, outer: Scope) -> None:
        scope = outer
        for level in (workflow, node):
            scope = scope.setting(level["env"].text_items()).inside(level["defaults"]["run"]["working-directory"].text)
        self._steps(job, node["steps"], scope)
        uses = node["uses"]
        if uses.text and not uses.text.startswith("./"):
            self.includes.setdefault(
                uses.text, Include(reference=uses.text, path=None, line=outer.called_at or uses.line)
            )
            _images_built_elsewhere(job, node, scope)
        elif uses.text and (path := self._local(uses, scope, "")):
            called = self._load(path)
            inputs = _inputs(called["on"]["workflow_call"]["inputs"], node["with"], scope)
            self._calling.append(path)
            for _, inner in called["jobs"].items():
                given = Scope(called_at=outer.called_at or uses.line).setting(inputs, "inputs.")
                own_matrix, job.checkout = job.matrix, None
                rows = [
                    {**outer_row, **row}
                    for outer_row in own_matrix or [{}]
                    for row in _matrix(inner["strategy"]["matrix"])
                ]
                job.matrix = rows[:256] or own_matrix
                self._fill(job, called, inner, given)
                job.matrix = own_matrix
            self._calling.pop()
            if node["secrets"].text == "inherit":
                job.secrets |= _secrets(called)

    def job(self, workflow: sdk.Node, name: str, node: sdk.Node) -> Job:
        job = JobBuilder(self._probe, name, self._file.path, node.line)
        job.matrix = _matrix(node["strategy"]["matrix"])
        job.secrets = _secrets(node) | _secrets(workflow["env"])
        self._fill(job, workflow, node, Scope())

        def for_matrix(texts: list[str]) -> list[str]:
            return distinct(expand(text, row) for text in texts for row in job.matrix or [{}])

        runs_on = node["runs-on"]
        return job.job(
            title=node["name"].text,
            needs=node["needs"].texts(),
            runners=for_matrix(runs_on.texts() + runs_on["group"].texts() + runs_on["labels"].texts()),
            images=for_matrix(node["container"].texts() + node["container"]["image"].texts()),
            services=for_matrix(
                [
                    image
                    for _, service in node["services"].items()
                    for image in service.texts() + service["image"].texts()
                ]
            ),
            uses=node["uses"].text,
            condition=node["if"].text,
            starts=JobStarts(self._file.path, workflow, job.text_of).of(node),
            environment=node["environment"].text or node["environment"]["name"].text,
        )


def _metadata_images(tag: str, steps: sdk.Node) -> list[str]:
    """The image names behind `${{ steps.ID.outputs.tags }}`, whose tags only a run can tell."""
    found = re.fullmatch(r"\$\{\{\s*steps\.([\w-]+)\.outputs\.tags\s*\}\}", tag)
    return [
        image.removeprefix("name=")
        for step in steps.elements()
        if found and step["id"].text == found[1]
        for image in _list(step["with"]["images"])
        if not image.startswith("enable=")
    ]


def read(probe: sdk.Probe, file: sdk.SourceFile) -> Iterator[Pipeline]:
    document = file.yaml()
    if not document:
        return
    if not document["jobs"].is_mapping:
        raise sdk.InputError("A workflow must have a mapping named `jobs`", document["jobs"].line)
    workflow, on = _Workflow(probe, file), document["on"]
    jobs = [workflow.job(document, name, node) for name, node in document["jobs"].items()]
    yield Pipeline(
        path=file.path,
        provider="github_actions",
        name=document["name"].text,
        triggers=on.keys() or on.texts(),
        branches=distinct(branch for _, event in on.items() for branch in event["branches"].texts()),
        schedules=[cron for entry in on["schedule"].elements() for cron in entry["cron"].texts()],
        path_filters=[
            PathFilter(trigger=name, include=event["paths"].texts(), exclude=event["paths-ignore"].texts())
            for name, event in on.items()
            if event["paths"] or event["paths-ignore"]
        ],
        includes=list(workflow.includes.values()),
        jobs=jobs,
    )
