"""Reads from each CI job's commands which files, folders and images it works on."""

import re
from collections.abc import Iterator
from itertools import pairwise, product

from codegenie.delivery.joins.builds import build_of
from codegenie.delivery.joins.known import VARIABLE, Known
from codegenie.delivery.joins.starts import starts_of
from codegenie.delivery.scripts.programs import (
    ANYTHING,
    DEPLOYERS,
    TASK_RUNNERS,
    ecosystem_of_action,
    ecosystem_of_command,
)
from codegenie.sdk.paths import ROOT, folder_of, join, matches, name_of
from codegenie_schemas.route import ImageUse, JobScope, RouteJob
from codegenie_schemas.slices import ci
from codegenie_schemas.slices.deployment import image_name

_MATRIX_VALUE = re.compile(r"\$\{\{\s*matrix\.([\w.-]+)\s*\}\}|\$\{?(\w+)\}?|<<\s*parameters\.(\w+)\s*>>")
_MOST_COMBINATIONS = 256
_WORD = re.compile(r"[^\s\"'=;,|&()<>]+")
_WORKS_ON_CODE = re.compile(
    r"\b(?:tests?|build|check|typecheck|lint|vet|clippy|verify|package|compile|pytest|unittest|jest|vitest|mocha|"
    r"rspec|phpunit|tox|nox|tsc|eslint|mypy|ruff|gotestsum|(?:mvnw?|gradlew?) .*install)\b"
)
_INSTALLS = {"install", "add", "i", "ci", "sync", "restore", "get", "download"}
_ONLY_SETS_UP = re.compile(r"--version\b|\s-v$|\b(?:version|config|cache|login|env|set|store|venv|enable|pip)\b")
_WORKS_ON_NO_FILES = re.compile(
    r"(?:echo|printf|exit|true|false|cd|ls|cat|mkdir|rm|export|set|if|fi|then|else|for|do|done|test|sleep|git|gh|jq|curl"
    r"|sudo|apt|apt-get|apk|pip3?|corepack|\[+|\w+=.*)"
)
_ACTS_ON_NO_FILES = re.compile(
    r"^\./|^actions/|setup|install|toolchain|cache|login|label|stale|lock-threads|assign|comment|slack|paths-filter|changed-files"
    r"|pull-request|harden-runner|alls-green|metadata"
)
_LEFT_OUT = re.compile(r"--(?:exclude|ignore|ignore-glob|ignore-pattern|deselect)(?:=| +)[^\s-]\S*")
_MOST_COMMANDS, _LONGEST_COMMAND = 8, 160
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
            if any(
                matches(name, alias) for name in names for alias in (package.name, re.split("[:/]", package.name)[-1])
            )
        ]

    def _command_scopes(self, command: str, folder: str, mentioned: set[str]) -> Iterator[JobScope]:
        words = _WORD.findall(_LEFT_OUT.sub("", VARIABLE.sub("$X", command)))
        programs = [name_of(word) for word in words[:4]]
        if not words or programs[0] in _NAME_NO_INPUTS:
            return
        ecosystem = ecosystem_of_command(words)
        # In `npm test`, the word is a script's name, even if a folder has it too.
        arguments = [word for word in words if "/" in word or not _WORKS_ON_CODE.fullmatch(word)]
        places = [place for word in arguments for place in self._places(folder, word, mentioned)]
        yield from (JobScope(place, command) for place in places if place in self._known.files)
        if DEPLOYERS.intersection(programs):
            yield from (JobScope(place, command, deploys=True) for place in places if place != ROOT)
        elif ecosystem or programs[0] in TASK_RUNNERS:
            only_installs = (ecosystem != "maven" and _INSTALLS.intersection(words[1:4])) or words == ["yarn"]
            if (only_installs and "biome" not in programs) or (
                _ONLY_SETS_UP.search(command) and not _WORKS_ON_CODE.search(command)
            ):
                return
            named = [place for place in places if place in self._known.folders or place in self._known.tests]
            projects = [folder_of(place) for place in places if place.endswith(("proj", "pom.xml", "Cargo.toml"))]
            for place in self._selected_packages(words) or named or projects or [folder]:
                yield JobScope(place, command, ecosystem or ANYTHING)

    def scopes(self, step: ci.Step, matrix: dict[str, list[str]]) -> Iterator[JobScope]:
        mentioned = {word for command in step.commands for word in _WORD.findall(command)}
        starts = _expanded(step.working_directory or ROOT, matrix)
        folders = home = [place for start in starts for place in self._places(ROOT, start, mentioned)]
        parts = (part.strip() for command in step.commands for part in re.split(r"&&|;", command))
        for part in (re.sub(r"^(?:\(|(?:do|then|else)\s+)", "", part) for part in parts):
            variants = list(_expanded(part, matrix))
            if re.match(r"(?:cd|pushd)\s", part):
                words = [word for variant in variants for word in _WORD.findall(VARIABLE.sub("$X", variant))[1:2]]
                folders = [at for folder in folders for word in words for at in self._places(folder, word, mentioned)]
                folders = sorted(set(folders))[:_MOST_COMBINATIONS] or home
            elif part == "popd":
                folders = home
            else:
                for command, folder in product(variants, folders):
                    yield from self._command_scopes(command, folder, mentioned)
        for call in step.calls:
            if call.depth:
                yield JobScope(call.path, call.command)
            if call.folder in self._known.folders and (call.depth or "$" in " ".join(step.commands)):
                yield from self._command_scopes(call.command, call.folder or ROOT, mentioned)
        if step.uses and (ecosystem := ecosystem_of_action(step.uses)):
            named = [folder for folder in step.folders if folder in self._known.folders]
            yield from (JobScope(folder, step.uses, ecosystem) for folder in named or [ROOT])


