"""What a file is for, as far as its path tells."""

import re
from typing import Literal

from codegenie.syntax.languages import language_of

Role = Literal["source", "test", "manifest", "build", "delivery", "document", "data"]

_TEST_FOLDER = re.compile(
    r"(?:^|/)(?:tests?|specs?|e2e|testdata|test-data|fixtures?|snapshots?|__(?:tests|mocks|snapshots|fixtures)__)/"
)
_CONTENT_FOLDER = re.compile(r"(?:^|/)(?:templates?|resources|assets|static|public|prompts|locales?|data)/")
_DOCUMENT_FOLDER = re.compile(r"(?:^|/)(?:docs?|documentation|adrs?|runbooks)/")
_DOCUMENT = re.compile(
    r"""(?:^|/)(?:
        (?:readme|licen[cs]e|copying|notice|authors|contributors|changelog|changes|history|maintainers|patents)
            (?:[-_][\w.-]+?)?(?:\.txt)?
        | codeowners | owners | citation\.cff | \.mailmap | \.editorconfig | \.git(?:ignore|keep|-blame-ignore-revs)
        | renovate\.json5? | \.pre-commit-config\.ya?ml | \.readthedocs\.ya?ml | \.?codecov\.ya?ml
    )$
    | ^\.(?:codegenie|vscode|idea|devcontainer|changeset|claude|cursor|agents|husky)/
    | ^\.git(?:hub|lab)/(?:[^/]+$|\w+_templates?/)""",
    re.VERBOSE,
)
_DELIVERY = re.compile(
    r"""(?:^|/)(?:[^/]*(?:docker|container)(?:file|ignore)[^/]* | (?:docker-)?compose[^/]*\.ya?ml | jenkinsfile[^/]*
        | \.gitlab-ci\.yml | \.drone\.yml | skaffold\.ya?ml | kustomization(?:\.ya?ml)? | [^/]+\.(?:tf|tfvars|nomad))$
    | (?:^|/)\.(?:github/(?:workflows|actions)|circleci|buildkite|tekton)/""",
    re.VERBOSE,
)
# Code that a tool runs to learn its settings. Nothing imports it, yet it bears on all of its project.
_BUILD_SCRIPT = re.compile(
    r"""(?:^|/)(?:[\w.-]+\.(?:config|conf|workspace)(?:\.[\w-]+)?\.[cm]?[jt]s | \.[\w-]+rc\.[cm]?js | \.pnpmfile\.cjs
        | (?:gulp|grunt)file\.[cm]?[jt]s | (?:setup|noxfile|hatch_build|sitecustomize)\.py | build\.rs)$""",
    re.VERBOSE,
)
_BUILD_LANGUAGES = ("cmake", "gradle", "makefile", "nix", "starlark")


def is_among_tests(path: str) -> bool:
    return bool(_TEST_FOLDER.search(path.lower()))


def is_build_script(path: str) -> bool:
    return bool(_BUILD_SCRIPT.search(path.lower()))


def role_by_name(path: str) -> Role:
    """Tests and manifests are known by what the probes find, so here they are sources and data."""
    language, lowered = language_of(path), path.lower()
    if language and language.name in _BUILD_LANGUAGES:
        return "build"
    if language and language.kind == "programming":
        return "source"
    if is_among_tests(path):
        return "document" if lowered.endswith("/readme.md") else "data"
    if _DELIVERY.search(lowered):
        return "delivery"
    if _DOCUMENT.search(lowered) or _DOCUMENT_FOLDER.search(lowered):
        return "document"
    is_prose = language is not None and language.kind == "prose"
    is_content = _CONTENT_FOLDER.search(lowered) and not lowered.endswith("/readme.md")
    return "document" if is_prose and not is_content else "data"
