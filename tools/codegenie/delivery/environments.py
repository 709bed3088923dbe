"""Tells the environment that a file is for from its path."""

import re
from itertools import pairwise

PRODUCTION = "production"

_NAMES = {
    **dict.fromkeys(("prod", "prd", "production"), PRODUCTION),
    **dict.fromkeys(("preprod", "preproduction"), "preproduction"),
    **dict.fromkeys(("nonprod", "nonproduction"), "nonproduction"),
    **dict.fromkeys(("stage", "staging", "stg"), "staging"),
    **dict.fromkeys(("dev", "develop", "development"), "development"),
    **{name: name for name in ("qa", "uat", "sandbox")},
}
_PARENTS = ("overlays", "envs", "environments")


def environment_of(path: str) -> str | None:
    """The usual names in one spelling, the innermost winning; or else the name of an overlay's folder."""
    words = re.findall(r"[a-z]+", re.sub(r"\b(pre|non)[-_]prod", r"\1prod", path.lower()))
    known = next((_NAMES[word] for word in reversed(words) if word in _NAMES), None)
    folders = path.split("/")[:-1]
    return known or next((child for parent, child in pairwise(folders) if parent in _PARENTS), None)
