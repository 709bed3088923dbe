"""`dockerfile`."""

from dataclasses import dataclass

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.errors import AmbiguousSubject, UnknownSubject
from codegenie.query.impact.layout import load_route
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Tool, Verb
from codegenie.sdk.paths import ancestors, folder_of, name_of
from codegenie_schemas.slices.dockerfile import Command, Copy, Dockerfile, DockerfileFacts, Stage

_SHOWN_DIGEST = len("sha256:") + 12


@dataclass(frozen=True, kw_only=True)
class BuildStage:
    name: str | None = None
    line: int
    base: str
    """An image, or the name of an earlier stage."""
    steps: list[str]
    """Its RUN, COPY and ADD instructions in order, each after its line."""


@dataclass(frozen=True, kw_only=True)
class DockerfileView:
    """The settings are those of the final stage. `stages` and `env` are left out of a list of several."""

    path: str
    base_image: str
    user: str | None = None
    workdir: str | None = None
    expose: list[str]
    entrypoint: str | list[str] | None = None
    """A string is the shell form, and a list the exec form; so too for the next two."""
    cmd: str | list[str] | None = None
    healthcheck: str | list[str] | None = None
    env: dict[str, str] | None = None
    labels: dict[str, str] | None = None
    volumes: list[str] | None = None
    stages: list[BuildStage] | None = None


def _as_written(command: Command | None) -> str | list[str] | None:
    if command is None:
        return None
    return command.command if command.form == "exec" else " ".join(command.command)


def _copy_text(copy: Copy) -> str:
    flags = [f"--{name}={value}" for name, value in {"from": copy.from_, **copy.flags}.items() if value]
    return " ".join([copy.instruction, *flags, *copy.sources, copy.dest])


def _stage(stage: Stage) -> BuildStage:
    steps = [(step.line, f"RUN {'; '.join(step.commands)}") for step in stage.run_steps]
    steps += [(copy.line, _copy_text(copy)) for copy in stage.copy_]
    texts = [f"{line}: {text}" for line, text in sorted(steps)]
    return BuildStage(name=stage.name, line=stage.line, base=stage.inherits_from or stage.base_image, steps=texts)


def short_reference(image: str) -> str:
    """A digest is cut, as it costs many tokens and only says that the image is pinned."""
    name, at, digest = image.partition("@")
    return name + at + (f"{digest[:_SHOWN_DIGEST]}…" if len(digest) > _SHOWN_DIGEST else digest)


def _view(dockerfile: Dockerfile, in_full: bool) -> DockerfileView:
    final = dockerfile.stages[-1]
    return DockerfileView(
        path=dockerfile.path,
        base_image=final.base_image if in_full else short_reference(final.base_image),
        user=final.user,
        workdir=final.workdir,
        expose=final.expose,
        entrypoint=_as_written(final.entrypoint),
        cmd=_as_written(final.cmd),
        healthcheck=_as_written(final.healthcheck.test if final.healthcheck else None),
        env=final.env if in_full else None,
        labels=final.labels or None if in_full else None,
        volumes=final.volumes or None,
        stages=[_stage(stage) for stage in dockerfile.stages] if in_full else None,
    )


def find_dockerfiles(snapshot: Snapshot, name: str | None) -> list[Dockerfile]:
    """All of them, or the one with this path, in this folder, or of the workload of this name."""
    facts = snapshot.index.facts(DockerfileFacts)
    files = {file.path: file for file in facts.dockerfiles} if facts else {}
    if name is None or Basis(snapshot).needs("dockerfile").confidence().kind == "unavailable":
        return list(files.values())
    spellings, workloads = snapshot.spellings(name), snapshot.index.view(load_route).workloads
    run = {runs.image for workload in workloads if workload.name == name for runs in workload.runs}
    found = (
        [path for path in spellings if path in files][:1]
        or [path for path in files if path in run]
        or [path for path in files if folder_of(path) in spellings]
        or [path for path in files if any(folder in spellings or name_of(folder) == name for folder in ancestors(path))]
    )
    if not found:
        raise UnknownSubject("Dockerfile", name, [*files, *(workload.name for workload in workloads if workload.runs)])
    if len(found) > 1:
        raise AmbiguousSubject("Dockerfile", name, found)
    return [files[found[0]]]


def dockerfiles_basis(snapshot: Snapshot, name: str | None, found: list[Dockerfile]) -> Basis:
    paths = {file.path for file in found}
    is_exact = name is not None and not paths.isdisjoint(snapshot.spellings(name))
    return Basis(snapshot).needs("dockerfile", where=lambda path: path in paths or not is_exact)


def dockerfile(snapshot: Snapshot, name: str | None = None) -> Answer[DockerfileView]:
    """A Dockerfile's stages and settings, by its path, folder or workload; or all in brief."""
    found = find_dockerfiles(snapshot, name)
    return dockerfiles_basis(snapshot, name, found).answer(_view(file, len(found) == 1) for file in found)


VERB = Verb(dockerfile, "[NAME]", [Tool("get_dockerfile")])
