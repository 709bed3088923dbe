"""What the CI jobs publish: images, charts, packages, binaries and sites."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from codegenie.delivery.ci.purposes import words_of
from codegenie.delivery.joins.known import Known
from codegenie.delivery.joins.names import ImageNames
from codegenie.delivery.scripts.programs import DOCUMENTS, ecosystem_of_command
from codegenie.sdk.paths import ROOT, ancestors, folder_of, join
from codegenie_schemas.route import Published, RouteImage, RouteJob, RouteWorkload
from codegenie_schemas.slices import ci

# Each is tried on a command from its start, and on an action's name.
_PACKAGES = {
    "npm": r"(?:npm|pnpm|yarn|bun|lerna|changeset|nx)\b.* publish\b|semantic-release|changesets/action|.*npm-publish",
    "pypi": r"twine upload|(?:uv|poetry|pdm|hatch|flit) publish|.*pypi-publish",
    "cargo": r"cargo\b.* publish\b|.*release-plz",
    "maven": r"mvnw?\b.* deploy\b|gradlew?\b.* :?publish(?!ToMavenLocal)",
    "gem": r"gem push|rake release|.*release-gem",
    "nuget": r"(?:dotnet )?nuget push",
}
_OF_ALL_MEMBERS = re.compile(
    r"^(?:mvn|gradle|lerna|changeset|nx)|\s(?:-r|--recursive|-ws|--workspaces?|foreach|--filter|-w|-p)\b"
)
_CHART = re.compile(r"helm (?:cm-)?push|cr upload|.*(?:chart-releaser|helm-gh-pages|helm-oci)")
_RELEASE = re.compile(
    r"goreleaser(?! (?:check|build))|gh release (?:create|upload)|.*(?:action-gh-release|upload-release|upload-rust-binary)"
)
_SITE = re.compile(
    r"mkdocs gh-deploy|mike deploy|gh-pages|netlify deploy|wrangler pages|firebase deploy"
    r"|.*(?:deploy-pages|actions-gh-pages|github-pages-deploy|pages-action)"
)
_IMAGE = re.compile(
    r"(?:docker|podman|buildah|crane)\b.*(?: push| --push)\b|.*(?:build-push-action|push-to-registry|docker/push)"
)
_PUSH_AS_THEY_BUILD = ("kaniko", "jib", "ko", "az", "gcloud", "skaffold")
_COMPILED = ("go", "cargo", "nuget", "swift", "maven")


class _Thing(NamedTuple):
    kind: Literal["image", "chart", "package", "binary", "site", "unknown"]
    name: str
    path: str
    inputs: tuple[str, ...]


class _Act(NamedTuple):
    """A command without its launcher, or an action without its version."""

    text: str
    folders: list[str]


def _acts(job: ci.Job) -> Iterator[_Act]:
    for step in job.steps:
        if step.uses:
            yield _Act(step.uses.partition("@")[0], step.folders)
        for call in (call for call in step.calls if not re.search(r"--dry-run|--snapshot", call.command)):
            yield _Act(" ".join(words_of(call.command)), [call.folder] if call.folder else [])


def _is_within(path: str, folders: list[str]) -> bool:
    return not folders or any(folder in folders for folder in (path, *ancestors(path)))


class _Publishers:
    def __init__(self, known: Known, names: ImageNames, images: list[RouteImage], jobs: list[RouteJob]) -> None:
        self._known, self._names, self._jobs = known, names, {job.name: job for job in jobs}
        self._images = images

    def image(self, name: str) -> Iterator[_Thing]:
        if built := [image for image in self._images if image.name == name]:
            inputs = dict.fromkeys(source.built_by or source.pattern for image in built for source in image.inputs)
            yield _Thing("image", name, built[0].path, tuple(inputs))

    def _with_needed(self, name: str) -> list[RouteJob]:
        found = [self._jobs[name]]
        for job in found:
            found += [
                self._jobs[needed] for needed in job.needs if needed in self._jobs and self._jobs[needed] not in found
            ]
        return found

    def _packages(self, kind: Literal["package", "binary"], ecosystems: tuple[str, ...], act: _Act) -> Iterator[_Thing]:
        named = [
            file
            for file in self._known.manifests
            if file.ecosystem in ecosystems and file.name and not (file.private and kind == "package")
        ]
        here = [file for file in named if file.folder in (act.folders or [ROOT])]
        below = [file for file in named if _is_within(file.folder, act.folders)]
        for file in below if _OF_ALL_MEMBERS.search(act.text) or not here else here:
            yield _Thing(kind, file.name or "", file.folder, (file.folder,))

    def _charts(self, job: ci.Job, act: _Act) -> Iterator[_Thing]:
        packed = (found for found in _acts(job) if found.text.startswith("helm package"))
        folders = [
            path
            for found in packed
            for word in found.text.split()[2:]
            if (path := join((found.folders or [ROOT])[0], word))
        ]
        charts = self._known.deployment.charts
        named = [chart for chart in charts if folder_of(chart.path) in folders]
        for chart in named or [chart for chart in charts if _is_within(chart.path, act.folders)]:
            yield _Thing("chart", chart.name, chart.path, (folder_of(chart.path),))

    def _site(self, name: str) -> _Thing:
        scopes = [scope for job in self._with_needed(name) for scope in job.scopes if scope.ecosystem]
        places = [scope.place for scope in scopes if scope.ecosystem != DOCUMENTS or scope.place != ROOT]
        if any(scope.ecosystem == DOCUMENTS for scope in scopes):
            usual = ("docs", "doc", "content", "mkdocs.yml", "book.toml")
            places = [place for place in places if place != ROOT] + [
                place for place in usual if self._known.existing(place)
            ]
        inputs = tuple(dict.fromkeys(places)) or (ROOT,)
        return _Thing("site", inputs[0] if inputs[0] != ROOT else "site", inputs[0], inputs)

    def _pushed_images(self, name: str, job: ci.Job, act: _Act) -> Iterator[_Thing]:
        pushed = [use for word in act.text.split()[2:] for use in self._names.declared(word, job.defined_in)]
        built = self._jobs[name].images or [use for needed in self._with_needed(name) for use in needed.images]
        yield from (thing for use in pushed or built for thing in self.image(use.image))

    def _by(self, name: str, job: ci.Job, act: _Act) -> Iterator[_Thing]:
        if _IMAGE.match(act.text) and "publish" in job.purposes:
            yield from self._pushed_images(name, job, act)
        elif _CHART.match(act.text):
            yield from self._charts(job, act)
        elif _SITE.match(act.text):
            yield self._site(name)
        elif _RELEASE.match(act.text):
            built = {scope.ecosystem for needed in self._with_needed(name) for scope in needed.scopes}
            yield from self._packages("binary", tuple(kind for kind in _COMPILED if kind in built), act)
        for ecosystem in (ecosystem for ecosystem, pattern in _PACKAGES.items() if re.match(pattern, act.text)):
            built_in = [
                scope.place
                for needed in self._with_needed(name)
                for scope in needed.scopes
                if scope.ecosystem == ecosystem
            ]
            is_action = ecosystem_of_command(act.text.split()) is None
            folders = act.folders or [place for place in built_in if is_action and place in self._known.packages]
            yield from self._packages("package", (ecosystem,), act._replace(folders=folders))

    def of(self, pipeline: ci.Pipeline, job: ci.Job) -> list[_Thing]:
        name = f"{pipeline.path}#{job.name}"
        found = [thing for act in _acts(job) for thing in self._by(name, job, act)]
        pushes = any(build.tool in _PUSH_AS_THEY_BUILD for build in job.image_builds) and "--no-push" not in str(
            job.commands
        )
        if pushes or ("publish" in job.purposes and not found):
            found += [thing for use in self._jobs[name].images for thing in self.image(use.image)]
        if pipeline.provider == "gitlab" and job.name == "pages":
            found.append(self._site(name))
        only_releases = all(_RELEASE.match(proof.command) for proof in job.evidence if proof.purpose == "publish")
        return found or ([] if only_releases else [_Thing("unknown", name, pipeline.path, ())])


def published(
    known: Known, names: ImageNames, images: list[RouteImage], jobs: list[RouteJob], workloads: list[RouteWorkload]
) -> Iterator[Published]:
    publishers = _Publishers(known, names, images, jobs)
    found: dict[_Thing, dict[str, list[str]]] = defaultdict(dict)
    for pipeline in (pipeline for pipeline in known.pipelines if pipeline.triggers != ["workflow_call"]):
        for job in pipeline.jobs:
            for thing in publishers.of(pipeline, job):
                found[thing][f"{pipeline.path}#{job.name}"] = pipeline.triggers_of([job])
    # A cluster can run only what has been published somehow.
    for use in (
        use for workload in workloads if not workload.project for use in workload.runs if not use.if_repository_is
    ):
        for thing in publishers.image(use.image):
            found.setdefault(thing, {})
    for (kind, name, path, inputs), by_job in sorted(found.items()):
        triggers = sorted({trigger for triggers in by_job.values() for trigger in triggers} - {"workflow_call"})
        yield Published(kind, name, path, list(inputs), list(by_job), triggers)
