"""Parses a CODEOWNERS file by GitHub's rules or by GitLab's."""

import re
from collections.abc import Callable

from codegenie import sdk
from codegenie_schemas.slices.ownership import OwnerRule, OwnerSection

Report = Callable[[sdk.ParseWarning], None]

_ENTRY = re.compile(r"((?:\\.|\S)+)\s*(.*)")
_HEADER = re.compile(r"(\^)?\[([^\]]+)\](?:\[([^\]]*)\])?(?:\s+(.*))?")
_AFTER_DEFAULTS = re.compile(r"[^@\w.\-/\s+]")  # GitLab reads a header's owners up to any other character.
_EMAIL = r"[^@\s]+@[^@\s.]+(?:\.[^@\s.]+)+"
_GITHUB_OWNER = re.compile(rf"@[\w-]+(?:/[\w.-]+)?|{_EMAIL}")
_GITLAB_OWNER = re.compile(rf"@@?[\w.-]+(?:/[\w.-]+)*|{_EMAIL}")


def _lines(text: str) -> list[tuple[int, str]]:
    numbered = enumerate(map(str.strip, text.split("\n")), start=1)
    return [(number, line) for number, line in numbered if line and not line.startswith("#")]


def _split(line: str) -> tuple[str, str]:
    found = _ENTRY.fullmatch(line)
    return (found[1], found[2]) if found else (line, "")


def has_sections(text: str) -> bool:
    return any(_HEADER.fullmatch(line) for _, line in _lines(text))


def has_gitlab_owners(text: str) -> bool:
    """Whether it names a subgroup or a role, which GitHub has not."""
    words = (word for _, line in _lines(text) for word in _split(line)[1].partition("#")[0].split())
    return any(_GITLAB_OWNER.fullmatch(word) and (word.startswith("@@") or word.count("/") > 1) for word in words)


def parse_github(text: str, report: Report) -> list[OwnerSection]:
    """GitHub skips the whole of a line that has a fault."""
    rules = []
    for number, line in _lines(text):
        pattern, rest = _split(line)
        owners = rest.partition("#")[0].split()
        if pattern.startswith(("!", "\\#")) or "***" in pattern or re.search(r"(?<!\\)\[", pattern):
            report(sdk.ParseWarning(number, "GitHub takes no `!`, `[ ]`, `***` or `\\#` in a pattern; line skipped"))
        elif not all(map(_GITHUB_OWNER.fullmatch, owners)):
            report(
                sdk.ParseWarning(number, "An owner must be @user, @organization/team or an email address; line skipped")
            )
        else:
            rules.append(OwnerRule(pattern=pattern, owners=list(dict.fromkeys(owners)), line=number))
    return [OwnerSection(name=None, rules=rules)]


def _gitlab_owners(text: str, number: int, report: Report) -> list[str]:
    """GitLab has no comment at a line's end: it takes every owner that it finds there, and passes over the rest."""
    if not all(_GITLAB_OWNER.fullmatch(word.rstrip(",")) for word in text.partition("#")[0].split()):
        report(sdk.ParseWarning(number, "An owner must be @user, @group, @@role or an email address; word skipped"))
    words = (word.strip("#().") for word in re.split(r"[\s,]+", text))
    return list(dict.fromkeys(filter(_GITLAB_OWNER.fullmatch, words)))


def parse_gitlab(text: str, report: Report) -> list[OwnerSection]:
    """Sections of one name, whatever its case, are one section."""
    section = OwnerSection(name=None, rules=[])
    sections, key, defaults = {"": section}, "", list[str]()
    for number, line in _lines(text):
        if header := _HEADER.fullmatch(line):
            key, defaults = header[2].lower(), _gitlab_owners(_AFTER_DEFAULTS.split(header[4] or "")[0], number, report)
            approvals = max(1, int(header[3])) if re.fullmatch(r" *[0-9]{1,6} *", header[3] or "") else None
            section = sections.setdefault(
                key, OwnerSection(name=header[2], optional=bool(header[1]), approvals=approvals, rules=[])
            )
            if section.optional and not header[1]:
                section = sections[key] = section.model_copy(update={"optional": False})
            continue
        pattern, rest = _split(line)
        excludes = pattern.startswith("!")
        owners = [] if excludes else _gitlab_owners(rest, number, report) if rest else defaults
        section.rules.append(
            OwnerRule(pattern=pattern.removeprefix("!"), owners=owners, excludes=excludes, line=number)
        )
    return [section for section in sections.values() if section.rules]
