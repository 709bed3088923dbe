"""Which of the repository's files an image takes."""

from codegenie.query.snapshot import with_folders
from codegenie.sdk.paths import matches
from codegenie_schemas.route import ImageInput, RouteImage


def is_glob(source: ImageInput) -> bool:
    return any(sign in source.pattern for sign in "*?[")


def selects(source: ImageInput, path: str) -> bool:
    places = list(with_folders(path))
    return source.pattern in places or (is_glob(source) and any(matches(source.pattern, at) for at in places[:-1]))


def ignores(image: RouteImage, path: str) -> bool:
    """The last rule that matches the file, or a folder above it, decides."""
    places = list(with_folders(path.removeprefix(f"{image.context}/")))[:-1]
    matching = (rule for rule in reversed(image.ignore_rules) if any(matches(rule.pattern, at) for at in places))
    return next((rule.ignores for rule in matching), False)


def takes(image: RouteImage, path: str) -> bool:
    """Whether the file, or what is built from it, goes into the build."""
    return any(
        source.built_by in with_folders(path) if source.built_by else selects(source, path) and not ignores(image, path)
        for source in image.inputs
    )
