"""The third parties' packages that a repository has. Dataclasses, so that a query need not wait for pydantic."""

from dataclasses import dataclass, field

from codegenie_schemas.marks import RepoPath, Verbatim


@dataclass(frozen=True)
class LockNode:
    """One installed copy. A version that is installed with different dependencies is one of these for each."""

    name: Verbatim
    version: Verbatim | None
    needs: list[int] = field(default_factory=list)  # Positions in the same graph.
    license: Verbatim | None = None


@dataclass(frozen=True)
class LockRoot:
    """What a manifest's dependency resolves to."""

    manifest: RepoPath
    scope: str
    node: int
    alias: Verbatim | None = None
    indirect: bool = False  # The manifest records it for another dependency's sake, as go.mod does.
