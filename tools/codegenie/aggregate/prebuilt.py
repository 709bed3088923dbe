"""Compares an index that was built elsewhere with HEAD, and with the files as they are now."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from codegenie.sdk.output import read_json
from codegenie_schemas.base import IndexClaim
from codegenie_schemas.health import CommitsBehind, DigestMismatch, IndexerError, StaleReason
from codegenie_schemas.history import DeclaredIndex, History

_ABSENT = "absent"
_OWN_FOLDER = ".codegenie/"


def with_prebuilt(history: History, spec: dict[str, Any]) -> History:
    """Adds what `rules/private/indexes.bzl` knows and the listing cannot."""
    if not (planned := spec.get("prebuilt")):
        return history
    indexes = [*history.indexes, *map(DeclaredIndex.model_validate, planned["indexes"])]
    blob_ids = {path: ids for file in planned["blob_ids"] for path, ids in read_json(file)["facts"].items()}
    return history.model_copy(update={"indexes": indexes, "blob_ids": blob_ids})


def _holds(index: DeclaredIndex, path: str | None) -> bool:
    return f"{path}/".startswith(f"{index.path}/")


def _distance_among_newest(commit: str, parents: dict[str, list[str]]) -> int | None:
    pending = [full for full in parents if full.startswith(commit)]
    if len(pending) != 1:
        return None
    newer = set(parents)
    while pending:
        if (reached := pending.pop()) in newer:
            newer.remove(reached)
            pending += parents[reached]
    return len(newer)


def _why_unknown(commit: str, history: History) -> str:
    if history.commit is None:
        return "but this folder has no commit to compare it with"
    if history.shallow:
        return "which this shallow clone lacks; `git fetch --unshallow` may bring it"
    if commit not in history.distances:
        return f"which is not among HEAD's newest {len(history.parents):,} commits"
    return "which is not a commit of this repository"


def other_commit(claim: IndexClaim, history: History) -> StaleReason | None:
    if claim.path is None:
        return None
    commits = [index.commit for index in history.indexes if _holds(index, claim.path)]
    if not commits:
        return IndexerError(message="It was given without the commit at which it was built")
    for commit in commits:
        if (history.commit or "").startswith(commit.lower()):
            continue
        if distance := history.distances.get(commit) or _distance_among_newest(commit.lower(), history.parents):
            return CommitsBehind(n=distance, last_indexed=commit)
        return IndexerError(message=f"It was built at {commit}, {_why_unknown(commit, history)}")
    return None


def _files_to_compare(claim: IndexClaim, history: History) -> list[str]:
    if claim.files is not None:
        return claim.files
    return [
        path
        for path in history.tree
        if not path.startswith(_OWN_FOLDER) and not any(_holds(index, path) for index in history.indexes)
    ]


def edited_file(claim: IndexClaim, history: History) -> StaleReason | None:
    """For an index that was built at HEAD."""
    return first_edited(_files_to_compare(claim, history), history.tree, history.blob_ids) if claim.path else None


def first_edited(
    paths: Iterable[str], tree: dict[str, str | None], blob_ids: dict[str, list[str]]
) -> DigestMismatch | None:
    for path in sorted(paths):
        expected, ids = tree.get(path, _ABSENT), blob_ids.get(path, [_ABSENT])
        if expected and ids and expected not in ids:
            actual = next((blob_id for blob_id in ids if len(blob_id) == len(expected)), ids[0])
            return DigestMismatch(expected=expected, actual=actual, path=path)
    return None


def unread(claims: Sequence[IndexClaim], history: History) -> Iterator[IndexClaim]:
    """An index that was asked for must not drop out of sight."""
    for index in history.indexes:
        if not any(_holds(index, claim.path) for claim in claims):
            yield IndexClaim(name=index.kind, path=index.path, error=f"{index.path} is missing, or no probe read it")
