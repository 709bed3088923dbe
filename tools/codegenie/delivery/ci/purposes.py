"""Tells what a command or an action is for, by the program that it runs."""

import re
import shlex

from codegenie.delivery.ci.shell import ASSIGNMENT
from codegenie_schemas.slices.ci import Purpose

_KEYWORDS = {"then", "else", "do", "time", "exec", "call"}  # The first three start a line that is parsed by itself.
_WRAPPERS = {"sudo", "env", "npx", "bunx", "pnpx", "uvx", "xvfb-run", "nohup", "timeout", "retry", "c8", "nyc"}
_SHELLS = {"sh", "bash", "zsh", "pwsh"}
_RUNNERS = re.compile(
    r"(?:uv|poetry|pipenv|pdm|hatch|coverage) run|(?:bundle|pnpm|npm|yarn) (?:exec|dlx)|python[\d.]* -m"
)
_TASK_RUNNERS = (
    r"(?:npm|pnpm|yarn|bun|deno|make|just|task|rake|nx|turbo|lerna|composer|mvnw?|gradlew?|sbt|mage|fastlane|mix|lein)"
)
_INSTALLS = re.compile(r"(?:npm|pnpm|yarn|bun|composer) (?:install|i|add|ci|require|remove|config|global)\b")
_SCRIPT = r"[\w.-]*?(?<![a-z])(?:{0})(?![a-z])[\w.-]*\.(?:sh|bash|py|ps1|js|mjs|ts|rb)(?: |$)"
_ANY = r"(?: \S+)*? "


def _task(names: str) -> str:
    """A task runner with a task, or a script, that is named so."""
    task = rf"(?!-)(?:[\w.:,-]*?[:_,-])?(?:{names})(?:[:_,-][\w:,-]*|(?-i:[A-Z])\w*)?(?: |$)"
    return rf"{_TASK_RUNNERS}{_ANY}(?:--targets?=)?{task}|(?:(?:python[\d.]*|node|ruby|tsx) (?:\S*/)?)?{_SCRIPT.format(names)}"


