"""raw/repo-config.json, and its keys in the slice `organizational`."""

from collections.abc import Container
from typing import ClassVar, Literal, Self

from pydantic import Field, JsonValue

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim
from codegenie_schemas.documents import Body

Audience = Literal["agents", "claude", "copilot", "cursor", "gemini"]


class InstructionFile(Model):
    path: RepoPath
    audience: Audience = Field(description="`agents` is AGENTS.md.")
    scope: RepoPath = Field(description="The folder that it speaks for.")
    globs: list[Verbatim] = Field(description="If there are any, it speaks only for these files within `scope`.")
    title: str | None
    frontmatter: dict[str, JsonValue]
    body: Body


class PolicyRepo(Model):
    """An entry of `policy_repos`. It is only a name: nothing is fetched for it."""

    name: str
    declared_in: RepoPath
    line: int | None


class InstructionEntry(Model):
    path: RepoPath
    audience: Audience
    scope: RepoPath
    size: int


class RepoConfigSummary(Summary):
    agents_md_present: bool
    instruction_files: list[InstructionEntry]


class RepoConfigFacts(Facts):
    slice_key: ClassVar[str] = "organizational"

    instruction_files: list[InstructionFile] = Field(description="Those with the widest scope come first.")
    policy_repos: list[PolicyRepo]

    def within(self, paths: Container[str]) -> Self:
        files = [file for file in self.instruction_files if file.scope == "." or file.scope in paths]
        return self.model_copy(update={"instruction_files": files})

    def summary(self) -> RepoConfigSummary:
        return RepoConfigSummary(
            agents_md_present=any(file.audience == "agents" for file in self.instruction_files),
            instruction_files=[
                InstructionEntry(path=file.path, audience=file.audience, scope=file.scope, size=file.body.size)
                for file in self.instruction_files
            ],
        )


FACTS = RepoConfigFacts
