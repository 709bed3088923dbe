"""The report's section on manifests and lockfiles."""

from codegenie.aggregate.markdown import Code, Page, code, codes
from codegenie_schemas.slices.manifests import Manifests


def render(summary: Manifests, page: Page) -> None:
    page.heading("Dependencies")
    page.table(
        ["Manifest", "Package", "Dependencies", "Lockfile"],
        [
            (
                Code(manifest.path),
                code(manifest.name),
                (
                    [f"{number:,} {scope}" for scope, number in manifest.dependency_counts.items()],
                    f" ({manifest.indirect_count:,} of them indirect)" if manifest.indirect_count else "",
                ),
                None if manifest.lock == "not_applicable" else manifest.lock,
            )
            for manifest in summary.manifests
        ],
        summary.manifest_count,
    )
    page.table(
        ["Lockfile", "Manager", "Packages"],
        [(Code(lockfile.path), lockfile.manager, lockfile.package_count) for lockfile in summary.lockfiles],
    )
    page.bullets(
        (Code(manifest.lockfile), " disagrees with ", Code(manifest.path), " on ", codes(manifest.packages))
        for manifest in summary.out_of_sync
    )
    if summary.native_modules:
        page.paragraph("Native modules: ", codes(module.name for module in summary.native_modules), ".")
