"""Reads from each CI job's commands which files, folders and images it works on."""

import re
from collections.abc import Iterator
from itertools import pairwise, product

from codegenie.delivery.joins.known import VARIABLE, Known
from codegenie.sdk.paths import ROOT, folder_of, join, matches, name_of
from codegenie_schemas.route import ImageUse, JobFilter, JobScope, RouteJob
from codegenie_schemas.slices import ci
from codegenie_schemas.slices.deployment import image_name

_MATRIX_VALUE = re.compile(r"\$\{\{\s*matrix\.([\w.-]+)\s*\}\}|\$\{?(\w+)\}?|<<\s*parameters\.(\w+)\s*>>")
_MOST_COMBINATIONS = 256
_WORD = re.compile(r"[^\s\"'=;,|&()<>]+")
_ECOSYSTEMS = {
    tool: ecosystem
    for ecosystem, tools in {
        "npm": "npm npx pnpm yarn bun node nx turbo lerna jest vitest mocha playwright tsc eslint",
        "pypi": "python python3 pytest tox nox uv poetry pdm hatch mypy ruff coverage",
        "go": "go gotestsum golangci-lint",
        "cargo": "cargo",
        "maven": "mvn mvnw gradle gradlew sbt",
        "nuget": "dotnet",
        "gem": "bundle rake rspec",
        "composer": "composer phpunit",
        "swift": "swift",
    }.items()
    for tool in tools.split()
}
_WORKS_ON_CODE = re.compile(
    r"\b(?:tests?|build|check|typecheck|lint|vet|clippy|verify|package|compile|pytest|unittest|jest|vitest|mocha|"
    r"rspec|phpunit|tox|nox|tsc|eslint|mypy|ruff|gotestsum|(?:mvnw?|gradlew?) .*install)\b"
)
_ANY_LANGUAGE = {"make", "just", "task", "bazel", "bazelisk", "pants"}
_INSTALLS = {"install", "add", "i", "ci", "sync", "restore", "get", "download"}
_DEPLOYERS = {"kubectl", "helm", "kustomize", "terraform", "tofu", "nomad"}
# Their `.` is a build context, and the Dockerfile says what they take from it.
_NAME_NO_INPUTS = {"docker", "podman", "buildah", "nerdctl", "echo", "printf", "git", "mkdir", "rm", "ls", "for"}
_SELECTS_PACKAGE = {
    "--filter",
    "-F",
    "--workspace",
    "workspace",
    "-w",
    "-p",
    "--package",
    "-pl",
    "--projects",
    "--scope",
}
_STARTED_BY_CHANGES = ("push", "pull_request", "pull_request_target")


def _expanded(text: str, matrix: dict[str, list[str]]) -> Iterator[str]:
    keys = sorted({found[found.lastindex or 0] for found in _MATRIX_VALUE.finditer(text)} & matrix.keys())
    for _, values in zip(range(_MOST_COMBINATIONS), product(*(matrix[key] for key in keys)), strict=False):
        chosen = dict(zip(keys, values, strict=True))
        yield _MATRIX_VALUE.sub(lambda found: chosen.get(found[found.lastindex or 0], found[0]), text)  # noqa: B023


