"""The report's section on the SBOM."""

from typing import assert_never

from codegenie.aggregate.markdown import Code, Page, Text, count
from codegenie_schemas.slices.sbom import OfImage, OfSources, Prebuilt, Sbom, Subject


def _described(subject: Subject) -> Text:
    match subject:
        case OfImage(image=image):
            return "the image ", Code(image.id[:19])
        case OfSources(files_scanned=files):
            return f"{count(files, 'lockfile or manifest', 'lockfiles and manifests')}, as no image was given"
        case Prebuilt():
            return "an SBOM that was made elsewhere"
        case _:
            assert_never(subject)


def render(summary: Sbom, page: Page) -> None:
    page.heading("Software bill of materials")
    system = summary.distribution
    page.paragraph(
        f"{count(summary.package_count, 'package')} in ",
        _described(summary.subject),
        f", on {system.id} {system.version or ''}".rstrip() if system else "",
        ".",
    )
    page.table(["Type", "Packages"], summary.packages_by_type.items())
