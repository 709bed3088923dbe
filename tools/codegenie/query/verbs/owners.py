"""`owners`."""

from dataclasses import dataclass

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Tool, Verb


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


def owners_basis(basis: Basis, *, required: bool) -> Basis:
    """The probe is given every file's name, but no file changes who owns another."""

    def names_owners(path: str) -> bool:
        return path.lower().endswith(("codeowners", ".yaml", ".yml"))

    return (basis.needs if required else basis.uses)("ownership", where=names_owners)


def owners(snapshot: Snapshot, path: str) -> Answer[Owner]:
    """Who owns a file, or any file in a folder."""
    files, inside = (
        snapshot.files_named(path),
        tuple(f"{folder}/".removeprefix("./") for folder in snapshot.spellings(path)),
    )
    files += [change.path for change in snapshot.changes.files if change.path.startswith(inside)]
    found: dict[str, Owner] = {}
    for owner in (owner for file in files for owner in owners_of(snapshot, file)):
        found.setdefault(owner.owner, owner)
    return owners_basis(Basis(snapshot), required=True).answer(found.values())


VERB = Verb(owners, "FILE", [Tool("get_owners")])
