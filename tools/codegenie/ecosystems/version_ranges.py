"""Whether a version is in a range. Cargo's, Composer's and Helm's ranges are put into npm's words for node-semver."""

import re
from functools import lru_cache
from typing import Literal

Dialect = Literal["npm", "cargo", "composer", "helm"]

_TERM = re.compile(r"(\^|~>?|[<>!=]=?|)[vV]?((?:\d{1,18}|[xX*])(?:\.(?:\d{1,18}|[xX*])){0,3})(-[\w.-]+)?(?:\+[\w.-]+)?")
_LONGEST_RANGE = 500


def _in_full(numbers: str, prerelease: str | None) -> str:
    """A fourth number, which Composer allows, is dropped."""
    return ".".join([*numbers.split("."), "0", "0"][:3]) + (prerelease or "")


def _as_npm_writes(term: re.Match[str], dialect: Dialect) -> str:
    sign, numbers, prerelease = term.groups()
    has_wildcard = re.search("[xX*]", numbers)
    if dialect == "cargo" and not sign and not has_wildcard:
        sign = "^"
    if dialect == "composer" and sign == "~" and numbers.count(".") < 2:
        return f">={_in_full(numbers, prerelease)} <{int(numbers.partition('.')[0]) + 1}"
    is_padded = prerelease or numbers.count(".") > 2 or (dialect == "composer" and sign not in ("^", "~"))
    return sign + (_in_full(numbers, prerelease) if is_padded and not has_wildcard else numbers)


def _all_met(terms: str, version: str, dialect: Dialect) -> bool | None:
    from nodesemver import satisfies  # type: ignore[import-untyped]  # On demand: it is slow to import.

    terms = re.sub(r"(?<=[<>=~^]) ", "", re.sub(r"^(\S+) - (\S+)$", r">=\1 <=\2", terms))
    matches = [_TERM.fullmatch(term) for term in terms.replace(",", " ").split()]
    if None in matches:
        return None
    written = [_as_npm_writes(term, dialect) for term in filter(None, matches)]
    # To Helm, a range that names any prerelease lets in all of them.
    options = {"include_prerelease": dialect == "helm" and "-" in terms}
    is_excluded = any(satisfies(version, term[2:], **options) for term in written if term.startswith("!"))
    wanted = " ".join(term for term in written if not term.startswith("!"))
    return not is_excluded and bool(satisfies(version, wanted, **options))


def full_version(text: str) -> str | None:
    """With three numbers, and without a `v` or a build."""
    found = _TERM.fullmatch(text)
    return _in_full(found[2], found[3]) if found and not found[1] and not re.search("[xX*]", found[2]) else None


@lru_cache(maxsize=4096)
def allows(constraint: str, version: str, dialect: Dialect = "npm") -> bool | None:
    """None if either is not a version or range, such as a tag, a branch or an address."""
    constraint = " ".join(constraint.split())
    if constraint in ("", "*"):
        return True
    full = full_version(version)
    # Composer judges stability apart from the range.
    if full is None or len(constraint) > _LONGEST_RANGE or (dialect == "composer" and "-" in full):
        return None
    alternatives = re.split(r"\|\|?", re.sub(r"@\w+", "", constraint) if dialect == "composer" else constraint)
    try:
        answers = [_all_met(terms.strip(), full, dialect) for terms in alternatives]
    except ValueError:  # Not semver after all, as with a leading zero.
        return None
    return True if True in answers else None if None in answers else False
