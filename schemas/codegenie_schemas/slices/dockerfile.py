"""raw/dockerfile.json, and the slice `containerization`."""

from typing import ClassVar, Literal, Self

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim

Form = Literal["exec", "shell"]


class Command(Model):
    form: Form
    command: list[str] = Field(description="The arguments, or for the shell form its one line.")
    line: int


class RunStep(Command):
    commands: list[str] = Field(description="The same, split into single commands.")
    mounts: list[str] = Field(description="The values of its --mount flags.")


class Copy(Model):
    instruction: Literal["COPY", "ADD"]
    from_: Verbatim | None = Field(alias="from", description="A stage, by name if it has one, or an image.")
    sources: list[str] = Field(description="A heredoc is written as `<<NAME`.")
    dest: RepoPath
    flags: dict[str, str]
    excludes: list[str] = Field(default_factory=list, description="The value of each --exclude.")
    workdir: RepoPath | None = Field(description="What a relative `dest` is relative to.")
    line: int


class Healthcheck(Model):
    test: Command | None = Field(description="Null for HEALTHCHECK NONE.")
    flags: dict[str, str]
    line: int


class Stage(Model):
    """Settings are those in force at the stage's end, inherited ones included. Steps are its own.

    ARG defaults are applied. A variable with no known value stays as written.
    """

    index: int
    name: str | None
    line: int
    base_image: Verbatim
    inherits_from: str | None = None
    platform: str | None = None
    args: dict[str, str | None] = Field(default_factory=dict)
    user: str | None = None
    user_line: int | None = None
    workdir: RepoPath | None = None
    env: dict[str, str] = Field(default_factory=dict)
    env_lines: dict[str, int] = Field(default_factory=dict)
    labels: dict[str, str] = Field(default_factory=dict)
    expose: list[str] = Field(default_factory=list)
    volumes: list[RepoPath] = Field(default_factory=list)
    shells: list[Command] = Field(default_factory=list, description="Each SHELL instruction.")
    stop_signal: str | None = None
    healthcheck: Healthcheck | None = None
    entrypoint: Command | None = None
    cmd: Command | None = None
    run: list[str] = Field(default_factory=list, description="One entry for each shell command.")
    run_steps: list[RunStep] = Field(default_factory=list, description="The same, by RUN instruction.")
    copy_: list[Copy] = Field(default_factory=list, alias="copy")
    onbuild: list[str] = Field(default_factory=list, description="The keyword of each ONBUILD trigger.")

    def shell_for(self, command: Command) -> list[str]:
        """What runs a shell-form command: the SHELL that was in force at its line."""
        return next((shell.command for shell in reversed(self.shells) if shell.line < command.line), ["/bin/sh", "-c"])


class Dockerfile(Model):
    path: RepoPath
    syntax: Verbatim | None
    args: dict[str, str | None] = Field(description="Those before the first FROM.")
    stages: list[Stage] = Field(min_length=1)

    def lineage(self, last: Stage) -> list[Stage]:
        """A stage and those that it is built on, oldest first."""
        lineage = [last]
        for stage in reversed(self.stages[: last.index]):
            if stage.name is not None and stage.name == lineage[-1].inherits_from:
                lineage.append(stage)
        return lineage[::-1]

    def up_to(self, target: str | None) -> Self:
        """As `docker build --target` sees it: that stage is the final one. Itself, if it has no such stage."""
        named = (stage.index for stage in self.stages[:-1] if target and (stage.name or "").lower() == target.lower())
        index = next(named, None)
        return self if index is None else self.model_copy(update={"stages": self.stages[: index + 1]})

    def final_lineage(self) -> list[Stage]:
        """All that ends up in the image."""
        return self.lineage(self.stages[-1])


class Image(Model):
    """A Dockerfile's final stage."""

    path: RepoPath
    stage_count: int
    base_image: Verbatim
    builder_images: list[Verbatim]
    user: str | None
    workdir: RepoPath | None
    expose: list[str]
    entrypoint: Command | None
    cmd: Command | None
    has_healthcheck: bool


class Containerization(Summary):
    dockerfiles: list[Image]


def _image(dockerfile: Dockerfile) -> Image:
    final = dockerfile.stages[-1]
    return Image(
        path=dockerfile.path,
        stage_count=len(dockerfile.stages),
        base_image=final.base_image,
        builder_images=sorted({stage.base_image for stage in dockerfile.stages} - {final.base_image}),
        user=final.user,
        workdir=final.workdir,
        expose=final.expose,
        entrypoint=final.entrypoint,
        cmd=final.cmd,
        has_healthcheck=bool(final.healthcheck and final.healthcheck.test),
    )


class DockerfileFacts(Facts):
    slice_key: ClassVar[str] = "containerization"

    dockerfiles: list[Dockerfile]

    def summary(self) -> Containerization:
        return Containerization(dockerfiles=[_image(dockerfile) for dockerfile in self.dockerfiles])


FACTS = DockerfileFacts
