"""One step of a plan."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

_MOST_COVERED = 20
_RUNS_A_SCRIPT = re.compile(r"(?:npm|pnpm|yarn|bun|composer) run |(?:make|rake|just) |.*\b(?:nx|turbo) run ")

PURPOSES = (
    "install",
    "build",
    "typecheck",
    "lint",
    "test",
    "manual",
    "image",
    "smoke",
    "scan",
    "policy",
    "ci",
    "review",
)
"""In running order."""


@dataclass(frozen=True, kw_only=True)
class Check:
    purpose: str
    command: str | None = None
    """Absent if the repository names none, and for what others do."""
    folder: str | None = None
    covers: list[str]
    """The packages, tests, targets, images, jobs or owners that this is for."""
    covers_total: int | None = None
    """Only if `covers` was cut."""
    source: Literal["declared", "inferred"] | None = None
    services: list[str] | None = None
    """The images that must be running for it."""


def check(
    purpose: str, command: str | None, folder: str | None, covers: Iterable[str], *, is_declared: bool = False
) -> Check:
    covered = list(dict.fromkeys(covers))
    return Check(
        purpose=purpose,
        command=command,
        folder=folder,
        covers=covered[:_MOST_COVERED],
        covers_total=len(covered) if len(covered) > _MOST_COVERED else None,
        source=None if command is None else "declared" if is_declared or _RUNS_A_SCRIPT.match(command) else "inferred",
    )


def as_operand(path: str) -> str:
    """So that no program takes it for an option."""
    return f"./{path}" if path.startswith("-") else path
