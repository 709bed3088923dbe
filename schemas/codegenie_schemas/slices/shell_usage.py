"""raw/shell-usage.json, and the slice `shell_usage`."""

from collections import Counter
from typing import Literal

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim

_MOST_LISTED = 20


class ImageShellUse(Model):
    """An instruction of a final stage, or of a stage that it is built on, that needs a shell in the image."""

    path: RepoPath = Field(description="The Dockerfile.")
    line: int
    instruction: Literal["RUN", "ENTRYPOINT", "CMD", "HEALTHCHECK"]
    when: Literal["build", "run"]
    how: Literal["shell_form", "explicit_shell", "shell_script", "script_runner"] = Field(
        description="A script runner, such as `npm start`, hands its script to a shell."
    )
    shell: Verbatim | None
    programs: list[Verbatim] = Field(description="What the shell runs, other than its builtins.")
    target: Verbatim | None = Field(
        default=None, exclude_if=lambda target: target is None, description="The stage, if it is not the last."
    )


class ShellOut(Model):
    """A call in source code that starts another program."""

    path: RepoPath
    line: int
    call: Verbatim = Field(description="Such as child_process.exec or subprocess.run.")
    shell: bool | None = Field(description="Whether a shell is started. Null if that is decided as it runs.")
    program: Verbatim | None = Field(description="Null if it is computed.")
    in_test: bool = Field(description="Whether the file is named or placed as tests are.")


class ImageShellBrief(Model):
    path: RepoPath
    build_steps: int
    at_run_time: list[ImageShellUse]


class ShellUsage(Summary):
    images: list[ImageShellBrief]
    shell_out_count: int
    shell_outs_in_tests: int
    programs: list[Verbatim] = Field(description="Started outside tests, the most frequent first.")
    shell_outs: list[ShellOut] = Field(description="The first outside tests, those through a shell ahead.")
    languages_not_read: list[str]


class ShellUsageFacts(Facts):
    image_uses: list[ImageShellUse]
    of_targets: list[ImageShellUse] = Field(
        default_factory=list, description="In earlier stages that a build stops at."
    )
    shell_outs: list[ShellOut]
    languages_not_read: list[str] = Field(default_factory=list, description="Present, but not searched for shell-outs.")

    def summary(self) -> ShellUsage:
        by_dockerfile: dict[str, list[ImageShellUse]] = {}
        for use in self.image_uses:
            by_dockerfile.setdefault(use.path, []).append(use)
        calls = [call for call in self.shell_outs if not call.in_test]
        programs = Counter(sorted(call.program for call in calls if call.program))
        return ShellUsage(
            images=[
                ImageShellBrief(
                    path=path,
                    build_steps=sum(use.when == "build" for use in uses),
                    at_run_time=[use for use in uses if use.when == "run"],
                )
                for path, uses in by_dockerfile.items()
            ],
            shell_out_count=len(self.shell_outs),
            shell_outs_in_tests=len(self.shell_outs) - len(calls),
            programs=[program for program, _ in programs.most_common()],
            shell_outs=sorted(calls, key=lambda call: not call.shell)[:_MOST_LISTED],
            languages_not_read=self.languages_not_read,
        )


FACTS = ShellUsageFacts