class _Reader:
    def __init__(self, known: Known) -> None:
        self._known = known

    def _places(self, folder: str, word: str, mentioned: set[str]) -> list[str]:
        """A variable in a path may be anything that the step spells out, as in a loop; else anything at all."""
        pattern = join(folder, VARIABLE.sub("*", word).removesuffix("...").partition("::")[0])
        if not pattern or word.startswith(("-", "$", "*")):
            return []
        found = self._known.existing(pattern)
        return ([path for path in found if name_of(path) in mentioned] if "$" in word else []) or found

    def _selected_packages(self, words: list[str]) -> list[str]:
        names = [word.strip(".^{}") for before, word in pairwise(words) if before in _SELECTS_PACKAGE]
        names += [word.split(":")[-2] for word in words if word.startswith(":") and word.count(":") > 1]
        return [
            package.path
            for package in self._known.packages.values()
            if any(matches(name, each) for name in names for each in (package.name, re.split("[:/]", package.name)[-1]))
        ]

    def _command_scopes(self, command: str, folder: str, mentioned: set[str]) -> Iterator[JobScope]:
        words = _WORD.findall(VARIABLE.sub("$X", command))
        programs = [name_of(word) for word in words[:4]]
        if not words or programs[0] in _NAME_NO_INPUTS:
            return
        ecosystem = next((_ECOSYSTEMS[name] for name in programs if name in _ECOSYSTEMS), None)
        # In `npm test`, the word is a script's name, even if a folder has it too.
        arguments = [word for word in words if "/" in word or not _WORKS_ON_CODE.fullmatch(word)]
        places = [place for word in arguments for place in self._places(folder, word, mentioned)]
        yield from (JobScope(place, command) for place in places if place in self._known.files)
        if _DEPLOYERS.intersection(programs):
            yield from (JobScope(place, command, deploys=True) for place in places if place != ROOT)
        elif (ecosystem or programs[0] in _ANY_LANGUAGE) and _WORKS_ON_CODE.search(command):
            if ecosystem != "maven" and _INSTALLS.intersection(words[1:4]):
                return
            named = [place for place in places if place in self._known.folders or place in self._known.tests]
            projects = [folder_of(place) for place in places if place.endswith(("proj", "pom.xml", "Cargo.toml"))]
            for place in self._selected_packages(words) or named or projects or [folder]:
                yield JobScope(place, command, ecosystem or "any")

    def scopes(self, step: ci.Step, matrix: dict[str, list[str]]) -> Iterator[JobScope]:
        mentioned = {word for command in step.commands for word in _WORD.findall(command)}
        starts = _expanded(step.working_directory or ROOT, matrix)
        folders = home = [place for start in starts for place in self._places(ROOT, start, mentioned)]
        parts = (part.strip() for command in step.commands for part in re.split(r"&&|;", command))
        for part in (re.sub(r"^(?:\(|(?:do|then|else)\s+)", "", part) for part in parts):
            variants = list(_expanded(part, matrix))
            if re.match(r"(?:cd|pushd)\s", part):
                words = [word for each in variants for word in _WORD.findall(VARIABLE.sub("$X", each))[1:2]]
                folders = [at for folder in folders for word in words for at in self._places(folder, word, mentioned)]
                folders = sorted(set(folders))[:_MOST_COMBINATIONS] or home
            elif part == "popd":
                folders = home
            else:
                for command, folder in product(variants, folders):
                    yield from self._command_scopes(command, folder, mentioned)


def _filters(filters: list[ci.PathFilter]) -> list[JobFilter]:
    return [JobFilter(each.include, each.exclude) for each in filters]


def _pipeline_filters(pipeline: ci.Pipeline) -> list[JobFilter]:
    """There are none if some trigger starts it for any change."""
    filtered = {each.trigger for each in pipeline.path_filters}
    is_open = None not in filtered and any(t in _STARTED_BY_CHANGES and t not in filtered for t in pipeline.triggers)
    return [] if is_open else _filters(pipeline.path_filters)


def _built_images(known: Known, job: ci.Job) -> Iterator[ImageUse]:
    for build in job.image_builds:
        context = known.known_folder(build.context)
        if build.dockerfile:
            yield from (ImageUse(path, context) for path in known.existing(VARIABLE.sub("*", build.dockerfile)))
        elif context and not build.config:
            yield from (ImageUse(image_name(VARIABLE.sub("*", tag)), context) for tag in build.tags)
        else:
            for named in (named for named in known.deployment.image_builds if named.path == build.config):
                names = [named.dockerfile] if named.dockerfile else map(image_name, named.images)
                yield from (ImageUse(name, known.known_folder(named.context)) for name in names)


def join_jobs(known: Known) -> Iterator[RouteJob]:
    reader = _Reader(known)
    for pipeline in known.pipelines:
        for job in pipeline.jobs:
            steps = job.steps or [ci.Step(commands=job.commands)]
            used = [join(ROOT, each) for each in (job.uses, *(step.uses for step in steps)) if each]
            scopes = [scope for step in steps for scope in reader.scopes(step, job.matrix)]
            yield RouteJob(
                name=f"{pipeline.path}#{job.name}",
                path=pipeline.path,
                definitions=sorted(
                    {pipeline.path, job.defined_in, *(p for p in used if p and p != ROOT and known.existing(p))}
                ),
                images=list(dict.fromkeys(_built_images(known, job))),
                scopes=list({(s.place, s.ecosystem, s.deploys): s for s in reversed(scopes)}.values())[::-1],
                needs=[f"{pipeline.path}#{name}" for name in job.needs],
                pipeline_filters=_pipeline_filters(pipeline),
                own_filters=_filters(job.path_filters),
            )
