"""Whether an index still describes the repository."""

from typing import Annotated, Literal

from pydantic import Field

from codegenie_schemas.base import Confidence, Model, RepoPath, Verbatim


class CommitsBehind(Model):
    kind: Literal["commits_behind"] = "commits_behind"
    n: int = Field(ge=1)
    last_indexed: Verbatim


class DigestMismatch(Model):
    kind: Literal["digest_mismatch"] = "digest_mismatch"
    expected: Verbatim
    actual: Verbatim
    path: RepoPath | None = Field(
        default=None, description="The first file that differs. The digests are then git's ids for it, or `absent`."
    )


class CoverageGap(Model):
    kind: Literal["coverage_gap"] = "coverage_gap"
    files_indexed: int = Field(ge=0)
    files_in_repo: int = Field(ge=0)


class IndexerError(Model):
    kind: Literal["indexer_error"] = "indexer_error"
    message: str


StaleReason = Annotated[CommitsBehind | DigestMismatch | CoverageGap | IndexerError, Field(discriminator="kind")]


class Fresh(Model):
    kind: Literal["fresh"] = "fresh"
    indexed_at: str | None = Field(description="The commit's time; null without git.")


class Stale(Model):
    kind: Literal["stale"] = "stale"
    reason: StaleReason


Freshness = Annotated[Fresh | Stale, Field(discriminator="kind")]


class IndexHealth(Model):
    confidence: Confidence
    freshness: Freshness