_COMMANDS: dict[Purpose, str] = {
    "smoke_test": _task("smoke|smoketests?") + r"|container-structure-test test|dgoss run|helm test|skaffold verify",
    "test": _task(r"tests?|e2e|spec|coverage|\w+(?-i:Test)")
    + r"|(?:pytest|py\.test|unittest|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest|gotestsum|ginkgo|bats|karma)(?: |$)"
    + r"|(?:go|cargo|dotnet|swift|playwright|flutter|dart|ng|rails|meson|pants|zig|forge)(?: [+-]\S+)* test\b|npm t$"
    + rf"|bazel(?:isk)?{_ANY}(?:test|coverage)\b|cargo (?:nextest|llvm-cov)|cypress run|node{_ANY}--test\b"
    + rf"|python[\d.]* \S*manage\.py test|mvnw?{_ANY}(?:verify|package|install)(?: |$)|gradlew?{_ANY}(?:build|check)(?: |$)"
    + rf"|make{_ANY}check(?: |$)",
    "lint": _task(r"lint|eslint|format|fmt|typecheck")
    + r"|(?:eslint|prettier|biome|ruff|flake8|pylint|black|mypy|pyright|golangci-lint|rubocop|shellcheck|hadolint|pre-commit)(?: |$)"
    + r"|(?:staticcheck|pycodestyle|isort|oxlint|stylelint|phpstan)(?: |$)|(?:vue-)?tsc.* --noEmit"
    + r"|cargo (?:clippy|fmt)|go vet|helm lint|terraform (?:fmt|validate)",
    "publish": _task("publish")
    + r"|(?:docker|podman|buildah|helm|gem|nuget|crane|oras)(?: image| compose| manifest)? push|twine upload"
    + rf"|(?:cargo|poetry|uv|pdm|hatch|flit|changeset|pkg-pr-new) publish|goreleaser|semantic-release|gh release create|mvnw?{_ANY}deploy\b"
    + rf"|dotnet nuget push|docker{_ANY}--push\b",
    "deploy": rf"(?!mvn)(?:{_task('deploy')})"
    + rf"|(?:kubectl|oc){_ANY}(?:apply|replace|set image|rollout restart)\b|helm{_ANY}(?:upgrade|install)(?: |$)"
    + rf"|helmfile{_ANY}(?:apply|sync)|(?:terraform|tofu|terragrunt){_ANY}apply\b|pulumi{_ANY}up\b|skaffold (?:run|deploy|apply)"
    + r"|(?:cdk|sam|serverless|sls|fly|flyctl|netlify|firebase|vercel|kamal|eb|kapp) deploy|vercel.* --prod|wrangler (?:pages )?deploy"
    + r"|nomad (?:job )?run|argocd app sync|docker stack deploy|ansible-playbook|aws (?:ecs (?:update-service|deploy)"
    + rf"|cloudformation deploy|lambda update-function-code)|gcloud{_ANY}deploy\b|az (?:webapp|containerapp) (?:deploy|up)",
}
_COMMAND_REGEXES = {purpose: re.compile(source, re.IGNORECASE) for purpose, source in _COMMANDS.items()}
_DOES_NOT: dict[Purpose, re.Pattern[str]] = {
    "test": re.compile(r"-DskipTests(?!=false)|-Dmaven\.test\.skip(?!=false)|(?:-x|--exclude-task) test\b|--no-run\b"),
    "deploy": re.compile(r"--dry-run|plugin install"),
    "publish": re.compile(r"--dry-run"),
}
_ACTIONS: dict[Purpose, str] = {
    "test": r"cypress-io/github-action|node/test|python/test|go/test",
    "lint": r"golangci-lint|super-linter|hadolint|pre-commit/action|ruff-action",
    "publish": r"pypi-publish|action-gh-release|goreleaser|changesets/action|npm-publish|docker/push|chart-releaser|helm-gh-pages",
    "deploy": r"deploy|wrangler-action|actions-gh-pages|cloudflare/pages-action|drone-helm",
}
_REQUESTS = re.compile(r"(?:curl|wget|grpcurl) .*(?:localhost|127\.0\.0\.1|/(?:health|ready|live|ping)\w*\b)")
_MOST_WORDS = 60


def unwrapped(words: list[str]) -> list[str]:
    """The program and its arguments, without what only starts it: `sudo`, `A=b`, `npx`, `uv run`…"""
    start, wrapped = 0, False
    while start < len(words):
        word = words[start]
        if _RUNNERS.fullmatch(" ".join(words[start : start + 2])):
            start, wrapped = start + 2, True
        elif word in _WRAPPERS or word in _SHELLS:
            start, wrapped = start + 1, True
        elif word in _KEYWORDS or ASSIGNMENT.match(word) or (wrapped and re.fullmatch(r"-.*|\d+[smh]?", word)):
            start += 1
        else:
            return [
                word.rpartition("/")[2].removesuffix(".exe").removesuffix(".bat").removesuffix(".cmd"),
                *words[start + 1 :],
            ]
    return []


def words_of(command: str) -> list[str]:
    """Those of a recorded call, unwrapped."""
    try:
        return unwrapped(shlex.split(command))
    except ValueError:  # Redaction took a quote away.
        return unwrapped(command.split())


def command_purposes(words: list[str]) -> list[Purpose]:
    """`words` are unwrapped."""
    command = " ".join(word[:200].replace(" ", "_") for word in words[:_MOST_WORDS])
    if _INSTALLS.match(command):
        return []
    if _REQUESTS.match(command):
        return ["smoke_test"]
    found = [
        purpose
        for purpose, regex in _COMMAND_REGEXES.items()
        if regex.match(command) and not (purpose in _DOES_NOT and _DOES_NOT[purpose].search(command))
    ]
    return [purpose for purpose in found if purpose != "test" or "smoke_test" not in found]


def action_purposes(reference: str) -> list[Purpose]:
    return [purpose for purpose, source in _ACTIONS.items() if re.search(source, reference.partition("@")[0].lower())]
