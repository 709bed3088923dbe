"""What the listing learned apart from the files. Only the aggregate reads it, so a commit reruns no probe."""

from pydantic import Field

from codegenie_schemas.base import Model
from codegenie_schemas.envelope import ProbeWarning


class History(Model):
    repo_id: str
    commit: str | None
    committed_at: str | None
    distances: dict[str, int | None] = Field(
        description="For each prebuilt index's commit, how many commits it and HEAD differ by; null if git lacks it."
    )
    warnings: list[ProbeWarning] = Field(description="What could not be listed.")
