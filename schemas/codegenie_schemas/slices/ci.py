"""raw/ci.json, and the slice `ci`."""

from collections.abc import Container
from typing import Literal, Self

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim, shortened
from codegenie_schemas.conditions import NEVER, Starts

Provider = Literal["github_actions", "gitlab", "jenkins", "circleci", "buildkite", "drone", "tekton", "argo"]
Purpose = Literal["image_build", "test", "smoke_test", "lint", "publish", "deploy"]

_MOST_COMMANDS = 10
_MOST_JOBS = 12
_LONGEST_COMMAND = 160


class PathFilter(Model):
    """The changes that start a pipeline or a job. Globs are the provider's own, from the repository's root."""

    trigger: str | None = None
    include: list[Verbatim] = Field(default_factory=list, description="Empty means all. `!GLOB` takes files away.")
    exclude: list[Verbatim] = Field(default_factory=list)


class BuiltImage(Model):
    """Variables that the file sets are applied. Any other stays as written."""

    tool: str
    dockerfile: RepoPath | None = Field(description="Null if it is not known, or if the tool uses none.")
    context: RepoPath | None = Field(description="Null if it is not known.")
    tags: list[Verbatim] = Field(default_factory=list)
    target: str | None = None
    contexts: dict[Verbatim, RepoPath] = Field(default_factory=dict, description="The named build contexts.")
    arguments: dict[str, str] = Field(default_factory=dict)
    config: RepoPath | None = Field(
        default=None, description="The compose, bake or skaffold file that says what is built; see deployment.json."
    )
    line: int | None = None


class Call(Model):
    """A command that builds, checks, runs or ships something, with the variables that are known applied."""

    command: str
    folder: RepoPath | None = Field(description="Null if it is not known.")
    path: RepoPath = Field(description="The pipeline, script, Makefile or package.json that has it.")
    line: int | None
    depth: int = Field(default=0, description="Above 0, the last call before it with a lesser depth leads to it.")
    env: dict[str, str] = Field(default_factory=dict, description="For a test or a check, what the files set for it.")


class Step(Model):
    name: str | None = None
    line: int | None = None
    uses: Verbatim | None = Field(default=None, description="An action, orb command, plugin, task or template.")
    commands: list[str] = Field(default_factory=list)
    working_directory: RepoPath | None = None
    purposes: list[Purpose] = Field(default_factory=list)
    calls: list[Call] = Field(default_factory=list, description="With those of the scripts and targets that it runs.")
    folders: list[RepoPath] = Field(default_factory=list, description="Those that an action is told to work on.")


class PurposeCommand(Model):
    """The command or action that shows what a job is for."""

    purpose: Purpose
    command: str
    line: int | None = None


class Job(Model):
    name: Verbatim = Field(description="The job's key.")
    title: str | None = None
    defined_in: RepoPath = Field(description="The pipeline's file, or one that it includes.")
    line: int | None = None
    stage: str | None = None
    needs: list[Verbatim] = Field(default_factory=list)
    runners: list[Verbatim] = Field(default_factory=list, description="Runner labels, tags, queues or executors.")
    images: list[Verbatim] = Field(default_factory=list, description="The images in which it runs.")
    services: list[Verbatim] = Field(default_factory=list, description="The images that run beside it.")
    uses: Verbatim | None = Field(default=None, description="The workflow, task or pipeline that it calls.")
    condition: str | None = None
    starts: Starts | None = Field(default=None, description="Null for a provider whose conditions are not worked out.")
    environment: str | None = None
    matrix: dict[str, list[str]] = Field(default_factory=dict)
    path_filters: list[PathFilter] = Field(default_factory=list)
    commands: list[str] = Field(default_factory=list, description="One entry for each line of a script.")
    secrets: list[Verbatim] = Field(default_factory=list, description="Their names.")
    purposes: list[Purpose] = Field(default_factory=list)
    evidence: list[PurposeCommand] = Field(default_factory=list)
    image_builds: list[BuiltImage] = Field(default_factory=list)
    steps: list[Step] = Field(default_factory=list)


class Include(Model):
    reference: Verbatim
    path: RepoPath | None = Field(description="The file that was read for it. Null if it is kept elsewhere.")
    line: int | None = None


