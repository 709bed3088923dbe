"""raw/skills-index.json, and its key in the slice `organizational`."""

from collections.abc import Container, Sequence
from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from codegenie_schemas.authored import Names
from codegenie_schemas.base import Facts, IndexClaim, Model, RepoPath, Summary, Verbatim
from codegenie_schemas.documents import Body

Tier = Literal["user", "repo", "org"]


class Condition(Model):
    dependency_present: Verbatim | None = None
    file_present: Verbatim | None = Field(default=None, description="A glob from the repository's root.")

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not (self.dependency_present or self.file_present):
            raise ValueError("needs `dependency_present` or `file_present`")
        return self


class AppliesTo(Model):
    """One of the languages, one of the frameworks and every condition must be found. An empty list asks nothing."""

    task_types: Names = Field(default_factory=list, description="Not judged by a gather, which has no task.")
    languages: Names = Field(default_factory=list)
    frameworks: Names = Field(default_factory=list)
    conditions: list[Condition] = Field(default_factory=list)


class Skill(Model):
    name: Verbatim
    description: str
    tier: Tier
    path: RepoPath
    required_tools: list[str]
    applies_to: AppliesTo
    applies: bool
    unmet: list[str] = Field(description="The parts of `applies_to` that were not found.")
    body: Body


class SkillEntry(Model):
    name: Verbatim
    description: str
    tier: Tier
    applies: bool


class SkillsSummary(Summary):
    available_skills: list[SkillEntry]


class SkillsFacts(Facts):
    slice_key: ClassVar[str] = "organizational"

    skills: list[Skill]
    shadowed: list[Skill] = Field(description="Those that lost to a skill of the same name.")
    refused: list[RepoPath] = Field(description="The files that could not be loaded. Each has a warning.")

    def indexes(self) -> Sequence[IndexClaim]:
        # It is made from the files in every gather, so it cannot fall behind. A refused file is only a warning,
        # unless it leaves no skill at all and was written for this tool.
        loaded = self.skills or not any(path.startswith(".codegenie/") for path in self.refused)
        return [IndexClaim(name="skills", error=None if loaded else "None of the skill files could be loaded")]

    def within(self, paths: Container[str]) -> Self:
        return self

    def summary(self) -> SkillsSummary:
        return SkillsSummary(
            available_skills=[
                SkillEntry(name=skill.name, description=skill.description, tier=skill.tier, applies=skill.applies)
                for skill in sorted(self.skills, key=lambda skill: not skill.applies)
            ]
        )


FACTS = SkillsFacts
