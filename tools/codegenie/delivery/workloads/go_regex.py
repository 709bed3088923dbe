"""Helm and Kustomize use Go's regular expressions. RE2 has the same syntax, and cannot hang."""

import re
from functools import lru_cache
from typing import cast


@lru_cache(maxsize=256)
def go_regex(pattern: str) -> re.Pattern[str]:
    """Raises `ValueError` if the pattern is malformed."""
    import re2  # type: ignore[import-untyped]

    options = re2.Options()
    options.log_errors = False
    try:
        return cast(re.Pattern[str], re2.compile(str(pattern), options))
    except re2.error:
        raise ValueError("not a valid regular expression") from None
