"""The version constraints of `semverCompare`."""

import operator
import re

_VERSION = r"v?(\d+|[xX*])(?:\.(\d+|[xX*]))?(?:\.(\d+|[xX*]))?(-[\w.-]+)?(?:\+[\w.-]+)?"
_CONSTRAINT = re.compile(rf"(>=|<=|!=|=>|=<|~>|[=><~^]?)\s*{_VERSION}")
_ORDER = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "<=": operator.le, "!=": operator.ne}


def parse_version(text: str) -> tuple[list[int], bool]:
    """Its three numbers, and whether it is a prerelease."""
    found = re.fullmatch(_VERSION, text)
    if not found:
        raise ValueError
    return [int(number or 0) for number in found.groups()[:3]], bool(found[4])


def _meets(version: list[int], is_prerelease: bool, constraint: re.Match[str]) -> bool:
    sign, bound = constraint[1], [int(part) for part in constraint.groups()[1:4] if part and part.isdigit()]
    if is_prerelease and not constraint[5]:
        return False
    if sign[:1] in ("~", "^"):
        fixed = 2 if sign != "^" else next((index + 1 for index, number in enumerate(bound) if number), len(bound))
        return version >= bound and version[: len(bound[:fixed])] == bound[:fixed]
    if constraint[5] and version == [*bound, 0, 0][:3]:
        return sign in (">", ">=", "!=")  # Anything of that number comes after its `-0`.
    return bool(_ORDER.get(sign, operator.eq)(version[: len(bound)], bound))


def satisfies(constraints: str, text: str) -> bool:
    version, is_prerelease = parse_version(text)
    alternatives = re.sub(r"(\S+) - (\S+)", r">=\1 <=\2", constraints[:500]).split("||")
    return any(
        all(_meets(version, is_prerelease, each) for each in _CONSTRAINT.finditer(part)) for part in alternatives
    )
