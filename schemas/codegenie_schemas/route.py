"""The route from files to production. These are dataclasses, so that a query need not wait for pydantic to load."""

from dataclasses import dataclass, field
from typing import Literal

from codegenie_schemas.conditions import Starts
from codegenie_schemas.marks import RepoPath, Verbatim


@dataclass(frozen=True)
class ImageInput:
    """What an image takes from its build context."""

    pattern: RepoPath
    line: int | None = None
    built_by: RepoPath | None = None  # The package whose build output it is, if the repository has no such file.
    excludes: list[Verbatim] = field(default_factory=list)  # From `pattern`.
    is_named_context: bool = False  # Then the image's ignore file does not apply.
    in_final_stage: bool = False


@dataclass(frozen=True)
class Installed:
    """An ecosystem's dependencies in the final stage: those of the manifests that the inputs at these lines take."""

    ecosystem: str
    with_development: bool
    lines: list[int]


@dataclass(frozen=True)
class IgnoreRule:
    pattern: RepoPath  # From the build context.
    ignores: bool


@dataclass(frozen=True)
class RouteImage:
    """A Dockerfile that is built in several contexts, or from several sets of files, is one of these for each."""

    name: Verbatim
    path: RepoPath
    context: RepoPath
    inputs: list[ImageInput]
    bases: list[Verbatim] = field(default_factory=list)  # The repository's images that it is built on or copies from.
    ignore_files: list[RepoPath] = field(default_factory=list)  # The first that exists is the one in force.
    ignore_rules: list[IgnoreRule] = field(default_factory=list)
    variant: Verbatim = ""  # The build arguments that choose what it copies.
    installed: list[Installed] = field(default_factory=list)
    ships_documents: bool = False  # It builds or serves a site.
    is_named: bool = False  # Whether it is known by which name it is run.


@dataclass(frozen=True)
class ImageUse:
    image: Verbatim
    context: RepoPath | None  # None if it is not known.
    evidence: Verbatim = ""
    container: Verbatim = ""
    # It holds only if `repo_id` ends with this. A probe does not know `repo_id`, so that clones can share its output.
    if_repository_is: Verbatim | None = None
    variant: Verbatim | None = None  # None if it is not known.
    target: Verbatim | None = None  # The stage that its build stops at, if it names one.


@dataclass(frozen=True)
class RouteWorkload:
    name: Verbatim
    path: RepoPath
    definitions: list[RepoPath]
    mounts: list[RepoPath]  # The repository's files and folders that it is given as it starts.
    runs: list[ImageUse]
    has_unknown_image: bool
    environment: str | None = None
    project: RepoPath | None = None  # The folder of a compose project, whose names are its own.
    is_base: bool = False  # It is deployed only as an overlay changes it.
    attached: list[RepoPath] = field(default_factory=list)  # The files of its Services, ConfigMaps and the like.
    untied: list[Verbatim] = field(default_factory=list)  # Images of which it is not known who builds them.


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
class RouteJob:
    name: Verbatim
    path: RepoPath
    workflow: str | None
    definitions: list[RepoPath]
    images: list[ImageUse]
    scopes: list[JobScope]
    needs: list[Verbatim]
    starts: Starts
    commands: list[str]  # The first few, with the actions that it uses.
    is_opaque: bool  # It does something, and what that works on cannot be told.


@dataclass(frozen=True)
class Hook:
    """A pre-commit hook. A file must match each of `files`, and none of `excludes`."""

    name: Verbatim
    path: RepoPath
    command: str | None
    files: list[Verbatim]
    excludes: list[Verbatim]
    types: list[list[Verbatim]]  # A file must have one of each list.
    exclude_types: list[Verbatim]
    always_runs: bool
    is_fully_known: bool  # Not so if it takes its patterns from another repository.


@dataclass(frozen=True)
class Need:
    """A program that something outside its Dockerfile runs in an image."""

    image: Verbatim
    program: Verbatim
    kind: Literal["healthcheck", "workload", "ci"]
    path: RepoPath
    line: int | None
    follows_entrypoint: bool = False  # It is only an argument, if the image has an entrypoint.
    if_repository_is: Verbatim | None = None
    target: Verbatim | None = None  # As in `ImageUse`.


@dataclass(frozen=True)
class Declared:
    """A command by which the repository tests, checks or generates something."""

    purpose: Literal["test", "lint", "typecheck", "generate"]
    ecosystem: str | None
    command: str  # What a person would type.
    folder: RepoPath
    runs: str  # What that comes down to.
    runs_in: RepoPath
    said_in: RepoPath
    job: Verbatim | None = None
    env: dict[str, str] = field(default_factory=dict)
    services: list[Verbatim] = field(default_factory=list)


@dataclass(frozen=True)
class Bundle:
    """Deployment files that one tool checks together."""

    kind: Literal["chart", "kustomization", "compose", "manifest"]
    path: RepoPath
    files: list[RepoPath]  # Or folders.


@dataclass(frozen=True)
class Published:
    kind: Literal["image", "chart", "package", "binary", "site", "unknown"]
    name: Verbatim
    path: RepoPath
    inputs: list[RepoPath]
    jobs: list[Verbatim]
    triggers: list[str]


@dataclass(frozen=True)
class Route:
    images: list[RouteImage] = field(default_factory=list)
    workloads: list[RouteWorkload] = field(default_factory=list)
    callers: list[Caller] = field(default_factory=list)
    jobs: list[RouteJob] = field(default_factory=list)
    hooks: list[Hook] = field(default_factory=list)
    needs: list[Need] = field(default_factory=list)
    declared: list[Declared] = field(default_factory=list)
    bundles: list[Bundle] = field(default_factory=list)
    published: list[Published] = field(default_factory=list)
