"""The uses of a package that no manifest declares. Each is a gap for an answer that is made from manifests."""

from collections.abc import Collection

from codegenie.query.basis import Basis
from codegenie.query.impact.layout import Layout
from codegenie.query.packages import normalized
from codegenie.query.snapshot import Snapshot, range_under, with_folders
from codegenie.query.supply.importers import importers_of_package

_CODE = "undeclared"
_SENTENCE = "{} imports it, and its manifest does not say so"


def heed_importers_of_own(snapshot: Snapshot, basis: Basis, folder: str, declaring: Collection[str]) -> None:
    """For one of the repository's packages."""
    layout = snapshot.index.view(Layout)
    sql = "SELECT target, importer, line FROM imports WHERE target > ? AND target < ? ORDER BY 2"
    for target, importer, line in snapshot.index.rows(sql, *range_under(folder)):
        user = layout.package_of(importer)
        if user not in (None, folder) and user not in declaring and layout.package_of(target) == folder:
            basis.gap(_CODE, importer, _SENTENCE, line)


def heed_importers(snapshot: Snapshot, basis: Basis, name: str, holding: Collection[str]) -> None:
    """Node and Python let a file import whatever is installed around it."""
    for ecosystem, spelling in (("npm", name), ("pypi", normalized(name))):
        for importer, line in sorted(importers_of_package(snapshot.index, ecosystem, spelling).items()):
            if not any(folder in holding for folder in with_folders(importer)):
                basis.gap(_CODE, importer, _SENTENCE, line)


def heed_installs(snapshot: Snapshot, basis: Basis, name: str) -> None:
    for installed, dockerfile, line in snapshot.index.note("installed_by_name"):
        if normalized(installed) == normalized(name):
            basis.gap(_CODE, dockerfile, "{} installs it by name", line)
