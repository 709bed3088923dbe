"""The part of repo-context.yaml that is there whichever probes ran."""

from typing import Annotated, Any, Literal

from pydantic import Field

from codegenie_schemas.base import Confidence, IndexClaim, Model, RepoPath, Verbatim
from codegenie_schemas.health import IndexHealth

Profile = Literal["fast", "full"]
SkipReason = Literal["no_inputs", "not_in_profile", "not_configured", "tool_missing"]


class ProbeWarning(Model):
    code: str = Field(pattern=r"^[a-z][a-z0-9_]*$")
    path: RepoPath | None = None
    line: int | None = Field(default=None, ge=1)
    message: str


class Ran(Model):
    status: Literal["ran"] = "ran"
    confidence: Confidence
    warnings: list[ProbeWarning]


class Skipped(Model):
    status: Literal["skipped"] = "skipped"
    reason: SkipReason
    message: str | None = None


class Failed(Model):
    status: Literal["failed"] = "failed"
    reason: str
    message: str | None = None


ProbeStatus = Annotated[Ran | Skipped | Failed, Field(discriminator="status")]


class ProbeResult(Model):
    """What a probe's action hands to the aggregate, beside its raw file."""

    outcome: ProbeStatus
    summary: dict[str, Any] | None = None
    schema_module: str | None = Field(default=None, description="Its module in `codegenie_schemas.slices`.")
    indexes: list[IndexClaim] = Field(default_factory=list)


class ProbeFailure(Model):
    probe: str
    reason: str


class Target(Model):
    """What a `target_context` describes."""

    name: Verbatim
    path: RepoPath
    label: Verbatim | None = Field(description="Null for a workspace package.")
    owners: list[Verbatim] = Field(description="Of its own files.")
    files: int = Field(description="Its own, its dependencies' and those that govern it.")
    dependencies: dict[str, list[Verbatim]] = Field(
        description="For it and all it needs, by label or folder, what that names."
    )
    shares_code: bool = Field(default=False, description="Its records are among those in `../../raw/code/`.")


class Envelope(Model):
    schema_version: Literal["1.0"]
    repo_id: Verbatim
    commit: Verbatim | None
    gathered_at: str | None = Field(description="The commit's time; null without git.")
    target: Target | None = Field(default=None, description="Absent for a whole repository.")
    profile: Profile
    gather_status: Literal["complete", "partial"]
    probe_failures: list[ProbeFailure]
    probes: dict[str, ProbeStatus]
    index_health: dict[str, IndexHealth]


class RawEnvelope(Envelope):
    """raw/envelope.json: the envelope with every warning."""

    secrets_redacted: int


class FileDigest(Model):
    path: RepoPath
    digest: Verbatim = Field(description="The BLAKE3 of its bytes.")


class ListedFiles(Model):
    """raw/files.json."""

    files: list[FileDigest] = Field(description="Those that were read.")
    unread: list[RepoPath]


class ProbeInputs(Model):
    contents: list[list[str]] = Field(description="Its `declared_inputs`, and those of each of its extractors.")
    home: list[RepoPath] = Field(description="The user's own files that it was given.")
    names: list[str] = Field(description="Its `declared_names`.")


class DeclaredInputs(Model):
    """raw/inputs.json."""

    probes: dict[str, ProbeInputs]
