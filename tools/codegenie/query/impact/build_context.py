"""Which of the repository's files an image takes."""

from codegenie.query.impact.path_patterns import docker_matches
from codegenie.query.snapshot import with_folders
from codegenie.sdk.paths import folder_of, matches, name_of
from codegenie.syntax.languages import ecosystem_of
from codegenie_schemas.route import ImageInput, RouteImage


def is_glob(source: ImageInput) -> bool:
    return any(sign in source.pattern for sign in "*?[")


def selects(source: ImageInput, path: str) -> bool:
    places = list(with_folders(path))
    found = (
        at for at in places if at == source.pattern or (is_glob(source) and at != "." and matches(source.pattern, at))
    )
    if (place := next(found, None)) is None:
        return False
    inner = name_of(path) if place == path else path.removeprefix(f"{place}/")
    return not any(docker_matches(pattern, inner) for pattern in source.excludes)


def copies(image: RouteImage, source: ImageInput, path: str) -> bool:
    """The last rule of the ignore file that matches decides."""
    if not selects(source, path):
        return False
    inner = path.removeprefix(f"{image.context}/")
    rules = () if source.is_named_context else reversed(image.ignore_rules)
    return not next((rule.ignores for rule in rules if docker_matches(rule.pattern, inner)), False)


def holds(image: RouteImage, ecosystem: str, manifest: str, is_shipped: bool = True) -> bool:
    """Whether the final stage has the dependencies that a manifest or lockfile gives. Not all ship those for development."""
    lines = {
        line
        for found in image.installed
        if found.ecosystem == ecosystem and (is_shipped or found.with_development)
        for line in found.lines
    }
    # What is built beforehand has its dependencies within it, unless it is only files to serve.
    is_packed = is_shipped and (ecosystem not in ("npm", "pypi") or bool(lines) or not image.ignore_files)
    return any(
        is_packed and source.built_by == folder_of(manifest)
        if source.built_by
        else source.line in lines and copies(image, source, manifest)
        for source in image.inputs
    )


def runs_code(image: RouteImage, path: str) -> bool:
    """Whether a source file, or a program that is built from it, can run in the final stage."""
    ecosystem = ecosystem_of(path)
    lines = {line for found in image.installed if found.ecosystem == ecosystem for line in found.lines}
    # With no sign of who builds it, as under `make`, a file of a compiled language is taken to end up there.
    is_compiled = ecosystem not in ("npm", "pypi", "gem", "composer")
    return any(
        source.built_by in with_folders(path) and (is_compiled or bool(lines))
        if source.built_by
        else (source.in_final_stage or source.line in lines or is_compiled) and copies(image, source, path)
        for source in image.inputs
    )
