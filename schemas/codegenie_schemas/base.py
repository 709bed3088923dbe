"""The base classes of every model."""

from collections.abc import Container, Sequence
from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from codegenie_schemas.marks import RepoPath as RepoPath
from codegenie_schemas.marks import Verbatim as Verbatim

NOT_VARIABLES = "codegenie:not-variables"

# Other mappings lose the value under a key such as "token". Here a key names a script or a package.
NamedText = Annotated[dict[str, str], NOT_VARIABLES]

Confidence = Literal["high", "medium", "low"]

_PLACE_FIELDS = ("path", "from_", "file")


class Model(BaseModel):
    # Each action imports many models and uses few, so they are built on first use.
    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, validate_by_name=True, serialize_by_alias=True
    )


class Summary(Model):
    """A probe's slice of repo-context.yaml."""

    def as_of(self, commit_time: datetime | None) -> Self:
        """Judges whatever depends on the date. The aggregate calls this, so that a new commit reruns no probe."""
        return self


class IndexClaim(Model):
    """What a probe knows about one index. The aggregate's checks turn it into a `Freshness`."""

    name: str
    error: str | None = None
    path: RepoPath | None = Field(
        default=None, description="For an index built elsewhere, the input that held it. That leads to its commit."
    )
    part: RepoPath | None = Field(default=None, description="Tells claims of one name apart. Defaults to `path`.")
    files: list[RepoPath] | None = Field(
        default=None, description="The files that must be as they are at that commit. Defaults to all of the commit's."
    )
    blob_ids: dict[RepoPath, list[Verbatim]] | None = Field(
        default=None,
        description="For a coverage report, git's ids for it and for the files that it names, as they are now.",
    )
    expected_digest: Verbatim | None = None
    actual_digest: Verbatim | None = None
    files_indexed: int | None = None
    files_in_repo: int | None = None


class Facts(Model):
    """All that a probe found: its file under raw/."""

    # Its key in repo-context.yaml, for the JSON Schema. Empty means the probe's name.
    slice_key: ClassVar[str] = ""

    def summary(self) -> Model:
        """The slice. It follows from these facts alone, so a target's share of them can be summarized too."""
        return self

    def indexes(self) -> Sequence[IndexClaim]:
        """The indexes among these facts, for index health to judge."""
        return ()

    def within(self, paths: Container[str]) -> Self:
        """One target's share. By default, each list keeps the items whose place is among the files and folders."""
        lists = {name: value for name, value in self if isinstance(value, list)}
        return self.model_copy(update={name: _items_within(items, paths) for name, items in lists.items() if items})


def _items_within(items: list[Any], paths: Container[str]) -> list[object]:
    field = next((field for field in _PLACE_FIELDS if hasattr(items[0], field)), None)
    if field is None:
        return items
    return [item for item in items if (place := getattr(item, field, None)) in paths or not place or place[0] == "@"]


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + "…"
