"""raw/entrypoint.json, and the slice `entrypoint`."""

from typing import Annotated, Literal

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim
from codegenie_schemas.image import ImagePath
from codegenie_schemas.slices.dockerfile import Form


class Mention(Model):
    """A name, at the line where a script first uses it."""

    name: Verbatim
    line: int


class ShellScript(Model):
    """A shell script of the repository that the image starts with."""

    kind: Literal["shell_script"] = "shell_script"
    image_path: ImagePath
    path: RepoPath
    interpreter: Verbatim | None = Field(description="The shell that it is handed to, else the one in its #! line.")
    bash_features: list[Mention] = Field(description="What a POSIX shell need not understand.")
    exec_line: int | None = Field(description="Where it last replaces itself with another program.")
    traps: list[Mention] = Field(description="The signals that it handles.")
    programs: list[Mention] = Field(description="What it runs, other than builtins and its own functions.")
    crlf: bool = Field(description="Its #! line ends in a carriage return, which Linux takes as part of the name.")


class RepositoryFile(Model):
    """Another file of the repository, such as server.js."""

    kind: Literal["file"] = "file"
    image_path: ImagePath
    path: RepoPath
    interpreter: Verbatim | None


class UnknownFile(Model):
    """A file that the build makes, that the base image holds, or that several files of the repository could be."""

    kind: Literal["unknown"] = "unknown"
    image_path: ImagePath
    interpreter: Verbatim | None
    candidates: list[RepoPath] = Field(default_factory=list)


Started = Annotated[ShellScript | RepositoryFile | UnknownFile, Field(discriminator="kind")]


class Entrypoint(Model):
    """How a Dockerfile's final stage starts."""

    path: RepoPath
    line: int | None
    set_by: list[Literal["ENTRYPOINT", "CMD"]] = Field(
        description="Without ENTRYPOINT, the base image's own is put in front, if it has one."
    )
    form: Form | None = Field(description="Null if the base image decides all.")
    command: list[str] = Field(description="The arguments of the first process, with the shell of a shell form.")
    init: Verbatim | None = Field(default=None, description="An init process in front, such as tini.")
    program: Verbatim | None = Field(default=None, description="What is started, past any init and `sh -c`.")
    starts: Started | None = None
    target: Verbatim | None = Field(default=None, description="The stage, if it is not the Dockerfile's last.")


class EntrypointBrief(Model):
    path: RepoPath
    form: Form | None
    program: Verbatim | None
    file: RepoPath | None
    interpreter: Verbatim | None
    bash_features: list[str]
    execs: bool | None = Field(description="Null unless it starts a shell script that was read.")
    traps: list[str]


class Entrypoints(Summary):
    entrypoints: list[EntrypointBrief]


def _brief(entrypoint: Entrypoint) -> EntrypointBrief:
    starts = entrypoint.starts
    script = starts if isinstance(starts, ShellScript) else None
    return EntrypointBrief(
        path=entrypoint.path,
        form=entrypoint.form,
        program=entrypoint.program,
        file=starts.path if isinstance(starts, ShellScript | RepositoryFile) else None,
        interpreter=starts.interpreter if starts else None,
        bash_features=[feature.name for feature in script.bash_features] if script else [],
        execs=script.exec_line is not None if script else None,
        traps=[trap.name for trap in script.traps] if script else [],
    )


class EntrypointFacts(Facts):
    entrypoints: list[Entrypoint]
    of_targets: list[Entrypoint] = Field(default_factory=list, description="Of earlier stages that a build stops at.")

    def summary(self) -> Entrypoints:
        return Entrypoints(entrypoints=[_brief(entrypoint) for entrypoint in self.entrypoints])


FACTS = EntrypointFacts
