"""Translates the globs of JavaScript's test runners, which have `?(a|b)` and its kin, to regular expressions.

Not wcmatch: it takes micromatch's bare `(a|b)` literally, and puts lookaround into every pattern, which RE2 cannot run.
"""

import re

_TOKEN = re.compile(r"(?<![^/{,])\*\*(?:/|$)|[?*+@!]?\(|\[[!^]?[^\]/]+\]|\\.|.", re.DOTALL)
_RANGE = re.compile(r"\\?(.)(?:-\\?(.))?", re.DOTALL)
_CLOSERS = {"?(": ")?", "*(": ")*", "+(": ")+", "@(": ")", "(": ")", "{": ")"}
_WILDCARDS = {"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def _one_of(members: str) -> str:
    """A range that runs backwards holds nothing."""
    is_negated = members[0] in "!^"
    ranges = [(low, high or low) for low, high in _RANGE.findall(members[1:] if is_negated else members)]
    listed = "".join(f"{re.escape(low)}-{re.escape(high)}" for low, high in ranges if low <= high)
    return f"[^/{listed}]" if is_negated else f"[{listed}]" if listed else r"[^\s\S]"


def _sequence(tokens: list[str], inside: str = "") -> str:
    """Takes tokens from the end of the list, up to what closes `inside`."""
    pieces = []
    while tokens:
        token = tokens.pop()
        if inside and token == ("}" if inside == "{" else ")"):
            break
        if inside and token == ("," if inside == "{" else "|"):
            pieces.append("|")
        elif token == "!(":
            refused = _sequence(tokens, token)
            rest = _sequence(tokens, inside)
            return "".join(pieces) + f"(?!(?:{refused})(?:{rest})$)[^/]*(?:{rest})"
        elif token in _CLOSERS:
            pieces.append(f"(?:{_sequence(tokens, token)}{_CLOSERS[token]}")
        elif token.startswith("[") and len(token) > 1:
            pieces.append(_one_of(token[1:-1]))
        else:
            pieces.append(_WILDCARDS.get(token) or re.escape(token[-1]))
    return "".join(pieces)


def is_glob(text: str) -> bool:
    return any(character in text for character in "*?{([")


def glob_to_regex(glob: str) -> str:
    return f"^(?:{_sequence(_TOKEN.findall(glob[:500])[::-1])})$"
