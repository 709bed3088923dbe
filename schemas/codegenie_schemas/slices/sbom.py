"""raw/sbom.json, and the slice `sbom`."""

from collections import Counter
from collections.abc import Container, Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue

from codegenie_schemas.base import Facts, IndexClaim, Model, Summary, Verbatim
from codegenie_schemas.image import ImageIdentity, image_claim
from codegenie_schemas.marks import VERBATIM


class OfImage(Model):
    kind: Literal["image"] = "image"
    image: ImageIdentity
    files_scanned: int


class OfSources(Model):
    """No image was given, so the repository's lockfiles and manifests were scanned."""

    kind: Literal["sources"] = "sources"
    files_scanned: int


class Prebuilt(Model):
    kind: Literal["prebuilt"] = "prebuilt"
    image: ImageIdentity | None = Field(description="The image that it says it describes.")
    given_image: ImageIdentity | None


Subject = Annotated[OfImage | OfSources | Prebuilt, Field(discriminator="kind")]


class Distribution(Model):
    id: Verbatim
    version: Verbatim | None
    like: list[Verbatim] = Field(default_factory=list)


class Package(Model):
    name: Verbatim
    version: Verbatim | None
    type: str = Field(description="As syft names it: deb, apk, npm, python, go-module, java-archive, binary.")
    purl: Verbatim | None
    cpes: list[Verbatim]
    licenses: list[Verbatim] = Field(default_factory=list)
    locations: list[Verbatim] = Field(description="Paths in the image, or for the sources in the repository.")


class Sbom(Summary):
    subject: Subject
    tool: Verbatim
    distribution: Distribution | None
    package_count: int
    packages_by_type: dict[str, int]


class SbomFacts(Facts):
    subject: Subject
    tool: Verbatim
    distribution: Distribution | None
    packages: list[Package]
    for_grype: Annotated[dict[str, JsonValue], VERBATIM] = Field(
        default_factory=dict,
        description="syft's own JSON, with the fields that grype matches by. An id starts with an index of `packages`.",
    )

    def summary(self) -> Sbom:
        return Sbom(
            subject=self.subject,
            tool=self.tool,
            distribution=self.distribution,
            package_count=len(self.packages),
            packages_by_type=dict(Counter(sorted(package.type for package in self.packages)).most_common()),
        )

    def indexes(self) -> Sequence[IndexClaim]:
        if isinstance(self.subject, Prebuilt):
            return [image_claim("sbom", self.subject.image, self.subject.given_image)]
        return [IndexClaim(name="sbom")]

    def within(self, paths: Container[str]) -> Self:
        if not isinstance(self.subject, OfSources):
            return self.model_copy(update={"for_grype": {}})
        kept = [package for package in self.packages if any(path in paths for path in package.locations)]
        return self.model_copy(update={"packages": kept, "for_grype": {}})


FACTS = SbomFacts
