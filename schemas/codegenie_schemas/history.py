"""What the listing learned apart from the files. Only the aggregate reads it, so a commit reruns no probe."""

from datetime import datetime

from pydantic import Field

from codegenie_schemas.base import Model
from codegenie_schemas.envelope import ProbeWarning


class DeclaredIndex(Model):
    """An index built elsewhere."""

    kind: str
    path: str = Field(description="As probes see it. It may be a folder of indexes.")
    commit: str


class TrackedReport(Model):
    """A coverage report that git tracks."""

    commit: str = Field(description="The last one that changed it.")
    behind: int
    changed: list[str] = Field(description="The files that differ between that commit and HEAD.")


class History(Model):
    repo_id: str
    commit: str | None
    committed_at: str | None
    warnings: list[ProbeWarning] = Field(description="What could not be listed.")
    indexes: list[DeclaredIndex] = Field(default_factory=list)
    reports: dict[str, TrackedReport] = Field(default_factory=dict)
    shallow: bool = False
    distances: dict[str, int | None] = Field(
        default_factory=dict,
        description="For each prebuilt index's commit, how many commits it and HEAD differ by; null if git lacks it.",
    )
    parents: dict[str, list[str]] = Field(
        default_factory=dict, description="The newest commits, for an index that only a BUILD file names."
    )
    tree: dict[str, str | None] = Field(
        default_factory=dict, description="git's id for each file at HEAD; null if a checkout changes its bytes."
    )
    blob_ids: dict[str, list[str]] = Field(
        default_factory=dict, description="The ids that git may give each file as it is now. Actions find these."
    )

    @property
    def commit_time(self) -> datetime | None:
        return datetime.fromisoformat(self.committed_at) if self.committed_at else None
