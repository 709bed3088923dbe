"""What the programs that CI and scripts call work on."""

import re

from codegenie.sdk.paths import name_of

DOCUMENTS, ANYTHING = "documents", "any"
_ECOSYSTEMS = {
    tool: ecosystem
    for ecosystem, tools in {
        "npm": "npm npx pnpm yarn bun node deno nx turbo lerna jest vitest mocha playwright cypress tsc vue-tsc eslint"
        " biome oxlint prettier stylelint vite webpack next",
        "pypi": "python python3 pytest unittest tox nox uv poetry pdm hatch flit mypy pyright ty ruff flake8 pylint black"
        " isort bandit pycodestyle coverage twine manage.py",
        "go": "go gofmt goimports gotestsum golangci-lint staticcheck govulncheck goreleaser",
        "cargo": "cargo cross",
        "maven": "mvn mvnw gradle gradlew sbt",
        "nuget": "dotnet",
        "gem": "bundle rake rspec rubocop gem",
        "composer": "composer phpunit phpstan",
        "swift": "swift",
        DOCUMENTS: "mkdocs zensical mike sphinx-build hugo jekyll mdbook docusaurus vitepress markdownlint"
        " markdownlint-cli2 vale lychee codespell",
    }.items()
    for tool in tools.split()
}
_ACTIONS = {
    "npm": r"eslint|cypress-io|chromaui|lighthouse",
    "pypi": r"ruff-action|psf/black|flake8|mypy|pyright",
    "go": r"golangci-lint|govulncheck|staticcheck|goreleaser",
    "cargo": r"clippy|actions-rs/cargo|cargo-deny",
    DOCUMENTS: r"markdownlint|lychee|vale-action|link-check|jekyll-build",
    ANYTHING: r"codeql-action/analyze|super-linter|megalinter|pre-commit/action|sonar|semgrep",
}
TASK_RUNNERS = {"make", "just", "task", "bazel", "bazelisk", "pants", "pre-commit"}
DEPLOYERS = {"kubectl", "helm", "kustomize", "terraform", "tofu", "nomad"}
CONTAINER_TOOLS = {"docker", "docker-compose", "podman", "buildah", "nerdctl"}
_OTHERS = {"gh", "cr", "ct", "netlify", "vercel", "wrangler", "firebase", "gh-pages", "changeset", "semantic-release"}
_OTHERS |= {"protoc", "buf", "sqlc", "mockgen", "controller-gen", "openapi-generator", "openapi-generator-cli"}


def ecosystem_of_command(words: list[str]) -> str | None:
    """That of the first program among its first few words, since a launcher may stand in front."""
    names = (re.sub(r"^(python)[\d.]+$", r"\1", name_of(word)) for word in words[:4])
    found = [_ECOSYSTEMS[name] for name in names if name in _ECOSYSTEMS]
    return DOCUMENTS if DOCUMENTS in found else next(iter(found), None)


def ecosystem_of_action(reference: str) -> str | None:
    action = reference.partition("@")[0].lower()
    return next((ecosystem for ecosystem, pattern in _ACTIONS.items() if re.search(pattern, action)), None)


def is_of_interest(words: list[str]) -> bool:
    """Whether a command, without its launcher, is one that builds, checks, runs or ships something."""
    known = (TASK_RUNNERS, DEPLOYERS, CONTAINER_TOOLS, _OTHERS)
    return any(words[0] in names for names in known) or ecosystem_of_command(words[:1]) is not None
