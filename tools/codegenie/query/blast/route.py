"""The route from files to production, as the index holds it. Each is a tuple, so its JSON is a list."""

from typing import Any, NamedTuple


class Input(NamedTuple):
    """What an image takes from its build context."""

    pattern: str  # From the repository's root.
    line: int | None = None
    built_by: str | None = None  # The package whose build output it is, if the repository has no such file.


class Image(NamedTuple):
    """A Dockerfile that is built in several contexts is one of these for each."""

    name: str
    path: str
    context: str
    inputs: list[Input]
    bases: list[str]  # The repository's other images that it is built on or copies from.


class Runs(NamedTuple):
    image: str
    context: str | None  # None if it is not known.
    evidence: str
    container: str = ""


class Workload(NamedTuple):
    name: str
    path: str
    definitions: list[str]
    mounts: list[str]  # The repository's files and folders that it is given as it starts.
    runs: list[Runs]
    has_unknown_image: bool


class Caller(NamedTuple):
    name: str
    path: str
    workload: str
    workload_path: str
    said_in: str


class Scope(NamedTuple):
    """A file or folder that a job's command works on."""

    place: str
    command: str
    ecosystem: str | None = None  # Of the code that it builds, checks or tests there; or "any".
    deploys: bool = False


class Filter(NamedTuple):
    include: list[str]
    exclude: list[str]


class Job(NamedTuple):
    name: str
    path: str
    definitions: list[str]
    images: list[tuple[str, str | None]]  # Each with its context, if that is known.
    scopes: list[Scope]
    needs: list[str]
    pipeline_filters: list[Filter]
    own_filters: list[Filter]


class Route(NamedTuple):
    images: list[Image]
    workloads: list[Workload]
    callers: list[Caller]
    jobs: list[Job]


def _job(job: Job) -> Job:
    return job._replace(
        scopes=[Scope(*each) for each in job.scopes],
        pipeline_filters=[Filter(*each) for each in job.pipeline_filters],
        own_filters=[Filter(*each) for each in job.own_filters],
    )


def load_route(data: Any) -> Route:
    images, workloads, callers, jobs = data
    return Route(
        [each._replace(inputs=[Input(*row) for row in each.inputs]) for each in map(Image._make, images)],
        [each._replace(runs=[Runs(*row) for row in each.runs]) for each in map(Workload._make, workloads)],
        [Caller(*each) for each in callers],
        [_job(Job(*each)) for each in jobs],
    )
