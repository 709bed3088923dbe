"""Applies `linguist-generated` from `.gitattributes` files, as gitattributes(5) describes them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codegenie.sdk.paths import ROOT, glob_regex

_LINE = re.compile(r'\s*(?:"((?:[^"\\]|\\.)*)"|([^\s#!]\S*))(.*)')
_STATES = {
    "linguist-generated": True,
    "linguist-generated=true": True,
    "linguist-generated=false": False,
    "-linguist-generated": False,
    "!linguist-generated": None,
}


class Rule(NamedTuple):
    prefix: str
    regex: re.Pattern[str]
    generated: bool | None  # None undoes earlier rules.


def parse_rules(text: str, folder: str) -> Iterator[Rule]:
    prefix = "" if folder == ROOT else f"{folder}/"
    for found in filter(None, map(_LINE.match, text.split("\n"))):
        states = [_STATES[word] for word in found[3].split() if word in _STATES]
        pattern = re.sub(r"[{}]", r"\\\g<0>", found[1] or found[2] or "")
        # Unlike an ignore rule, a pattern that matches a folder does not reach the files in it.
        if states and not pattern.startswith("[attr]") and not pattern.endswith("/"):
            glob = pattern.removeprefix("/") if "/" in pattern else f"**/{pattern}"
            yield Rule(prefix, glob_regex(glob), states[-1])


def verdict(path: str, rules: list[Rule]) -> bool | None:
    """`rules` has those of outer folders first. The last match wins."""
    above = (rule for rule in reversed(rules) if path.startswith(rule.prefix))
    return next((rule.generated for rule in above if rule.regex.fullmatch(path[len(rule.prefix) :])), None)
