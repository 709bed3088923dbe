"""The report's section on custom certificates."""

from codegenie.aggregate.markdown import Code, Page, code, codes, place
from codegenie_schemas.slices.certificate import CustomCertificates


def render(summary: CustomCertificates, page: Page) -> None:
    in_image = summary.image.custom if summary.image else []
    if not (summary.installations or summary.files or in_image):
        return
    page.heading("Certificates")
    page.table(
        ["Installed at", "How", "What", "Where", "In the final image"],
        [
            (
                place(step.path, step.line),
                step.method.replace("_", " "),
                Code(step.detail),
                code(step.target),
                step.in_final_image,
            )
            for step in summary.installations
        ],
    )
    page.table(
        ["Added to the image", "Expires", "Found in", "Trusted through"],
        [
            (
                certificate.certificate.subject,
                certificate.certificate.not_after[:10],
                codes(certificate.locations),
                codes(certificate.trusted_by),
            )
            for certificate in in_image
        ],
    )
    page.table(
        ["File", "Holds a CA", "Subjects"],
        [
            (Code(file.path), "encrypted" if file.has_ca is None else file.has_ca, codes(file.subjects))
            for file in summary.files
        ],
        total=summary.file_count,
    )
