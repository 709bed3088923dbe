"""What the probes that read a container image have in common."""

from pydantic import Field

from codegenie_schemas.base import IndexClaim, Model, Verbatim

# A path within an image, not within the repository.
ImagePath = Verbatim


class ImageIdentity(Model):
    id: Verbatim = Field(description="The digest of its configuration, which `docker images` shows as its ID.")
    platform: str | None = Field(default=None, description="Such as linux/amd64.")


def image_claim(name: str, described: ImageIdentity | None, given: ImageIdentity | None) -> IndexClaim:
    """The claim of an index that describes one image, in a gather that was given another, the same, or none."""
    if described and given:
        return IndexClaim(name=name, expected_digest=given.id, actual_digest=described.id)
    missing = "no image was given to check it against" if described else "it does not say which image it describes"
    return IndexClaim(name=name, error=f"It was made elsewhere, and {missing}")
