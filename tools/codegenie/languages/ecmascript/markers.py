"""Whether a file holds tests, and for which framework."""

import re
from collections.abc import Iterator

# The patterns start with a line end, which `re` finds far faster than it does `^`.
_CASE = re.compile(
    r"\n[ \t]*+(?:await |void )?(?:describe|it|test|suite|context|specify|Deno\.test)(?:\.\w+)*+ ?[(`](?!\)|\w+\) ?\{)"
)
_FRAMEWORKS = {
    "vitest": "vitest",
    "@playwright/test": "playwright",
    "node:test": "node:test",
    "@jest/globals": "jest",
    "bun:test": "bun",
    "mocha": "mocha",
    "ava": "ava",
    "tap": "tap",
    "tape": "tape",
    "uvu": "uvu",
    "qunit": "qunit",
}
_IMPORT = re.compile(rf"""(?:from|require) ?\(?["']({"|".join(_FRAMEWORKS)})["']""")


def markers_of(text: str) -> Iterator[str]:
    text = "\n" + text
    if _CASE.search(text):
        yield "cases"
    if "import.meta.vitest" in text:
        yield "inline"
    if "Deno.test" in text:
        yield "deno"
    if any(
        f"{name}{quote}" in text
        for name in ("test", "globals", "mocha", "ava", "tap", "tape", "uvu", "qunit")
        for quote in "'\""
    ):
        yield from (_FRAMEWORKS[name] for name in _IMPORT.findall(text))
