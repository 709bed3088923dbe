"""The member patterns of npm, pnpm, Cargo and uv workspaces."""

from collections.abc import Iterable

from codegenie.sdk.paths import join, matches


def _selects(pattern: str, relative: str) -> bool:
    # A member is found by its manifest, so `apps/**` also selects `apps` itself.
    return matches(pattern, relative) or (pattern.endswith("/**") and matches(pattern[:-3], relative))


def members(root: str, patterns: Iterable[str], folders: Iterable[str]) -> list[str]:
    """Those of `folders` that the patterns select from `root`, sorted. One that starts with `!` takes folders away."""
    included: list[str] = []
    excluded: list[str] = []
    # The root's own name may hold characters that are special in a pattern.
    escaped_root = "".join("\\" + character if character in "\\*?[]{}," else character for character in root)
    for pattern in patterns:
        if anchored := join(escaped_root, pattern.removeprefix("!")):
            (excluded if pattern.startswith("!") else included).append(anchored)
    return sorted(
        folder
        for folder in set(folders) - {root}
        if any(_selects(pattern, folder) for pattern in included)
        and not any(_selects(pattern, folder) for pattern in excluded)
    )
