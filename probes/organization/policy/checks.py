"""Compares a Dockerfile with a policy."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from codegenie_schemas.slices.dockerfile import Dockerfile, Stage
from codegenie_schemas.slices.policy import Policy, PolicyCheck, Rule

_HUB = "docker.io"
_HUB_ALIASES = ("index.docker.io", "registry-1.docker.io")


class _Finding(NamedTuple):
    rule: Rule
    line: int
    subject: str | None
    holds: bool | None  # None if the Dockerfile alone does not tell.


def _parts(reference: str) -> tuple[str, str, str]:
    """The full name, the tag and the digest, of an image or of a pattern."""
    rest, _, digest = reference.partition("@")
    folder, slash, last = rest.rpartition("/")
    name, _, tag = last.partition(":")
    host, _, path = f"{folder}{slash}{name}".lower().partition("/")
    if not host.startswith("*") and not (path and ("." in host or ":" in host or host == "localhost")):
        host, path = _HUB, f"{folder}{slash}{name}".lower()
    host = _HUB if host in _HUB_ALIASES else host
    path = f"library/{path}" if host == _HUB and "/" not in path and path != "*" else path
    return f"{host}/{path}".rstrip("/"), tag, digest


def _is_allowed_image(image: str, patterns: list[str]) -> bool | None:
    name, tag, digest = _parts(image)
    verdicts: set[bool | None] = set()
    for wanted_name, wanted_tag, wanted_digest in map(_parts, patterns):
        pairs = [(name, wanted_name), (tag or ("" if digest else "latest"), wanted_tag), (digest, wanted_digest)]
        parts = {None if "$" in part else fnmatchcase(part, wanted) for part, wanted in pairs if wanted}
        verdicts.add(None if "$" in name else False if False in parts else None if None in parts else True)
    return True if True in verdicts else None if None in verdicts else False


def _is_allowed_registry(image: str, registries: list[str]) -> bool | None:
    name = _parts(image)[0]
    if "$" in image.partition("/")[0].partition(":")[0]:
        return None
    prefixes = (_HUB if registry in _HUB_ALIASES else registry.lower().rstrip("/") for registry in registries)
    # A wildcard stays within one name, or `*.example.com` would allow `elsewhere.org/a.example.com/b`.
    allowed = any(
        prefix.count("/") <= name.count("/") and all(map(fnmatchcase, name.split("/"), prefix.split("/")))
        for prefix in prefixes
    )
    return allowed or (None if "$" in name else False)


def _pulled(dockerfile: Dockerfile) -> Iterator[tuple[str, int]]:
    stages = {alias for stage in dockerfile.stages for alias in (stage.name, str(stage.index))}
    for stage in dockerfile.stages:
        if stage.inherits_from is None:
            yield stage.base_image, stage.line
        yield from ((copy.from_, copy.line) for copy in stage.copy_ if copy.from_ and copy.from_ not in stages)


def _is_not_root(final: Stage) -> bool | None:
    if final.user is None:
        return False if final.base_image == "scratch" else None
    name = final.user.partition(":")[0]
    return None if "$" in name else name != "root" and bool(name.strip("0"))


def _findings(dockerfile: Dockerfile, policy: Policy) -> Iterator[_Finding]:
    final = dockerfile.stages[-1]
    if policy.allowed_base_images is not None:
        holds = final.base_image == "scratch" or _is_allowed_image(final.base_image, policy.allowed_base_images)
        yield _Finding("allowed_base_images", dockerfile.final_lineage()[0].line, final.base_image, holds)
    if policy.allowed_registries is not None:
        for image, line in _pulled(dockerfile):
            if image != "scratch":
                yield _Finding(
                    "allowed_registries", line, image, _is_allowed_registry(image, policy.allowed_registries)
                )
    for label in policy.required_labels:
        yield _Finding("required_labels", final.line, label, label in final.labels)
    if not policy.allow_root_user:
        yield _Finding("allow_root_user", final.user_line or final.line, final.user, _is_not_root(final))


def check(dockerfile: Dockerfile, policy: Policy) -> list[PolicyCheck]:
    return [
        PolicyCheck(
            path=dockerfile.path,
            line=finding.line,
            policy=policy.path,
            rule=finding.rule,
            outcome="unknown" if finding.holds is None else "pass" if finding.holds else "fail",
            subject=finding.subject,
        )
        for finding in _findings(dockerfile, policy)
    ]
