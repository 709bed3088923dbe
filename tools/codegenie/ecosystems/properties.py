"""Expands the properties of Maven, Gradle and MSBuild."""

import re
from collections.abc import Callable

_MOST_ROUNDS = 10
_LONGEST_VALUE = 1000  # Properties that each repeat the one before would otherwise grow exponentially.


def expand(text: str | None, reference: re.Pattern[str], lookup: Callable[[str], str | None]) -> str | None:
    """None if a property is unknown, or is defined by itself. The pattern's last group that matched is the name."""
    for _ in range(_MOST_ROUNDS):
        if text is None or len(text) > _LONGEST_VALUE:
            return None
        pieces, position = [], 0
        for found in reference.finditer(text):
            if (value := lookup(found[found.lastindex or 0])) is None:
                return None
            pieces += [text[position : found.start()], value]
            position = found.end()
        if not pieces:
            return text
        text = "".join([*pieces, text[position:]])
    return None
