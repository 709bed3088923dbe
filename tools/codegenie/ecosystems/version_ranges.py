"""Whether a version is in a range, as npm, Cargo and Composer write ranges."""

import operator
import re
from typing import Literal, NamedTuple

Dialect = Literal["npm", "cargo", "composer"]

_VERSION = re.compile(r"[vV]?((?:\d{1,18}|[xX*])(?:\.(?:\d{1,18}|[xX*])){0,3})(?:-([\w.-]+))?(?:\+[\w.-]+)?", re.ASCII)
_TERM = re.compile(r"(\^|~>?|[<>!=]=?)?(.+)")
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne}
_RELEASE = ((2, 0, ""),)  # Sorts after every prerelease.
_EARLIEST = ((-1, 0, ""),)


class _Version(NamedTuple):
    numbers: tuple[int, ...]
    prerelease: tuple[tuple[int, int, str], ...]

    def padded(self) -> "_Version":
        return _Version((*self.numbers, 0, 0, 0, 0)[:4], self.prerelease)

    def next_at(self, position: int) -> "_Version":
        return _Version((*self.numbers[:position], self.numbers[position] + 1), _EARLIEST).padded()


def _parse(text: str) -> _Version | None:
    found = _VERSION.fullmatch(text)
    if not found:
        return None
    numbers = tuple(int(part) for part in re.split("[xX*]", found[1])[0].split(".") if part)
    parts = (found[2] or "").split(".")
    prerelease = tuple((0, int(part[:18]), "") if part.isdigit() else (1, 0, part) for part in parts)
    return _Version(numbers, prerelease if found[2] else _RELEASE)


def _meets(sign: str, bound: _Version, version: _Version, dialect: Dialect) -> bool:
    given, last = bound.numbers, len(bound.numbers) - 1
    if not given:
        return sign not in ("<", ">")
    if sign == "^":
        position = next((index for index, number in enumerate(given) if number), last)
    elif sign.startswith("~"):
        position = max(last - 1, 0) if dialect == "composer" else min(last, 1)
    elif sign in _COMPARE:
        if len(given) < 3 and sign in (">", "<=") and dialect != "composer":
            return (version >= bound.next_at(last)) == (sign == ">")
        return bool(_COMPARE[sign](version, bound.padded()))
    elif len(given) >= 3:
        return version == bound.padded()
    else:
        position = last
    return bound.padded() <= version < bound.next_at(position)


def _all_met(terms: str, version: _Version, dialect: Dialect) -> bool | None:
    terms = re.sub(r"^(\S+) - (\S+)$", r">=\1 <=\2", terms)
    met, prerelease_named = True, False
    for term in re.sub(r"(?<=[<>=~^]) ", "", terms).replace(",", " ").split():
        found = _TERM.fullmatch(term)
        if not found or (bound := _parse(found[2])) is None:
            return None
        is_caret = dialect == "cargo" and not re.search("[xX*]", found[2].partition("-")[0])
        met &= _meets(found[1] or ("^" if is_caret else "="), bound, version, dialect)
        prerelease_named |= bound.prerelease != _RELEASE and bound.padded().numbers == version.numbers
    return met and (version.prerelease == _RELEASE or prerelease_named or dialect == "composer")


def allows(constraint: str, version: str, dialect: Dialect = "npm") -> bool | None:
    """None if either is not a version or range, such as a tag, a branch or an address."""
    constraint = " ".join(constraint.split())
    if constraint in ("", "*"):
        return True
    parsed = _parse(version)
    if parsed is None:
        return None
    if dialect == "composer":
        # Composer judges stability apart from the range.
        if parsed.prerelease != _RELEASE:
            return None
        constraint = re.sub(r"@\w+", "", constraint)
    answers = [_all_met(terms.strip(), parsed.padded(), dialect) for terms in re.split(r"\|\|?", constraint)]
    return True if True in answers else None if None in answers else False
