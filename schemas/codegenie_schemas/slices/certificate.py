"""raw/certificate.json, and the slice `custom_certificates`."""

from typing import ClassVar, Literal

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim
from codegenie_schemas.image import ImageIdentity, ImagePath

Format = Literal["pem", "der", "jks", "pkcs12"]

_MOST_LISTED = 20
_MOST_SUBJECTS = 3


class Certificate(Model):
    subject: str
    issuer: str
    not_after: str = Field(description="In UTC, as 2030-01-31T00:00:00Z.")
    is_ca: bool
    sha256: Verbatim


class CertificateFile(Model):
    """A file of the repository. Its private keys are not read."""

    path: RepoPath
    format: Format
    certificates: list[Certificate] | None = Field(description="Null if they are encrypted.")


class Installation(Model):
    """A step in a Dockerfile that adds certificates, or points a program at them."""

    path: RepoPath
    line: int
    stage: int
    in_final_image: bool
    method: Literal["copy", "trust_store_update", "java_keystore", "append_to_bundle", "download", "setting", "package"]
    detail: Verbatim = Field(description="The program, variable or package; for a copy, its sources.")
    target: ImagePath | None
    custom: bool = Field(description="False for a step that only brings the distribution's own certificates.")
    files: list[RepoPath] = Field(default_factory=list, description="The certificate files that a copy takes.")


class TrustStore(Model):
    """A bundle or keystore that programs in the image trust by default."""

    location: ImagePath
    format: Format
    certificate_count: int | None = Field(description="Null if they are encrypted.")


class ImageCertificate(Model):
    """A certificate in the image that is not the distribution's own."""

    certificate: Certificate
    locations: list[ImagePath]
    trusted_by: list[ImagePath] = Field(description="The trust stores that hold it and the variables that name it.")
    files: list[RepoPath] = Field(description="The repository's files that hold it too.")


class ImageCertificates(Model):
    image: ImageIdentity
    trust_stores: list[TrustStore]
    custom: list[ImageCertificate]
    programs: list[Verbatim] | None = Field(
        default=None, description="Those in its folders named bin, sbin or busybox."
    )


class CertificateFileBrief(Model):
    path: RepoPath
    format: Format
    has_ca: bool | None
    subjects: list[str]


class CustomCertificates(Summary):
    installations: list[Installation] = Field(description="The custom ones, those of final images first.")
    system_bundle_installed_by: list[RepoPath]
    file_count: int
    files: list[CertificateFileBrief] = Field(description="The first few, those with a CA ahead.")
    image: ImageCertificates | None = Field(description="Null if no image was read.")


def _brief(file: CertificateFile) -> CertificateFileBrief:
    return CertificateFileBrief(
        path=file.path,
        format=file.format,
        has_ca=None if file.certificates is None else any(certificate.is_ca for certificate in file.certificates),
        subjects=[certificate.subject for certificate in (file.certificates or [])[:_MOST_SUBJECTS]],
    )


class CertificateFacts(Facts):
    slice_key: ClassVar[str] = "custom_certificates"

    files: list[CertificateFile]
    installations: list[Installation]
    image: ImageCertificates | None = None

    def summary(self) -> CustomCertificates:
        custom = [step for step in self.installations if step.custom]
        return CustomCertificates(
            installations=sorted(custom, key=lambda step: not step.in_final_image),
            system_bundle_installed_by=sorted(
                {step.path for step in self.installations if step.in_final_image and not step.custom}
            ),
            file_count=len(self.files),
            files=sorted(map(_brief, self.files), key=lambda file: not file.has_ca)[:_MOST_LISTED],
            image=self.image,
        )


FACTS = CertificateFacts
