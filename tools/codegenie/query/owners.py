"""Who owns a file."""

from dataclasses import dataclass

from codegenie.query.answer import Answer, answer
from codegenie.query.snapshot import Snapshot


@dataclass(frozen=True)
class Owner:
    owner: str
    source: str
    line: int | None = None


def owners_of(snapshot: Snapshot, path: str) -> list[Owner]:
    if not snapshot.ran("ownership"):
        return []
    if snapshot.has_file(path):
        rows = snapshot.index.rows("SELECT owner, source, line FROM owners WHERE file = ? ORDER BY position", path)
        return [Owner(*row) for row in rows]

    from codegenie_schemas.slices.ownership import OwnershipFacts

    facts = snapshot.index.facts(OwnershipFacts)
    return [Owner(claim.owner, claim.source, claim.line) for claim in facts.owners_of(path)] if facts else []


def owners(snapshot: Snapshot, path: str) -> Answer[Owner]:
    """For a folder, the owners of any of its files."""
    found: dict[str, Owner] = {}
    for file in snapshot.files_named(path):
        found |= {each.owner: each for each in owners_of(snapshot, file) if each.owner not in found}
    return answer(found.values(), snapshot.confidence("ownership"))
