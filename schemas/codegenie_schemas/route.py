"""The route from files to production. These are dataclasses, so that a query need not wait for pydantic to load."""

from dataclasses import dataclass, field

from codegenie_schemas.marks import RepoPath, Verbatim


@dataclass(frozen=True)
class ImageInput:
    """What an image takes from its build context."""

    pattern: RepoPath
    line: int | None = None
    built_by: RepoPath | None = None  # The package whose build output it is, if the repository has no such file.


@dataclass(frozen=True)
class IgnoreRule:
    pattern: RepoPath  # From the build context.
    ignores: bool


@dataclass(frozen=True)
class RouteImage:
    """A Dockerfile that is built in several contexts is one of these for each."""

    name: Verbatim
    path: RepoPath
    context: RepoPath
    inputs: list[ImageInput]
    bases: list[Verbatim] = field(default_factory=list)  # The repository's images that it is built on or copies from.
    ignore_files: list[RepoPath] = field(default_factory=list)  # The first that exists is the one in force.
    ignore_rules: list[IgnoreRule] = field(default_factory=list)


@dataclass(frozen=True)
class ImageUse:
    image: Verbatim
    context: RepoPath | None  # None if it is not known.
    evidence: Verbatim = ""
    container: Verbatim = ""
    # It holds only if `repo_id` ends with this. A probe does not know `repo_id`, so that clones can share its output.
    if_repository_is: Verbatim | None = None


@dataclass(frozen=True)
class RouteWorkload:
    name: Verbatim
    path: RepoPath
    definitions: list[RepoPath]
    mounts: list[RepoPath]  # The repository's files and folders that it is given as it starts.
    runs: list[ImageUse]
    has_unknown_image: bool


@dataclass(frozen=True)
class Caller:
    name: Verbatim
    path: RepoPath
    workload: Verbatim
    workload_path: RepoPath
    said_in: Verbatim


@dataclass(frozen=True)
class JobScope:
    """A file or folder that a job's command works on."""

    place: RepoPath
    command: str
    ecosystem: str | None = None  # Of the code that it builds, checks or tests there; or "any".
    deploys: bool = False


@dataclass(frozen=True)
class JobFilter:
    include: list[Verbatim]
    exclude: list[Verbatim]


@dataclass(frozen=True)
class RouteJob:
    name: Verbatim
    path: RepoPath
    definitions: list[RepoPath]
    images: list[ImageUse]
    scopes: list[JobScope]
    needs: list[Verbatim]
    pipeline_filters: list[JobFilter]
    own_filters: list[JobFilter]


@dataclass(frozen=True)
class Route:
    images: list[RouteImage] = field(default_factory=list)
    workloads: list[RouteWorkload] = field(default_factory=list)
    callers: list[Caller] = field(default_factory=list)
    jobs: list[RouteJob] = field(default_factory=list)
