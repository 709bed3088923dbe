"""The report's section on owners."""

from codegenie.aggregate.markdown import Code, Page, count, place
from codegenie_schemas.slices.ownership import Ownership

_HOSTS = {"github": "GitHub", "gitlab": "GitLab"}


def render(summary: Ownership, page: Page) -> None:
    page.heading("Owners")
    source = (
        (Code(summary.codeowners), f", read by {_HOSTS[summary.dialect]}'s rules")
        if summary.codeowners and summary.dialect
        else "the service catalog"
    )
    page.paragraph(
        "From ", source, f": {count(summary.owned_files, 'file')} with an owner, {summary.unowned_files:,} without."
    )
    page.table(["Owner", "Files"], [(Code(share.owner), share.files) for share in summary.owners])
    if summary.unowned_folders:
        page.paragraph(
            "Files without an owner are in ", [(Code(f.path), f" ({f.files:,})") for f in summary.unowned_folders], "."
        )
    page.table(
        ["On call for", "Provider", "Reference", "Where"],
        [(rota.entity, rota.provider, rota.reference, place(rota.path, rota.line)) for rota in summary.on_call],
    )
