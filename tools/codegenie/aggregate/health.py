"""Index health: judges each index that a probe claims to have."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import assert_never

from codegenie.aggregate import coverage, prebuilt
from codegenie_schemas.base import Confidence, IndexClaim
from codegenie_schemas.health import (
    CommitsBehind,
    CoverageGap,
    DigestMismatch,
    Fresh,
    Freshness,
    IndexerError,
    IndexHealth,
    Stale,
    StaleReason,
)
from codegenie_schemas.history import History

Check = Callable[[IndexClaim, History], StaleReason | None]

_MOSTLY_COVERED = 0.9
_WORST_FIRST = ("low", "medium", "high")


def _indexer_failed(claim: IndexClaim, _: History) -> StaleReason | None:
    return IndexerError(message=claim.error) if claim.error else None


def _other_content(claim: IndexClaim, _: History) -> StaleReason | None:
    if claim.expected_digest and claim.actual_digest and claim.expected_digest != claim.actual_digest:
        return DigestMismatch(expected=claim.expected_digest, actual=claim.actual_digest)
    return None


def _files_missing(claim: IndexClaim, _: History) -> StaleReason | None:
    if (
        claim.files_indexed is not None
        and claim.files_in_repo is not None
        and claim.files_indexed < claim.files_in_repo
    ):
        return CoverageGap(files_indexed=claim.files_indexed, files_in_repo=claim.files_in_repo)
    return None


# The first to object gives the reason, so the gravest comes first.
CHECKS: tuple[Check, ...] = (
    coverage.source_changed,
    _indexer_failed,
    prebuilt.other_commit,
    prebuilt.edited_file,
    _other_content,
    _files_missing,
)


def confidence_of(freshness: Freshness) -> Confidence:
    if isinstance(freshness, Fresh):
        return "high"
    match freshness.reason:
        case CommitsBehind(n=n):
            return "medium" if n == 1 else "low"
        case CoverageGap(files_indexed=indexed, files_in_repo=in_repo):
            return "medium" if indexed >= _MOSTLY_COVERED * in_repo else "low"
        case DigestMismatch() | IndexerError():
            return "low"
        case other:
            assert_never(other)


def _health_of(claim: IndexClaim, history: History) -> IndexHealth:
    reason = next(filter(None, (check(claim, history) for check in CHECKS)), None)
    freshness: Freshness = Stale(reason=reason) if reason else Fresh(indexed_at=history.committed_at)
    # A coverage report that git cannot date is fresh only in that nothing in it says otherwise.
    is_unproven = not reason and claim.blob_ids is not None and not coverage.committed(claim, history)
    return IndexHealth(confidence="medium" if is_unproven else confidence_of(freshness), freshness=freshness)


def _gravity(health: IndexHealth) -> tuple[bool, int]:
    return isinstance(health.freshness, Fresh), _WORST_FIRST.index(health.confidence)


def judge(claims: Iterable[IndexClaim], history: History) -> dict[str, IndexHealth]:
    """Several indexes of one name each get `NAME:PART`, and `NAME` is the worst of them."""
    claims = list(claims)
    parts: dict[str, dict[str, IndexHealth]] = defaultdict(dict)
    for claim in (*claims, *prebuilt.unread(claims, history)):
        parts[claim.name][f"{claim.name}:{claim.part or claim.path}"] = _health_of(claim, history)
    health = {}
    for name, own in sorted(parts.items()):
        ordered = dict(sorted(own.items()))
        health[name] = min(ordered.values(), key=_gravity)
        health |= ordered if len(ordered) > 1 else {}
    return health