def built_images(known: Known, job: ci.Job) -> Iterator[ImageUse]:
    for build in job.image_builds:
        context = known.known_folder(build.context)
        if build.dockerfile:
            variant = build_of(known, build, job.defined_in).variant or None
            yield from (
                ImageUse(path, context, variant=variant) for path in known.existing(VARIABLE.sub("*", build.dockerfile))
            )
        elif context and not build.config:
            yield from (ImageUse(image_name(VARIABLE.sub("*", tag)), context) for tag in build.tags)
        else:
            for named in (named for named in known.deployment.image_builds if named.path == build.config):
                names = [named.dockerfile] if named.dockerfile else map(image_name, named.images)
                yield from (ImageUse(name, known.known_folder(named.context)) for name in names)


def _does_something(known: Known, step: ci.Step) -> bool:
    """Other than to set up."""
    if step.uses:
        return not _ACTS_ON_NO_FILES.search(step.uses.lower())
    programs = (words[0] for command in step.commands if (words := command.split()))
    return any(
        not (_WORKS_ON_NO_FILES.fullmatch(program) or ecosystem_of_command([program]) or program in DEPLOYERS)
        and not (program.endswith(".sh") and not known.text_of(join(step.working_directory or ROOT, program) or ""))
        for program in programs
    )


def _commands(job: ci.Job, steps: list[ci.Step]) -> list[str]:
    """What it is for, without what only sets it up."""
    written = [text for step in steps for text in ([step.uses] if step.uses else step.commands)]
    telling = [
        text
        for text in written
        if not (_ACTS_ON_NO_FILES.search(text) if "@" in text else _WORKS_ON_NO_FILES.fullmatch(text.split()[0]))
    ]
    return [text[:_LONGEST_COMMAND] for text in dict.fromkeys([*filter(None, [job.uses]), *telling])][:_MOST_COMMANDS]


def join_jobs(known: Known) -> Iterator[RouteJob]:
    reader = _Reader(known)
    includes = {pipeline.path: [found.path for found in pipeline.includes] for pipeline in known.pipelines}
    for pipeline in known.pipelines:
        for job in pipeline.jobs:
            steps = job.steps or [ci.Step(commands=job.commands)]
            used = [join(ROOT, name) for name in (job.uses, *(step.uses for step in steps)) if name]
            used += [path for name in used for path in includes.get(name or "", ())]
            used += includes[pipeline.path] if pipeline.provider == "gitlab" else []  # Any may hold its templates.
            scopes = [scope for step in steps for scope in reader.scopes(step, job.matrix)]
            images = list(dict.fromkeys(built_images(known, job)))
            is_told = images or any(scope.ecosystem or scope.deploys for scope in scopes)
            is_remote = bool(job.uses and not job.steps and job.uses not in known.files)
            # A GitHub job has the files only once it has checked them out.
            has_files = pipeline.provider != "github_actions" or any("checkout" in (step.uses or "") for step in steps)
            yield RouteJob(
                name=f"{pipeline.path}#{job.name}",
                path=pipeline.path,
                workflow=pipeline.name,
                definitions=sorted(
                    {
                        pipeline.path,
                        job.defined_in,
                        *(path for path in used if path and path != ROOT and known.existing(path)),
                    }
                ),
                images=images,
                scopes=list({(s.place, s.ecosystem, s.deploys): s for s in reversed(scopes)}.values())[::-1],
                needs=[f"{pipeline.path}#{name}" for name in job.needs],
                starts=starts_of(pipeline, job),
                commands=_commands(job, steps),
                is_opaque=not is_told
                and (is_remote or (has_files and any(_does_something(known, step) for step in steps))),
            )
