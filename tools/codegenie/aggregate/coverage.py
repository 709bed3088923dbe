"""Judges a coverage report by git, if it is tracked and is as it was committed."""

from codegenie.aggregate.prebuilt import first_edited
from codegenie_schemas.base import IndexClaim
from codegenie_schemas.health import CommitsBehind, StaleReason
from codegenie_schemas.history import History, TrackedReport


def committed(claim: IndexClaim, history: History) -> TrackedReport | None:
    path = claim.part or ""
    is_unedited = claim.blob_ids is not None and history.tree.get(path) in claim.blob_ids.get(path, [])
    return history.reports.get(path) if is_unedited else None


def source_changed(claim: IndexClaim, history: History) -> StaleReason | None:
    report = committed(claim, history)
    if report is None or claim.blob_ids is None:
        return None
    if not claim.blob_ids.keys().isdisjoint(report.changed):
        return CommitsBehind(n=report.behind, last_indexed=report.commit)
    return first_edited(claim.blob_ids, history.tree, claim.blob_ids)