class Pipeline(Model):
    path: RepoPath
    provider: Provider
    name: str | None = None
    line: int | None = None
    triggers: list[str] = Field(default_factory=list, description="Those that the file names.")
    branches: list[Verbatim] = Field(default_factory=list)
    schedules: list[str] = Field(default_factory=list)
    path_filters: list[PathFilter] = Field(default_factory=list)
    includes: list[Include] = Field(default_factory=list)
    commands_outside_jobs: list[str] = Field(default_factory=list, description="As in Jenkins's `post` or functions.")
    jobs: list[Job]

    def triggers_of(self, jobs: list[Job]) -> list[str]:
        """The triggers, with a `push` of tags alone called `tag`, and without the events that start none of the jobs."""
        starts = [job.starts for job in jobs if job.starts]
        if not starts:
            return self.triggers
        on_pull_request, on_push, on_tag = (
            any(getattr(found, event) != NEVER for found in starts) for event in ("pull_request", "push", "tag")
        )
        replaced = {"push": ["push"] if on_push else ["tag"] if on_tag else []}
        if not on_pull_request:
            replaced |= {"pull_request": [], "merge_request_event": []}
        return [name for trigger in self.triggers for name in replaced.get(trigger, [trigger])]


class PipelineBrief(Model):
    path: RepoPath
    provider: Provider
    triggers: list[str]
    job_count: int
    jobs: list[Verbatim] = Field(description="The first few.")
    purposes: list[Purpose]


class JobCommand(Model):
    job: Verbatim = Field(description="PIPELINE_PATH#JOB")
    command: str


class JobImage(Model):
    job: Verbatim = Field(description="PIPELINE_PATH#JOB")
    tool: str
    dockerfile: RepoPath | None
    config: RepoPath | None
    tags: list[Verbatim]


class Ci(Summary):
    providers: list[Provider]
    test_commands: list[JobCommand] = Field(description="The first few distinct ones, as for the next two.")
    smoke_test_commands: list[JobCommand]
    deploy_commands: list[JobCommand]
    image_builds: list[JobImage]
    pipelines: list[PipelineBrief]
    secrets: list[Verbatim]


class CiFacts(Facts):
    pipelines: list[Pipeline]

    def _jobs(self) -> list[tuple[str, Job]]:
        return [(f"{pipeline.path}#{job.name}", job) for pipeline in self.pipelines for job in pipeline.jobs]

    def _commands(self, purpose: Purpose) -> list[JobCommand]:
        first_jobs: dict[str, str] = {}
        for name, job in self._jobs():
            for found in job.evidence:
                if found.purpose == purpose:
                    cut = shortened(found.command, _LONGEST_COMMAND)
                    first_jobs.setdefault(cut, name)
        return [JobCommand(job=job, command=command) for command, job in list(first_jobs.items())[:_MOST_COMMANDS]]

    def summary(self) -> Ci:
        return Ci(
            providers=sorted({pipeline.provider for pipeline in self.pipelines}),
            test_commands=self._commands("test"),
            smoke_test_commands=self._commands("smoke_test"),
            deploy_commands=self._commands("deploy"),
            image_builds=[
                JobImage(job=name, tool=build.tool, dockerfile=build.dockerfile, config=build.config, tags=build.tags)
                for name, job in self._jobs()
                for build in job.image_builds
            ],
            pipelines=[
                PipelineBrief(
                    path=pipeline.path,
                    provider=pipeline.provider,
                    triggers=pipeline.triggers_of(pipeline.jobs),
                    job_count=len(pipeline.jobs),
                    jobs=[job.name for job in pipeline.jobs[:_MOST_JOBS]],
                    purposes=sorted({purpose for job in pipeline.jobs for purpose in job.purposes}),
                )
                for pipeline in self.pipelines
            ],
            secrets=sorted({secret for _, job in self._jobs() for secret in job.secrets}),
        )

    def within(self, paths: Container[str]) -> Self:
        """A pipeline among the paths is kept whole; of any other, the jobs that work in them or build their images."""
        pipelines = []
        for pipeline in self.pipelines:
            jobs = [job for job in pipeline.jobs if pipeline.path in paths or _works_in(job, paths)]
            if jobs:
                pipelines.append(pipeline.model_copy(update={"jobs": jobs}))
        return self.model_copy(update={"pipelines": pipelines})


def _works_in(job: Job, paths: Container[str]) -> bool:
    places = [*(build.dockerfile for build in job.image_builds), *(step.working_directory for step in job.steps)]
    return any(place in paths for place in places if place and place != ".")


FACTS = CiFacts
