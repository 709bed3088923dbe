"""Translates the globs of JavaScript's test runners, which have `?(a|b)` and its kin, to regular expressions."""

import re

_TOKEN = re.compile(r"(?<![^/{,])\*\*(?:/|$)|[?*+@!]?\(|\[[!^]?[^\]/]+\]|\\.|.", re.DOTALL)
_CLOSERS = {"?(": ")?", "*(": ")*", "+(": ")+", "@(": ")", "(": ")", "{": ")"}
_WILDCARDS = {"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}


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
            pieces.append("[^/" + token[2:] if token[1] in "!^" else token)
        else:
            pieces.append(_WILDCARDS.get(token) or re.escape(token[-1]))
    return "".join(pieces)


def is_glob(text: str) -> bool:
    return any(character in text for character in "*?{([")


def glob_to_regex(glob: str) -> str:
    return f"^(?:{_sequence(_TOKEN.findall(glob[:500])[::-1])})$"
