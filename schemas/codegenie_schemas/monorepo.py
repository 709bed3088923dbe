"""monorepo-context.yaml."""

from typing import Literal

from pydantic import Field

from codegenie_schemas.base import Model, RepoPath, Verbatim


class TargetEntry(Model):
    name: Verbatim
    path: RepoPath
    label: Verbatim | None
    context: RepoPath = Field(description="Its context folder, from this file.")
    language: str | None
    files: int
    owners: list[Verbatim]
    gather_status: Literal["complete", "partial"]
    stale_indexes: list[str]
    warnings: int


class TargetEdge(Model):
    """`from` depends on `to`, directly or through what is not among the targets."""

    from_: Verbatim = Field(alias="from")
    to: Verbatim
    from_path: RepoPath
    to_path: RepoPath


class MonorepoContext(Model):
    schema_version: Literal["1.0"]
    repo_id: Verbatim
    commit: Verbatim | None
    gathered_at: str | None
    gather_status: Literal["complete", "partial"]
    targets: list[TargetEntry]
    edges: list[TargetEdge]
