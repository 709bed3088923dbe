"""The hooks of pre-commit: https://pre-commit.com/#plugins."""

import re
from collections.abc import Iterator

from codegenie import sdk
from codegenie_schemas.route import Hook

CONFIG = ".pre-commit-config.yaml"
_BEFORE_A_PULL_REQUEST = {"commit", "pre-commit", "push", "pre-push"}
# What well-known hooks say of themselves in their own repositories. Model-labelled.
_DEFAULT_TYPES = {
    r"ruff(?:-check|-format)?|black|isort": ["python", "pyi", "jupyter"],
    r"flake8|pylint|mypy|pyupgrade|bandit|debug-statements|check-ast|autoflake|pydocstyle": ["python", "pyi"],
    r"check-yaml|yamllint": ["yaml"],
    r"check-json": ["json"],
    r"check-toml": ["toml"],
    r"check-xml": ["xml"],
    r"shellcheck|shfmt": ["shell"],
    r"markdownlint(?:-cli2|-fix)?|mdformat": ["markdown"],
    r"hadolint(?:-docker)?": ["dockerfile"],
    r"golangci-lint|go-fmt|go-vet|go-imports": ["go"],
}
_FOR_ANY_FILE = re.compile(
    r"trailing-whitespace|end-of-file-fixer|mixed-line-ending|check-(?:added-large-files|merge-conflict|case-conflict)"
    r"|detect-private-key|codespell|typos|gitleaks"
)


def read_hooks(config: sdk.Node) -> Iterator[Hook]:
    if config and not config["repos"].is_list:
        raise sdk.InputError("Expected a list named `repos`")
    for repository in config["repos"].elements():
        for hook in repository["hooks"].elements():
            name, is_local = hook["id"].text or "", repository["repo"].text == "local"
            stages = hook["stages"].texts() or config["default_stages"].texts()
            if not name or (stages and _BEFORE_A_PULL_REQUEST.isdisjoint(stages)):
                continue
            usual = (
                None
                if is_local
                else next((types for ids, types in _DEFAULT_TYPES.items() if re.fullmatch(ids, name)), None)
            )
            types = [*([tag] for tag in hook["types"].texts()), *filter(None, [hook["types_or"].texts()])]
            yield Hook(
                name=name,
                path=CONFIG,
                command=" ".join([*hook["entry"].texts(), *hook["args"].texts()]) if hook["entry"] else None,
                files=config["files"].texts() + hook["files"].texts(),
                excludes=config["exclude"].texts() + hook["exclude"].texts(),
                types=types or ([usual] if usual else []),
                exclude_types=hook["exclude_types"].texts(),
                always_runs=bool(hook["always_run"].boolean),
                is_fully_known=is_local or bool(usual or _FOR_ANY_FILE.fullmatch(name)),
            )
